package dev.firn.engine.internal.parquet;

import dev.firn.volume.spi.file.ParquetTrailer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Util;

/**
 * Writes encoded pages as a flat, uncompressed Parquet file, with one data page in each column chunk. Parquet's own file
 * writer would bring in Hadoop.
 */
public final class PageWriter {
    private final OutputStream out;
    private final List<SchemaElement> columns;
    private final List<RowGroup> groups = new ArrayList<>();
    private final List<ColumnChunk> chunks = new ArrayList<>();
    private long written;
    private long chunkStart;

    public PageWriter(OutputStream out, List<SchemaElement> columns) throws IOException {
        this.out = out;
        this.columns = columns;
        write(BytesInput.from(ParquetTrailer.magic()));
        chunkStart = written;
    }

    /** Starts the next column's chunk with a dictionary. */
    void dictionary(int entries, BytesInput bytes) throws IOException {
        page(
                header(PageType.DICTIONARY_PAGE, bytes)
                        .setDictionary_page_header(new DictionaryPageHeader(entries, Encoding.PLAIN)),
                bytes);
    }

    /** Writes the values of the next column. Those of the last column end a row group. */
    public void values(int rows, Encoding encoding, BytesInput bytes) throws IOException {
        long data = written;
        page(
                header(PageType.DATA_PAGE, bytes)
                        .setData_page_header(new DataPageHeader(rows, encoding, Encoding.RLE, Encoding.RLE)),
                bytes);
        SchemaElement column = columns.get(chunks.size());
        boolean dictionary = data > chunkStart;
        ColumnMetaData chunk = new ColumnMetaData(
                column.getType(),
                dictionary ? List.of(Encoding.PLAIN, encoding) : List.of(encoding),
                List.of(column.getName()),
                CompressionCodec.UNCOMPRESSED,
                rows,
                written - chunkStart,
                written - chunkStart,
                data);
        chunks.add(new ColumnChunk(chunkStart)
                .setMeta_data(dictionary ? chunk.setDictionary_page_offset(chunkStart) : chunk));
        chunkStart = written;
        if (chunks.size() == columns.size()) {
            groups.add(new RowGroup(List.copyOf(chunks), written - chunks.get(0).getFile_offset(), rows));
            chunks.clear();
        }
    }

    /** Returns the footer, which the caller has yet to write. */
    public FileMetaData footer() {
        List<SchemaElement> schema = new ArrayList<>(columns);
        schema.add(0, new SchemaElement("table").setNum_children(columns.size()));
        return new FileMetaData(
                1, schema, groups.stream().mapToLong(RowGroup::getNum_rows).sum(), groups);
    }

    private static PageHeader header(PageType type, BytesInput bytes) {
        int size = Math.toIntExact(bytes.size());
        return new PageHeader(type, size, size);
    }

    private void page(PageHeader header, BytesInput bytes) throws IOException {
        ByteArrayOutputStream encoded = new ByteArrayOutputStream();
        Util.writePageHeader(header, encoded);
        write(BytesInput.concat(BytesInput.from(encoded), bytes));
    }

    private void write(BytesInput bytes) throws IOException {
        bytes.writeAllTo(out);
        written += bytes.size();
    }
}
