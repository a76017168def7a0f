package dev.firn.volume.spi;

import dev.firn.api.FirnException;
import dev.firn.volume.spi.file.FileOperation.Kind;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/**
 * The outcome of testing a volume with a small file.
 *
 * @param tried the operations that were tried, in order, each with its failure if it had one
 */
public record VolumeProbe(Map<Kind, Optional<FirnException>> tried) {
    /** Writes, reads, lists and deletes a file. If it cannot be written, only the listing is tried. */
    public static VolumeProbe ofWriting(Volume volume) {
        String file = volume.resolve("firn-probe-" + UUID.randomUUID());
        byte[] content = file.getBytes(StandardCharsets.UTF_8);
        Map<Kind, Optional<FirnException>> tried = new LinkedHashMap<>();
        Optional<FirnException> unwritten = attempt(() -> volume.write(file, content));
        tried.put(Kind.WRITE, unwritten);
        if (unwritten.isPresent()) {
            tried.putAll(ofReading(volume).tried());
        } else {
            tried.put(
                    Kind.READ,
                    attempt(() -> require(Arrays.equals(volume.read(file).orElse(null), content), Kind.READ, file)));
            tried.put(Kind.LIST, attempt(() -> require(volume.list(file).size() == 1, Kind.LIST, file)));
            tried.put(
                    Kind.DELETE,
                    attempt(() -> DeletionGuard.delete(volume, List.of(file), DeletionProof.within(volume.root()))));
        }
        return new VolumeProbe(tried);
    }

    /** Tries a listing, which is all that can be tried without writing. */
    public static VolumeProbe ofReading(Volume volume) {
        return new VolumeProbe(Map.of(Kind.LIST, attempt(() -> volume.list(volume.resolve("firn-probe-")))));
    }

    /** Returns the first failure. */
    public Optional<FirnException> failure() {
        return tried.values().stream().flatMap(Optional::stream).findFirst();
    }

    private static void require(boolean cameBack, Kind kind, String file) {
        if (!cameBack) {
            throw OperationRunner.failure(kind, file, new IOException("a file just written did not come back"));
        }
    }

    private static Optional<FirnException> attempt(Runnable operation) {
        try {
            operation.run();
            return Optional.empty();
        } catch (FirnException e) {
            return Optional.of(e);
        }
    }
}
