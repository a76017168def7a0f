package dev.firn.external.internal.read.record;

import dev.firn.api.Field;
import dev.firn.api.Row;
import dev.firn.api.SqlType;
import dev.firn.sql.spi.plan.Column;
import dev.firn.volume.spi.file.StoredFile;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;

/** The columns that every list of staged files starts with, be it a listing or an external table's registry. */
public final class ListingColumns {
    public static final Field NAME = new Field("METADATA$FILENAME", SqlType.VARCHAR);
    public static final Field SIZE = new Field("METADATA$FILE_SIZE", SqlType.BIGINT);
    public static final Field ETAG = new Field("METADATA$FILE_CONTENT_KEY", SqlType.VARCHAR);
    public static final Field MODIFIED = new Field("METADATA$FILE_LAST_MODIFIED", SqlType.TIMESTAMP_NTZ);
    public static final List<Field> ALL = List.of(NAME, SIZE, ETAG, MODIFIED);

    private ListingColumns() {}

    /** Returns a plan's column for one of these fields. */
    public static Column find(List<Column> columns, Field field) {
        return columns.get(ALL.indexOf(field));
    }

    /** Returns the row of a file. Its name is its path from the bucket's root. */
    public static Row row(StoredFile file, String bucketRoot) {
        return new Row(
                ALL,
                List.of(
                        file.location().substring(bucketRoot.length()),
                        file.size(),
                        file.etag(),
                        LocalDateTime.ofInstant(file.modified().truncatedTo(ChronoUnit.MICROS), ZoneOffset.UTC)));
    }

    /** Returns the file that a row describes. */
    public static StoredFile file(Row row, String bucketRoot) {
        return new StoredFile(
                bucketRoot + name(row),
                (Long) Objects.requireNonNull(row.get(1)),
                (String) Objects.requireNonNull(row.get(2)),
                ((LocalDateTime) Objects.requireNonNull(row.get(3))).toInstant(ZoneOffset.UTC));
    }

    public static String name(Row row) {
        return (String) Objects.requireNonNull(row.get(0));
    }
}
