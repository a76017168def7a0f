package dev.firn.engine.internal.pages;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.firn.engine.internal.parquet.PageWriter;
import dev.firn.engine.spi.parquet.ParquetFooters;
import dev.firn.engine.spi.parquet.ParquetLayout;
import dev.firn.engine.spi.warehouse.ParquetFiles;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;

/**
 * Copies some rows of files with one schema into a small Parquet file. Its last two columns hold where each row came
 * from, under the names of DuckDB's own columns for that, which they hide.
 */
public final class PickedRows {
    /** The most rows that are worth picking from any number. */
    public static final int MOST_ROWS = 1 << 17;

    /** Beyond one row in this many, copying them costs as much as a scan. */
    private static final int SHARE = 32;

    private static final int ALWAYS_FEW = 4096;
    private static final long MOST_BYTES = 32 << 20;

    private static final long MOST_SHARED_BYTES = 16 << 20;
    private static final int BYTES_BESIDE_VALUES = 300;

    /** The picked values of removed rows, which every table and stream that follows a source asks for in turn. */
    private static final Cache<Values, byte[]> SHARED = Caffeine.newBuilder()
            .maximumWeight(MOST_SHARED_BYTES)
            .<Values, byte[]>weigher((key, page) ->
                    BYTES_BESIDE_VALUES + page.length + key.positions().capacity() * Long.BYTES)
            .executor(Runnable::run)
            .build();

    private final List<String> columns;
    private final AtomicLong allowedBytes = new AtomicLong(MOST_BYTES);

    /** One column of some rows. */
    private record Values(PagedFile.Key file, String column, LongBuffer positions) {}

    /** The rows to take from one file. */
    public static final class Pick {
        private final PagedFile file;
        private final long[] positions;
        private final boolean shared;
        private volatile boolean readsPages;

        /** Takes at least one position, in ascending order. The values of shared rows are kept for their next reader. */
        public Pick(PagedFile file, long[] positions, boolean shared) {
            this.shared = shared;
            this.file = file;
            this.positions = positions;
        }

        /** Estimates the rows of the pages that were read for these, taking every value for eight bytes. */
        public long rowsRead() {
            if (!readsPages) {
                return positions.length;
            }
            int rows = ParquetLayout.PAGE_BYTES / Long.BYTES;
            return rows
                    * Arrays.stream(positions)
                            .map(position -> position / rows)
                            .distinct()
                            .count();
        }
    }

    private PickedRows(List<String> columns) {
        this.columns = columns;
    }

    /** Returns how many rows are worth picking from this many. */
    public static long mostOf(long rows) {
        return Math.min(MOST_ROWS, Math.max(ALWAYS_FEW, rows / SHARE));
    }

    /**
     * Writes the rows, numbering their files from 0.
     *
     * @throws IOException also if the rows are too large to hold in memory
     */
    public static void write(List<Pick> picks, List<String> columns, Path target, Workers workers) throws IOException {
        List<SchemaElement> schema = new ArrayList<>();
        for (String column : columns) {
            SchemaElement stored = picks.get(0).file.chunks(column).get(0).column;
            schema.add(stored.deepCopy().setRepetition_type(FieldRepetitionType.OPTIONAL));
        }
        for (String address : List.of(ParquetFiles.FILE_INDEX_NAME, ParquetFiles.ROW_NUMBER_NAME)) {
            schema.add(new SchemaElement(address).setType(Type.INT64).setRepetition_type(FieldRepetitionType.REQUIRED));
        }
        PickedRows rows = new PickedRows(columns);
        int width = schema.size();
        Iterator<byte[]> pages = workers.map(
                        picks.size() * width, i -> rows.page(picks.get(i / width), i / width, i % width))
                .iterator();
        try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(target), 1 << 16)) {
            PageWriter writer = new PageWriter(out, schema);
            for (Pick pick : picks) {
                for (int i = 0; i < width; i++) {
                    writer.values(pick.positions.length, Encoding.PLAIN, BytesInput.from(pages.next()));
                }
            }
            out.write(ParquetFooters.tail(writer.footer()));
        }
    }

    private byte[] page(Pick pick, int fileIndex, int column) {
        if (column >= columns.size()) {
            ByteBuffer page =
                    ByteBuffer.allocate(pick.positions.length * Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
            Arrays.stream(pick.positions)
                    .forEach(position -> page.putLong(column == columns.size() ? fileIndex : position));
            return page.array();
        }
        Values values = new Values(pick.file.key(), columns.get(column), LongBuffer.wrap(pick.positions));
        byte[] page =
                pick.shared ? SHARED.get(values, unused -> read(pick, values.column())) : read(pick, values.column());
        allowedBytes.addAndGet(-page.length);
        return page;
    }

    private byte[] read(Pick pick, String column) {
        pick.readsPages = true;
        try (FileChannel file = pick.file.open()) {
            return page(new ColumnCursor(file), pick.file.chunks(column), pick.positions);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private byte[] page(ColumnCursor cursor, List<Chunk> chunks, long[] positions) throws IOException {
        Iterator<Chunk> later = chunks.iterator();
        Chunk chunk = later.next();
        Type type = chunk.column.getType();
        BitSet present = new BitSet();
        ByteArrayOutputStream values = new ByteArrayOutputStream();
        for (int i = 0; i < positions.length; i++) {
            while (positions[i] >= chunk.firstRow + chunk.rows) {
                chunk = later.next();
            }
            PlainValues value = cursor.at(chunk, Math.toIntExact(positions[i] - chunk.firstRow));
            if (value != null) {
                present.set(i);
                // A byte array comes after its length.
                int before = type == Type.BYTE_ARRAY ? Integer.BYTES : 0;
                values.write(value.bytes, value.offset - before, value.length + before);
                requireRoom(values.size());
            }
        }
        int groups = (positions.length + 7) / 8;
        BytesInput levels = BytesInput.concat(BytesInput.fromUnsignedVarInt(groups << 1 | 1), packed(present, groups));
        ByteArrayOutputStream page = new ByteArrayOutputStream();
        BytesInput.concat(
                        BytesInput.fromInt((int) levels.size()),
                        levels,
                        type == Type.BOOLEAN ? booleans(values.toByteArray()) : BytesInput.from(values))
                .writeAllTo(page);
        return page.toByteArray();
    }

    private void requireRoom(int bytes) throws IOException {
        if (bytes > allowedBytes.get()) {
            throw new IOException("The rows are too large to hold");
        }
    }

    private static BytesInput booleans(byte[] values) {
        BitSet bits = new BitSet();
        IntStream.range(0, values.length).forEach(i -> bits.set(i, values[i] != 0));
        return packed(bits, (values.length + 7) / 8);
    }

    private static BytesInput packed(BitSet bits, int bytes) {
        return BytesInput.from(Arrays.copyOf(bits.toByteArray(), bytes));
    }
}
