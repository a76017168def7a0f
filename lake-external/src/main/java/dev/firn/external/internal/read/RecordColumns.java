package dev.firn.external.internal.read;

import dev.firn.api.Field;
import dev.firn.api.SqlType;
import dev.firn.sql.internal.plan.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * The columns that come from inside files.
 *
 * @param file the index of a record's file among those read
 * @param rowNumber the record's number in that file, from 1
 * @param parts by position: {@link #WHOLE}, or from 1 the text of that field of a delimited record
 */
public record RecordColumns(Column file, Column rowNumber, SortedMap<Integer, Column> parts) {
    /** The position of the whole record, as a VARIANT. */
    public static final int WHOLE = 0;

    private static final Field ROW_NUMBER = new Field("METADATA$FILE_ROW_NUMBER", SqlType.BIGINT);

    /** The hidden columns of anything that reads staged files. */
    public static final List<Field> METADATA =
            List.of(FileColumns.NAME, ROW_NUMBER, FileColumns.ETAG, FileColumns.MODIFIED);

    /** Returns new columns for the parts at these positions. */
    public static RecordColumns of(List<Integer> positions) {
        SortedMap<Integer, Column> parts = new TreeMap<>();
        for (int position : positions) {
            parts.put(position, Column.of("$" + position, position == WHOLE ? SqlType.VARIANT : SqlType.VARCHAR));
        }
        return new RecordColumns(
                Column.of("FILE", SqlType.BIGINT), Column.of(ROW_NUMBER.name(), ROW_NUMBER.type()), parts);
    }

    /** Returns the column of a part that is there. */
    public Column part(int position) {
        return Objects.requireNonNull(parts.get(position));
    }

    /** Returns the column for each of {@link #METADATA}, given those of the list of files. */
    public List<Column> metadata(List<Column> files) {
        return METADATA.stream()
                .map(field -> field.equals(ROW_NUMBER) ? rowNumber : FileColumns.find(files, field))
                .toList();
    }

    RecordColumns retaining(Set<Column> used) {
        SortedMap<Integer, Column> kept = new TreeMap<>(parts);
        kept.values().retainAll(used);
        return new RecordColumns(file, rowNumber, kept);
    }

    List<Column> all() {
        List<Column> all = new ArrayList<>(List.of(file, rowNumber));
        all.addAll(parts.values());
        return all;
    }
}
