package dev.firn.engine.internal.parquet;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Interner;
import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.catalog.spi.iceberg.FileNames;
import dev.firn.engine.spi.parquet.ParquetFooters;
import dev.firn.engine.spi.parquet.StoredColumns;
import dev.firn.volume.spi.ColumnFetch;
import dev.firn.volume.spi.file.ByteRange;
import dev.firn.volume.spi.file.DamagedFileException;
import dev.firn.volume.spi.file.FileStamp;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.converter.ParquetMetadataConverter;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Types;

/** Keeps what scans need from the footers of data and delete files, so that each footer is parsed as seldom as possible. */
public final class FooterCache {
    private static final Interner<Summary> DISTINCT = Interner.newWeakInterner();

    /** The key under which a footer has the name that Firn gave its file. */
    private static final String NAME = "firn.file";

    private static final Cache<Key, Parsed> PARSED =
            Caffeine.newBuilder().maximumSize(50_000).executor(Runnable::run).build();

    private static final Cache<Key, List<Place>> PLACES = Caffeine.newBuilder()
            .maximumWeight(200_000)
            .<Key, List<Place>>weigher((key, places) -> places.size())
            .executor(Runnable::run)
            .build();

    /** What a footer says of a file's columns, apart from their offsets. */
    public record Summary(MessageType schema, StoredColumns columns) {}

    /** What identifies a file: its row count, the name that Firn wrote into its footer, and its writer. */
    public record Identity(long rows, Optional<String> name, String writer) {}

    /** Another file may take over a location, so the key also holds the stamp of the local copy. */
    private record Key(String location, FileStamp copy) {}

    private record Parsed(Summary summary, Identity identity) {}

    private record Place(String column, ByteRange extent) {}

    private interface Reading<T> {
        T of(FileMetaData footer) throws IOException;
    }

    private FooterCache() {}

    public static MessageType schema(String location, Path copy) {
        return summary(location, copy).schema();
    }

    public static Summary summary(String location, Path copy) {
        return PARSED.get(key(location, copy), unused -> read(location, copy, FooterCache::parsed))
                .summary();
    }

    public static Identity identity(String location, Path copy, FileStamp stamp) throws IOException {
        Key key = new Key(location, stamp);
        Parsed parsed = PARSED.getIfPresent(key);
        if (parsed == null) {
            parsed = parse(copy, FooterCache::parsed);
            PARSED.put(key, parsed);
        }
        return parsed.identity();
    }

    /** Returns a file's whole footer, with the statistics of its row groups. */
    public static ParquetMetadata whole(String location, Path copy) {
        return read(location, copy, footer -> remembered(location, copy, footer));
    }

    /** Puts the name of a new data file into its footer, and returns that footer. */
    public static ParquetMetadata writeName(String location, Path file) throws IOException {
        return remembered(location, file, ParquetFooters.rewrite(file, footer -> named(footer, location)));
    }

    private static ParquetMetadata remembered(String location, Path copy, FileMetaData footer) throws IOException {
        PARSED.put(key(location, copy), parsed(footer));
        return new ParquetMetadataConverter().fromParquetMetadata(footer);
    }

    /** Adds the name of a file to its footer. */
    static FileMetaData named(FileMetaData footer, String location) {
        footer.addToKey_value_metadata(new KeyValue(NAME).setValue(FileNames.name(location)));
        return footer;
    }

    private static Key key(String location, Path copy) {
        try {
            return new Key(location, FileStamp.of(copy));
        } catch (IOException e) {
            throw unreadable(location, e);
        }
    }

    private static Parsed parsed(FileMetaData footer) throws IOException {
        Optional<String> name = Stream.ofNullable(footer.getKey_value_metadata())
                .flatMap(List::stream)
                .filter(entry -> NAME.equals(entry.getKey()) && entry.isSetValue())
                .map(KeyValue::getValue)
                .findFirst();
        return new Parsed(
                summary(footer),
                new Identity(
                        ParquetFooters.rowCount(footer),
                        name,
                        String.valueOf(footer.getCreated_by()).intern()));
    }

    /**
     * Makes every column optional. DuckDB writes a column as required when it knows of no NULL, and such files must
     * still be read together with the others.
     */
    private static Summary summary(FileMetaData footer) throws IOException {
        FileMetaData bare = new FileMetaData(footer.getVersion(), footer.getSchema(), 0, List.of());
        MessageType stored = new ParquetMetadataConverter()
                .fromParquetMetadata(bare)
                .getFileMetaData()
                .getSchema();
        return DISTINCT.intern(new Summary(
                new MessageType(
                        stored.getName(),
                        stored.getFields().stream().map(FooterCache::optional).toList()),
                StoredColumns.of(footer)));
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

    /** Lists all of a file's column chunks, and marks those of the named top-level columns as wanted. */
    public static List<ColumnFetch.Chunk> chunks(String location, Path copy, Set<String> columns) {
        return PLACES
                .get(
                        key(location, copy),
                        unused ->
                                read(location, copy, new ParquetMetadataConverter()::fromParquetMetadata)
                                        .getBlocks()
                                        .stream()
                                        .flatMap(group -> group.getColumns().stream())
                                        .map(chunk -> new Place(
                                                chunk.getPath().toArray()[0],
                                                new ByteRange(chunk.getStartingPos(), chunk.getTotalSize())))
                                        .toList())
                .stream()
                .map(place -> new ColumnFetch.Chunk(place.extent(), columns.contains(place.column())))
                .toList();
    }

    private static <T> T read(String location, Path copy, Reading<T> reading) {
        try {
            return parse(copy, reading);
        } catch (IOException e) {
            throw unreadable(location, e);
        }
    }

    private static FirnException unreadable(String location, IOException cause) {
        return ErrorCode.STORAGE_FAILURE
                .error("Data file " + location + " is missing or damaged")
                .on(location)
                .causedBy(cause);
    }

    private static <T> T parse(Path copy, Reading<T> reading) throws IOException {
        FileMetaData footer = ParquetFooters.read(copy);
        try {
            return reading.of(footer);
        } catch (FirnException e) {
            throw e;
        } catch (IOException | RuntimeException e) {
            throw new DamagedFileException("it does not end in a Parquet footer", e);
        }
    }
}
