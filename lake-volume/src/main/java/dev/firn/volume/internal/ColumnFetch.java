package dev.firn.volume.internal;

import dev.firn.volume.internal.FileOperation.Kind;
import dev.firn.volume.internal.cache.PartialCopy;
import dev.firn.volume.internal.store.Store;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Local copies of files that never change. A large Parquet file starts as its footer alone, and {@link #complete} adds to it. */
public final class ColumnFetch implements AutoCloseable {
    /** Fetching this much more costs less than another request. */
    private static final long LARGEST_GAP = 128 << 10;

    /** Longer stretches are fetched side by side. */
    private static final long LARGEST_REQUEST = 16 << 20;

    private final LocalFiles files;
    private final Map<Path, Partial> partial;
    private final Store store;
    private final Operations operations;

    /** One column of one row group. */
    public record Chunk(Extent extent, boolean wanted) {}

    record Partial(String location, PartialCopy copy) {}

    private record Request(Partial file, Extent extent) {}

    ColumnFetch(LocalFiles files, Map<Path, Partial> partial, Store store, Operations operations) {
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
     * Fetches what some of the copies lack of the wanted chunks, and of all that is in no chunk, such as Bloom filters.
     *
     * @param chunks lists every chunk of a file, from the footer of its copy
     */
    public void complete(List<Path> paths, Function<Path, List<Chunk>> chunks) {
        List<Request> requests = new ArrayList<>();
        Map<Partial, BitSet> fetched = new LinkedHashMap<>();
        for (Path path : paths) {
            Partial file = partial.get(path);
            if (file != null) {
                BitSet present = Operations.explained(Kind.READ, file.location(), file.copy()::present);
                BitSet added = plan(file, parts(chunks.apply(path), file.copy().data()), present, requests);
                if (!added.isEmpty()) {
                    fetched.put(file, added);
                }
            }
        }
        operations.inParallel(requests, request -> {
            Partial file = request.file();
            operations.perform(
                    Kind.READ, file.location(), () -> store.fill(file.location(), request.extent(), file.copy()));
            return request;
        });
        operations.inParallel(
                List.copyOf(fetched.entrySet()),
                file -> Operations.explained(Kind.READ, file.getKey().location(), () -> {
                    file.getKey().copy().mark(file.getValue());
                    return file;
                }));
    }

    /** Cuts the data into the chunks and what lies between them; into one part if the chunks make no sense. */
    private static List<Chunk> parts(List<Chunk> chunks, Extent data) {
        List<Chunk> parts = new ArrayList<>();
        long at = data.offset();
        for (Chunk chunk : chunks.stream()
                .sorted(Comparator.comparingLong(each -> each.extent().offset()))
                .toList()) {
            Extent extent = chunk.extent();
            if (extent.offset() < at || extent.length() <= 0 || extent.end() > data.end()) {
                return List.of(new Chunk(data, true));
            } else if (extent.offset() > at) {
                parts.add(new Chunk(new Extent(at, extent.offset() - at), true));
            }
            parts.add(chunk);
            at = extent.end();
        }
        if (at < data.end()) {
            parts.add(new Chunk(new Extent(at, data.end() - at), true));
        }
        return parts;
    }

    /** Adds the requests for a file's missing parts, and returns the numbers of all the parts that they bring. */
    private static BitSet plan(Partial file, List<Chunk> parts, BitSet present, List<Request> requests) {
        int[] missing = IntStream.range(0, parts.size())
                .filter(i -> parts.get(i).wanted() && !present.get(i))
                .toArray();
        BitSet added = new BitSet();
        for (int next = 0; next < missing.length; ) {
            int first = missing[next++];
            long start = parts.get(first).extent().offset();
            long end = parts.get(first).extent().end();
            while (next < missing.length
                    && end - start < LARGEST_REQUEST
                    && parts.get(missing[next]).extent().offset() - end <= LARGEST_GAP) {
                end = parts.get(missing[next++]).extent().end();
            }
            added.set(first, missing[next - 1] + 1);
            requests.add(new Request(file, new Extent(start, end - start)));
        }
        return added;
    }

    @Override
    public void close() {
        files.close();
    }
}
