package dev.firn.dml;

import dev.firn.api.spi.annotation.Internal;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * How {@link TypedWrites#upsert} reads change data. Of the records with one key, the latest counts: it updates or deletes
 * the rows with that key, or is inserted if there are none. An update leaves the columns that the records lack as they
 * are. In a key, NULL equals NULL. Names are those of the records' fields or of their columns, in any case.
 *
 * <pre>{@code
 * customers.upsert(changes, Upsert.byKey("id").orderedBy("lsn").deletedWhen("is_deleted"));
 * }</pre>
 */
public final class Upsert {
    private final List<String> key;
    private final Optional<String> ordering;
    private final Optional<String> deleteFlag;

    private Upsert(List<String> key, Optional<String> ordering, Optional<String> deleteFlag) {
        this.key = key;
        this.ordering = ordering;
        this.deleteFlag = deleteFlag;
    }

    /** Matches rows by these columns. The latest record is the last one given, and none deletes. */
    public static Upsert byKey(String column, String... more) {
        return new Upsert(
                List.copyOf(Stream.concat(Stream.of(column), Stream.of(more)).toList()),
                Optional.empty(),
                Optional.empty());
    }

    /**
     * Makes the latest record the one with the greatest value in a column, and among equals the last. It is ignored if the
     * table's row has a greater value still, or an earlier call has deleted its key with one. No record may have NULL there.
     */
    public Upsert orderedBy(String column) {
        return new Upsert(key, Optional.of(column), deleteFlag);
    }

    /** Makes a record a delete if this boolean field is true. The field need not be a column of the table. */
    public Upsert deletedWhen(String field) {
        return new Upsert(key, ordering, Optional.of(field));
    }

    /** Returns the columns by which rows are matched. */
    @Internal
    public List<String> key() {
        return key;
    }

    /** Returns the column that says which change is the latest. */
    @Internal
    public Optional<String> ordering() {
        return ordering;
    }

    /** Returns the field that marks a delete. */
    @Internal
    public Optional<String> deleteFlag() {
        return deleteFlag;
    }
}
