package dev.firn.statement.spi.run;

import dev.firn.api.Field;
import dev.firn.api.Row;
import dev.firn.api.Rows;
import dev.firn.api.SqlType;
import dev.firn.sql.spi.json.Json;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A result as users see it: TIMESTAMP_LTZ values in the session's time zone, and JSON without its marks. */
record ZonedRows(Rows rows, List<Field> fields, ZoneId zone) implements Rows {
    ZonedRows(Rows rows, ZoneId zone) {
        this(rows, rows.fields().stream().map(ZonedRows::shown).toList(), zone);
    }

    private static Field shown(Field field) {
        return field.type().zones().isEmpty() ? field : new Field(field.name(), SqlType.TIMESTAMP_NTZ);
    }

    @Override
    public Iterator<Row> iterator() {
        int[] local = IntStream.range(0, fields.size())
                .filter(i -> fields.get(i).type().kind() == SqlType.Kind.TIMESTAMP_LTZ
                        || fields.get(i).type().isJson())
                .toArray();
        Iterator<Row> source = rows.iterator();
        return local.length == 0 && fields.equals(rows.fields())
                ? source
                : new Iterator<>() {
                    @Override
                    public boolean hasNext() {
                        return source.hasNext();
                    }

                    @Override
                    public Row next() {
                        return shifted(source.next(), local);
                    }
                };
    }

    private Row shifted(Row row, int[] columns) {
        List<@Nullable Object> values = new ArrayList<>(row.values());
        for (int column : columns) {
            if (values.get(column) instanceof OffsetDateTime instant) {
                values.set(column, instant.atZoneSameInstant(zone).toOffsetDateTime());
            } else if (values.get(column) instanceof String json) {
                values.set(column, Json.display(json));
            }
        }
        return new Row(fields, values);
    }

    @Override
    public void close() {
        rows.close();
    }
}
