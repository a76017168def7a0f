package dev.firn.engine.internal.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firn.engine.spi.parquet.ParquetFooters;
import dev.firn.volume.spi.file.ParquetTrailer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.values.ValuesWriter;
import org.apache.parquet.column.values.delta.DeltaBinaryPackingValuesWriterForLong;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Util;

/**
 * Encodes the position deletes of one data file as a Parquet file, which holds the data file's path once and the
 * positions as deltas. Parquet's own file writer would bring in Hadoop, and DuckDB would hash the path again for every
 * row.
 */
public final class PositionDeleteFile {
    public static final String WRITER = "firn version 1 (build 1)";

    private static final byte[] MAGIC = ParquetTrailer.magic();
    private static final SchemaElement PATH =
            element(MetadataColumns.DELETE_FILE_PATH, Type.BYTE_ARRAY).setConverted_type(ConvertedType.UTF8);
    private static final SchemaElement POSITION = element(MetadataColumns.DELETE_FILE_POS, Type.INT64);

    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final int rows;

    private PositionDeleteFile(int rows) {
        this.rows = rows;
    }

    public static byte[] of(String location, String dataFile, Positions positions) throws IOException {
        return new PositionDeleteFile(Math.toIntExact(positions.count())).encode(location, dataFile, positions);
    }

    private static SchemaElement element(NestedField field, Type type) {
        return new SchemaElement(field.name())
                .setField_id(field.fieldId())
                .setType(type)
                .setRepetition_type(FieldRepetitionType.REQUIRED);
    }

    private byte[] encode(String location, String dataFile, Positions positions) throws IOException {
        out.write(MAGIC);
        List<ColumnChunk> chunks = List.of(paths(dataFile.getBytes(UTF_8)), positions(positions));
        int footer = out.size();
        List<SchemaElement> schema = List.of(new SchemaElement("table").setNum_children(2), PATH, POSITION);
        RowGroup group = new RowGroup(chunks, footer - MAGIC.length, rows);
        FileMetaData metadata = new FileMetaData(1, schema, rows, List.of(group)).setCreated_by(WRITER);
        out.write(ParquetFooters.tail(FooterCache.named(metadata, location)));
        return out.toByteArray();
    }

    /** Writes the path column as a dictionary of one entry, and a single run of its index. */
    private ColumnChunk paths(byte[] path) throws IOException {
        int dictionary = out.size();
        BytesInput entry = BytesInput.concat(BytesInput.fromInt(path.length), BytesInput.from(path));
        page(
                header(PageType.DICTIONARY_PAGE, entry)
                        .setDictionary_page_header(new DictionaryPageHeader(1, Encoding.PLAIN)),
                entry);
        int data = out.size();
        BytesInput bitWidth = BytesInput.from(new byte[] {1});
        BytesInput index = BytesInput.from(new byte[] {0});
        values(Encoding.RLE_DICTIONARY, BytesInput.concat(bitWidth, BytesInput.fromUnsignedVarInt(rows << 1), index));
        ColumnChunk chunk = chunk(PATH, List.of(Encoding.PLAIN, Encoding.RLE_DICTIONARY), dictionary, data);
        chunk.getMeta_data().setDictionary_page_offset(dictionary);
        return chunk;
    }

    private ColumnChunk positions(Positions positions) throws IOException {
        int data = out.size();
        try (ValuesWriter gaps =
                new DeltaBinaryPackingValuesWriterForLong(1 << 10, 1 << 20, HeapByteBufferAllocator.getInstance())) {
            positions.forEach(gaps::writeLong);
            values(Encoding.DELTA_BINARY_PACKED, gaps.getBytes());
        }
        return chunk(POSITION, List.of(Encoding.DELTA_BINARY_PACKED), data, data);
    }

    private void values(Encoding encoding, BytesInput bytes) throws IOException {
        page(
                header(PageType.DATA_PAGE, bytes)
                        .setData_page_header(new DataPageHeader(rows, encoding, Encoding.RLE, Encoding.RLE)),
                bytes);
    }

    private static PageHeader header(PageType type, BytesInput bytes) {
        int size = Math.toIntExact(bytes.size());
        return new PageHeader(type, size, size);
    }

    private void page(PageHeader header, BytesInput bytes) throws IOException {
        Util.writePageHeader(header, out);
        bytes.writeAllTo(out);
    }

    private ColumnChunk chunk(SchemaElement column, List<Encoding> encodings, int start, int data) {
        int size = out.size() - start;
        return new ColumnChunk(start)
                .setMeta_data(new ColumnMetaData(
                        column.getType(),
                        encodings,
                        List.of(column.getName()),
                        CompressionCodec.UNCOMPRESSED,
                        rows,
                        size,
                        size,
                        data));
    }
}
