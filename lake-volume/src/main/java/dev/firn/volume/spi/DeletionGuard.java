package dev.firn.volume.spi;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The only way to delete from a volume. A file is deleted only if a {@link DeletionProof} raises no doubt about it. */
public final class DeletionGuard {
    private DeletionGuard() {}

    /**
     * Deletes files and {@linkplain Volume#drafts drafts} in parallel. All files are checked before any is deleted,
     * because the proof for one file may need to read another.
     *
     * @return the reason why each remaining file was kept, by its location
     */
    public static Map<String, String> delete(Volume volume, List<String> files, DeletionProof proof) {
        Map<String, String> kept = doubts(files, proof);
        volume.delete(files.stream().filter(file -> !kept.containsKey(file)).toList());
        return kept;
    }

    /** Returns the files that {@link #delete} would keep, with the reasons. A file is also kept if its check fails. */
    public static Map<String, String> doubts(List<String> files, DeletionProof proof) {
        Map<String, String> doubts = new LinkedHashMap<>();
        files.forEach(file -> doubt(file, proof).ifPresent(doubt -> doubts.put(file, doubt)));
        return doubts;
    }

    private static Optional<String> doubt(String file, DeletionProof proof) {
        try {
            return proof.doubt(file);
        } catch (FirnException e) {
            if (e.code() == ErrorCode.CANCELLED) {
                throw e;
            }
            return Optional.of("it could not be checked: " + e.problem());
        }
    }
}
