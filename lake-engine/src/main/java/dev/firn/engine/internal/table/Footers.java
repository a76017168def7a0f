package dev.firn.engine.internal.table;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Interner;
import dev.firn.api.ErrorCode;
import dev.firn.volume.internal.ColumnFetch;
import dev.firn.volume.internal.Extent;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.apache.parquet.format.Util;
import org.apache.parquet.format.converter.ParquetMetadataConverter;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Types;

/** Reads the footers of local Parquet files. Parquet's own file reader would bring in Hadoop. */
final class Footers {
    private static final int TAIL_BYTES = 8;
    private static final Interner<MessageType> DISTINCT = Interner.newWeakInterner();

    /** An Iceberg file never changes and its name is never used again, so one cache serves every lakehouse. */
    private static final Cache<String, MessageType> SCHEMAS =
            Caffeine.newBuilder().maximumSize(50_000).executor(Runnable::run).build();

    private static final Cache<String, List<Place>> PLACES = Caffeine.newBuilder()
            .maximumWeight(200_000)
            .<String, List<Place>>weigher((location, places) -> places.size())
            .executor(Runnable::run)
            .build();

    private record Place(String column, Extent extent) {}

    private Footers() {}

    static MessageType schema(String location, Path copy) {
        return SCHEMAS.get(location, unused -> schema(read(location, copy, true)));
    }

    static ParquetMetadata whole(String location, Path copy) {
        ParquetMetadata footer = read(location, copy, false);
        SCHEMAS.put(location, schema(footer));
        return footer;
    }

    /** The warehouse writes a column as required when it happens to know of no NULL, which must not part files. */
    private static MessageType schema(ParquetMetadata footer) {
        MessageType stored = footer.getFileMetaData().getSchema();
        return DISTINCT.intern(new MessageType(
                stored.getName(),
                stored.getFields().stream().map(Footers::optional).toList()));
    }

    private static Type optional(Type column) {
        if (!column.isPrimitive() || !column.isRepetition(Type.Repetition.REQUIRED)) {
            return column;
        }
        PrimitiveType required = column.asPrimitiveType();
        PrimitiveType optional = Types.optional(required.getPrimitiveTypeName())
                .length(required.getTypeLength())
                .as(required.getLogicalTypeAnnotation())
                .named(required.getName());
        return required.getId() == null
                ? optional
                : optional.withId(required.getId().intValue());
    }

    /** Lists a file's chunks, of which those of these top-level columns are wanted. */
    static List<ColumnFetch.Chunk> chunks(String location, Path copy, Set<String> columns) {
        return PLACES
                .get(
                        location,
                        unused -> read(location, copy, false).getBlocks().stream()
                                .flatMap(group -> group.getColumns().stream())
                                .map(chunk -> new Place(
                                        chunk.getPath().toArray()[0],
                                        new Extent(chunk.getStartingPos(), chunk.getTotalSize())))
                                .toList())
                .stream()
                .map(place -> new ColumnFetch.Chunk(place.extent(), columns.contains(place.column())))
                .toList();
    }

    private static ParquetMetadata read(String location, Path copy, boolean skipRowGroups) {
        try (RandomAccessFile file = new RandomAccessFile(copy.toFile(), "r")) {
            long tail = file.length() - TAIL_BYTES;
            file.seek(tail);
            int length = Integer.reverseBytes(file.readInt());
            byte[] magic = new byte[4];
            file.readFully(magic);
            if (!new String(magic, StandardCharsets.US_ASCII).equals("PAR1") || length < 0 || length > tail) {
                throw new IOException("It does not end as a Parquet file does");
            }
            byte[] footer = new byte[length];
            file.seek(tail - length);
            file.readFully(footer);
            return new ParquetMetadataConverter()
                    .fromParquetMetadata(Util.readFileMetaData(new ByteArrayInputStream(footer), skipRowGroups));
        } catch (IOException e) {
            throw ErrorCode.STORAGE_FAILURE
                    .error("Data file " + location + " is missing or damaged")
                    .on(location)
                    .causedBy(e);
        }
    }
}
