package dev.firn.statement.spi.run;

import dev.firn.api.Field;
import dev.firn.api.Rows;
import dev.firn.api.SqlType;
import dev.firn.api.spi.BatchedRows;
import dev.firn.api.spi.batch.RowBatch;
import dev.firn.sql.spi.json.Json;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A result as users see it: TIMESTAMP_LTZ values in the session's time zone, and VARIANT values as plain JSON. */
final class ZonedRows extends BatchedRows {
    private final Rows rows;
    private final Supplier<@Nullable RowBatch> source;
    private final ZoneId zone;

    ZonedRows(Rows rows, ZoneId zone) {
        super(rows.fields().stream().map(ZonedRows::shown).toList());
        this.rows = rows;
        this.source = batchesOf(rows);
        this.zone = zone.normalized();
    }

    private static Field shown(Field field) {
        return field.type().zones().isEmpty() ? field : new Field(field.name(), SqlType.TIMESTAMP_NTZ);
    }

    @Override
    protected @Nullable RowBatch fetch() {
        RowBatch batch = source.get();
        if (batch == null) {
            return null;
        }
        List<Object> columns = new ArrayList<>(batch.columns());
        for (int i = 0; i < columns.size(); i++) {
            SqlType type = fields().get(i).type();
            if (type.kind() == SqlType.Kind.TIMESTAMP_LTZ || type.isJson()) {
                columns.set(
                        i,
                        Stream.of((Object[]) columns.get(i))
                                .map(this::shownValue)
                                .toArray());
            }
        }
        return new RowBatch(batch.size(), columns);
    }

    private @Nullable Object shownValue(@Nullable Object value) {
        if (value instanceof OffsetDateTime instant && !zone.equals(instant.getOffset())) {
            return instant.atZoneSameInstant(zone).toOffsetDateTime();
        }
        return value instanceof String json ? Json.display(json) : value;
    }

    @Override
    public void close() {
        rows.close();
    }
}
