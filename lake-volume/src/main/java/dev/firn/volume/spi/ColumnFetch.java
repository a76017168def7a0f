package dev.firn.volume.spi;

import dev.firn.volume.internal.cache.PartialCopy;
import dev.firn.volume.internal.cache.PartialCopy.Part;
import dev.firn.volume.internal.store.Store;
import dev.firn.volume.spi.file.ByteRange;
import dev.firn.volume.spi.file.FileOperation.Kind;
import dev.firn.volume.spi.file.LostCopyException;
import dev.firn.volume.spi.file.TableFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Local copies of files that never change. A large Parquet file starts as its footer alone, and {@link #complete} adds to it. */
public final class ColumnFetch implements HeldFiles {
    /** Two wanted ranges with at most this many bytes between them are fetched in one request. */
    private static final long LARGEST_GAP = 128 << 10;

    /** A longer range is split into several requests, which run in parallel. */
    private static final long LARGEST_REQUEST = 16 << 20;

    private final LocalFiles files;
    private final Map<Path, Partial> partial;
    private final Store store;
    private final OperationRunner operations;

    /** A Parquet column chunk: one column of one row group. */
    public record Chunk(ByteRange extent, boolean wanted) {}

    record Partial(TableFile source, PartialCopy copy) {}

    private record Request(Partial file, List<Part> parts) {}

    ColumnFetch(LocalFiles files, Map<Path, Partial> partial, Store store, OperationRunner operations) {
        this.files = files;
        this.partial = partial;
        this.store = store;
        this.operations = operations;
    }

    /** Returns the absolute paths, in the order that the files were asked for. */
    public List<Path> paths() {
        return files.paths();
    }

    /**
     * Fetches the wanted column chunks that these copies still lack, and all bytes outside any chunk, such as Bloom
     * filters.
     *
     * @param chunks lists every column chunk of a file, from the footer of its copy
     */
    public void complete(List<Path> paths, Function<Path, List<Chunk>> chunks) {
        List<Request> requests = new ArrayList<>();
        for (Path path : paths) {
            Partial file = partial.get(path);
            if (file != null) {
                plan(file, parts(chunks.apply(path), file.copy().data()), requests);
            }
        }
        operations.inParallel(requests, request -> {
            operations.perform(Kind.READ, request.file().source().location(), () -> fill(request));
            return request;
        });
    }

    private void fill(Request request) throws IOException {
        TableFile file = request.file().source();
        List<Part> parts = request.parts();
        long start = parts.get(0).extent().offset();
        ByteRange extent =
                new ByteRange(start, parts.get(parts.size() - 1).extent().end() - start);
        try {
            store.fill(file.location(), extent, request.file().copy().sink(parts));
        } catch (LostCopyException e) {
            store.evict(file.location(), file.version());
            throw e;
        }
    }

    /**
     * Cuts the file's data into its chunks and the gaps between them. If chunks overlap or overrun, the data is one
     * part.
     */
    private static List<Chunk> parts(List<Chunk> chunks, ByteRange data) {
        List<Chunk> parts = new ArrayList<>();
        long at = data.offset();
        for (Chunk chunk : chunks.stream()
                .sorted(Comparator.comparingLong(each -> each.extent().offset()))
                .toList()) {
            ByteRange extent = chunk.extent();
            if (extent.offset() < at || extent.length() <= 0 || extent.end() > data.end()) {
                return List.of(new Chunk(data, true));
            } else if (extent.offset() > at) {
                parts.add(new Chunk(new ByteRange(at, extent.offset() - at), true));
            }
            parts.add(chunk);
            at = extent.end();
        }
        if (at < data.end()) {
            parts.add(new Chunk(new ByteRange(at, data.end() - at), true));
        }
        return parts;
    }

    /** Adds the requests for a file's missing parts. */
    private void plan(Partial file, List<Chunk> chunks, List<Request> requests) {
        List<Part> parts = IntStream.range(0, chunks.size())
                .mapToObj(i -> new Part(i, chunks.get(i).extent()))
                .toList();
        List<Part> wanted = parts.stream()
                .filter(part -> chunks.get(part.number()).wanted())
                .toList();
        copies().relyOn(file.copy(), wanted);
        List<Part> missing = OperationRunner.explained(
                Kind.READ, file.source().location(), () -> file.copy().missing(wanted));
        for (int next = 0; next < missing.size(); ) {
            Part first = missing.get(next++);
            Part last = first;
            while (next < missing.size()
                    && last.extent().end() - first.extent().offset() < LARGEST_REQUEST
                    && missing.get(next).extent().offset() - last.extent().end() <= LARGEST_GAP) {
                last = missing.get(next++);
            }
            requests.add(new Request(file, parts.subList(first.number(), last.number() + 1)));
        }
    }

    @Override
    public CachedCopies copies() {
        return files.copies();
    }
}
