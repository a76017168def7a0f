package dev.firn.external.internal.read.batch;

import dev.firn.api.Field;
import dev.firn.api.SqlType;
import dev.firn.external.internal.read.record.ListingColumns;
import dev.firn.external.internal.read.record.RecordLayout;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * The columns that come from inside files.
 *
 * @param file the index of a record's file among those read
 * @param rowNumber the record's number in that file, from 1
 * @param parts by position: {@link #WHOLE}, or from 1 that field of a delimited record, or that column of a {@link RecordLayout}
 * @param named the fields that are read by name: text from a delimited file, and otherwise a VARIANT
 */
public record RecordColumns(
        Column file, Column rowNumber, SortedMap<Integer, Column> parts, Map<NamedField, Column> named) {
    /** The position of the whole record, as a VARIANT. */
    public static final int WHOLE = 0;

    private static final Field ROW_NUMBER = new Field("METADATA$FILE_ROW_NUMBER", SqlType.BIGINT);

    /** The hidden columns of anything that reads staged files. */
    public static final List<Field> METADATA =
            List.of(ListingColumns.NAME, ROW_NUMBER, ListingColumns.ETAG, ListingColumns.MODIFIED);

    /** A further hidden column that only a stage has. Its value is the start of the statement. */
    public static final Field SCAN_TIME = new Field("METADATA$START_SCAN_TIME", SqlType.TIMESTAMP_LTZ);

    /** Returns new columns for the parts at these positions. */
    public static RecordColumns of(List<Integer> positions) {
        SortedMap<Integer, Column> parts = new TreeMap<>();
        for (int position : positions) {
            parts.put(position, Column.of("$" + position, position == WHOLE ? SqlType.VARIANT : SqlType.VARCHAR));
        }
        return new RecordColumns(
                Column.of("FILE", SqlType.BIGINT), Column.of(ROW_NUMBER.name(), ROW_NUMBER.type()), parts, Map.of());
    }

    /** Returns new columns for the parts from 1 to a count, which have one type. */
    public static RecordColumns of(int count, SqlType type) {
        RecordColumns columns = of(List.of());
        for (int position = 1; position <= count; position++) {
            columns.parts.put(position, Column.of("$" + position, type));
        }
        return columns;
    }

    /** Returns the position of the first part that a formula reads, or 0. */
    public int firstField(Expr formula) {
        Set<Column> used = Exprs.columns(formula);
        return parts.entrySet().stream()
                .filter(part -> used.contains(part.getValue()))
                .map(Map.Entry::getKey)
                .findFirst()
                .or(() -> named.entrySet().stream()
                        .filter(field -> used.contains(field.getValue()))
                        .map(field -> field.getKey().position())
                        .findFirst())
                .orElse(0);
    }

    /** Returns the column of the part at a position, which must be one of the parts. */
    public Column part(int position) {
        return Objects.requireNonNull(parts.get(position));
    }

    /** Returns the column for each of {@link #METADATA}, given those of the list of files. */
    public List<Column> metadata(List<Column> files) {
        return METADATA.stream()
                .map(field -> field.equals(ROW_NUMBER) ? rowNumber : ListingColumns.find(files, field))
                .toList();
    }

    /** Returns the value of the metadata column with a name, if there is one. */
    public Optional<Expr> metadata(String name, List<Column> files, Instant now) {
        if (name.equals(SCAN_TIME.name())) {
            return Optional.of(
                    new Expr.Constant(now.truncatedTo(ChronoUnit.MICROS).atOffset(ZoneOffset.UTC), SCAN_TIME.type()));
        }
        int index = METADATA.stream().map(Field::name).toList().indexOf(name);
        return index < 0
                ? Optional.empty()
                : Optional.of(metadata(files).get(index).reference());
    }

    public RecordColumns retaining(Set<Column> used) {
        SortedMap<Integer, Column> kept = new TreeMap<>(parts);
        kept.values().retainAll(used);
        Map<NamedField, Column> fields = new LinkedHashMap<>(named);
        fields.values().retainAll(used);
        return new RecordColumns(file, rowNumber, kept, fields);
    }

    public List<Column> all() {
        List<Column> all = new ArrayList<>(List.of(file, rowNumber));
        all.addAll(parts.values());
        all.addAll(named.values());
        return all;
    }

    /** Returns these columns with some that are read by name. */
    public RecordColumns withNamed(Map<NamedField, Column> fields) {
        return new RecordColumns(file, rowNumber, parts, fields);
    }
}
