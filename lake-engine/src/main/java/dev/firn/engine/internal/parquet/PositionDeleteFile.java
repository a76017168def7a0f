package dev.firn.engine.internal.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firn.engine.spi.parquet.ParquetFooters;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.values.ValuesReader;
import org.apache.parquet.column.values.ValuesWriter;
import org.apache.parquet.column.values.delta.DeltaBinaryPackingValuesReader;
import org.apache.parquet.column.values.delta.DeltaBinaryPackingValuesWriterForLong;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Util;

/**
 * Encodes the position deletes of one data file as a Parquet file, which holds the data file's path once and the
 * positions as deltas. DuckDB's writer would hash the path again for every row.
 */
public final class PositionDeleteFile {
    public static final String WRITER = "firn version 1 (build 1)";

    private static final SchemaElement PATH =
            element(MetadataColumns.DELETE_FILE_PATH, Type.BYTE_ARRAY).setConverted_type(ConvertedType.UTF8);
    private static final SchemaElement POSITION = element(MetadataColumns.DELETE_FILE_POS, Type.INT64);

    private PositionDeleteFile() {}

    public static byte[] of(String location, String dataFile, Positions positions) throws IOException {
        int rows = Math.toIntExact(positions.count());
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        PageWriter writer = new PageWriter(out, List.of(PATH, POSITION));
        // The paths are a dictionary of one entry, and a single run of its index.
        byte[] path = dataFile.getBytes(UTF_8);
        writer.dictionary(1, BytesInput.concat(BytesInput.fromInt(path.length), BytesInput.from(path)));
        BytesInput bitWidth = BytesInput.from(new byte[] {1});
        BytesInput index = BytesInput.from(new byte[] {0});
        writer.values(
                rows,
                Encoding.RLE_DICTIONARY,
                BytesInput.concat(bitWidth, BytesInput.fromUnsignedVarInt(rows << 1), index));
        try (ValuesWriter gaps =
                new DeltaBinaryPackingValuesWriterForLong(1 << 10, 1 << 20, HeapByteBufferAllocator.getInstance())) {
            positions.forEach(gaps::writeLong);
            writer.values(rows, Encoding.DELTA_BINARY_PACKED, gaps.getBytes());
        }
        out.write(ParquetFooters.tail(FooterCache.named(writer.footer().setCreated_by(WRITER), location)));
        return out.toByteArray();
    }

    /** Returns the positions in a whole local file, in ascending order; nothing if {@link #of} did not encode it. */
    public static Optional<long[]> positions(Path file) throws IOException {
        FileMetaData footer = ParquetFooters.read(file);
        if (!WRITER.equals(footer.getCreated_by())) {
            return Optional.empty();
        }
        ColumnMetaData chunk = footer.getRow_groups().get(0).getColumns().get(1).getMeta_data();
        ByteBufferInputStream page = ByteBufferInputStream.wrap(ByteBuffer.wrap(Files.readAllBytes(file)));
        page.skipFully(chunk.getData_page_offset());
        int rows = Util.readPageHeader(page).getData_page_header().getNum_values();
        ValuesReader gaps = new DeltaBinaryPackingValuesReader();
        gaps.initFromPage(rows, page);
        long[] positions = new long[rows];
        Arrays.setAll(positions, unused -> gaps.readLong());
        return Optional.of(positions);
    }

    private static SchemaElement element(NestedField field, Type type) {
        return new SchemaElement(field.name())
                .setField_id(field.fieldId())
                .setType(type)
                .setRepetition_type(FieldRepetitionType.REQUIRED);
    }
}
