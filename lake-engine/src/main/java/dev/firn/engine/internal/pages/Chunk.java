package dev.firn.engine.internal.pages;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;

/** One flat column of one row group. What is cached for a chunk is found by its identity, and goes when it does. */
final class Chunk {
    private static final Set<CompressionCodec> CODECS =
            EnumSet.of(CompressionCodec.SNAPPY, CompressionCodec.UNCOMPRESSED);
    private static final Set<Encoding> ENCODINGS =
            EnumSet.of(Encoding.PLAIN, Encoding.PLAIN_DICTIONARY, Encoding.RLE_DICTIONARY);
    private static final int LONGEST_HEADER = 64;
    private static final int LARGEST_PAGE = 8 << 20;

    private static final Cache<Chunk, List<Page>> PAGES = Caffeine.newBuilder()
            .weakKeys()
            .maximumWeight(500_000)
            .<Chunk, List<Page>>weigher((chunk, pages) -> pages.size() + 2)
            .executor(Runnable::run)
            .build();

    final SchemaElement column;
    final long firstRow;
    final int rows;
    final boolean compressed;
    final Statistics statistics;
    private final long start;
    private final long end;

    /** What a page holds: values, a dictionary of values, or indexes into that. */
    enum Content {
        VALUES,
        DICTIONARY,
        INDEXES
    }

    /**
     * A page without its header.
     *
     * @param firstRow counted from the start of the chunk
     * @param count its rows, or the entries of a dictionary
     */
    record Page(Content content, long offset, int storedSize, int size, int firstRow, int count) {}

    private Chunk(SchemaElement column, ColumnMetaData stored, long firstRow) {
        this.column = column;
        this.firstRow = firstRow;
        this.rows = Math.toIntExact(stored.getNum_values());
        this.compressed = stored.getCodec() == CompressionCodec.SNAPPY;
        this.statistics = stored.isSetStatistics() ? stored.getStatistics() : new Statistics();
        this.start = stored.isSetDictionary_page_offset()
                ? stored.getDictionary_page_offset()
                : stored.getData_page_offset();
        this.end = start + stored.getTotal_compressed_size();
    }

    /** Returns null for a column that is nested, or stored in a way that this package does not read. */
    static @Nullable Chunk of(SchemaElement column, ColumnMetaData stored, long firstRow) {
        boolean readable = stored.getPath_in_schema().size() == 1
                && column.getRepetition_type() != FieldRepetitionType.REPEATED
                && column.getType() != Type.INT96
                && CODECS.contains(stored.getCodec())
                && ENCODINGS.containsAll(stored.getEncodings());
        return readable ? new Chunk(column, stored, firstRow) : null;
    }

    /** Lists the pages, a dictionary first. DuckDB writes no index of them, so the first call reads every header. */
    List<Page> pages(FileChannel file) throws IOException {
        List<Page> pages = PAGES.getIfPresent(this);
        if (pages == null) {
            pages = readHeaders(file);
            PAGES.put(this, pages);
        }
        return pages;
    }

    private List<Page> readHeaders(FileChannel file) throws IOException {
        List<Page> pages = new ArrayList<>();
        byte[] bytes = new byte[LONGEST_HEADER];
        int row = 0;
        for (long at = start; at < end; ) {
            int length = (int) Math.min(bytes.length, end - at);
            PageBytes.read(file, at, bytes, length);
            ByteArrayInputStream in = new ByteArrayInputStream(bytes, 0, length);
            PageHeader header = Util.readPageHeader(in);
            Page page = page(header, at + length - in.available(), row);
            pages.add(page);
            row += page.content() == Content.DICTIONARY ? 0 : page.count();
            at = page.offset() + page.storedSize();
        }
        if (row != rows) {
            throw new IOException("The pages of a column chunk do not hold its rows");
        }
        return List.copyOf(pages);
    }

    private static Page page(PageHeader header, long offset, int firstRow) throws IOException {
        int stored = header.getCompressed_page_size();
        int size = header.getUncompressed_page_size();
        if (Math.min(stored, size) < 0 || Math.max(stored, size) > LARGEST_PAGE) {
            throw new IOException("A page is too large to hold");
        } else if (header.isSetDictionary_page_header()) {
            int entries = header.getDictionary_page_header().getNum_values();
            return new Page(Content.DICTIONARY, offset, stored, size, 0, entries);
        } else if (!header.isSetData_page_header()
                || !ENCODINGS.contains(header.getData_page_header().getEncoding())) {
            throw new IOException("A page is of an unexpected kind");
        }
        boolean plain = header.getData_page_header().getEncoding() == Encoding.PLAIN;
        int count = header.getData_page_header().getNum_values();
        return new Page(plain ? Content.VALUES : Content.INDEXES, offset, stored, size, firstRow, count);
    }
}
