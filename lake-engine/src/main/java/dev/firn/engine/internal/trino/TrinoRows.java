package dev.firn.engine.internal.trino;

import dev.firn.api.Field;
import dev.firn.api.SqlType;
import dev.firn.api.spi.BatchedRows;
import dev.firn.api.spi.batch.RowBatch;
import dev.firn.engine.spi.warehouse.Cancellation;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.SignStyle;
import java.time.temporal.ChronoField;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The rows of a query that Trino is running. */
final class TrinoRows extends BatchedRows {
    private static final DateTimeFormatter DATE = new DateTimeFormatterBuilder()
            .parseLenient()
            .appendValue(ChronoField.YEAR, 4, 10, SignStyle.NORMAL)
            .parseStrict()
            .appendPattern("-MM-dd")
            .toFormatter(Locale.ROOT);
    private static final DateTimeFormatter WALL = new DateTimeFormatterBuilder()
            .append(DATE)
            .appendLiteral(' ')
            .append(DateTimeFormatter.ISO_LOCAL_TIME)
            .toFormatter(Locale.ROOT);

    private final TrinoLink link;
    private final Cancellation cancellation;

    private final ResultSet results;
    private @Nullable RowBatch first;
    private boolean ended;

    /** Waits for the first rows, so that a statement's timeout covers the work before them. */
    TrinoRows(TrinoLink link, Cancellation cancellation, String sql, List<Field> fields) {
        super(fields);
        this.link = link;
        this.cancellation = cancellation;
        this.results = link.query(sql);
        this.first = gather(this::nextRow);
    }

    @Override
    protected @Nullable RowBatch fetch() {
        RowBatch next = first != null ? first : gather(this::nextRow);
        first = null;
        return next;
    }

    private @Nullable List<@Nullable Object> nextRow() {
        try {
            ended = ended || !results.next();
            // A cancelled result may end as if it were whole.
            cancellation.check();
            if (ended) {
                return null;
            }
            List<@Nullable Object> values = new ArrayList<>();
            while (values.size() < fields().size()) {
                values.add(value(values.size()));
            }
            return values;
        } catch (SQLException e) {
            throw link.explain(e);
        }
    }

    /** JDBC's classes for times lose digits and change calendars, so times are read as text. */
    private @Nullable Object value(int ordinal) throws SQLException {
        int column = ordinal + 1;
        SqlType type = fields().get(ordinal).type();
        Object value = switch (type.kind()) {
            case BOOLEAN -> results.getBoolean(column);
            case INT32, INTEGER -> results.getLong(column);
            case DECIMAL -> results.getBigDecimal(column);
            case FLOAT32, DOUBLE -> results.getDouble(column);
            case BINARY -> results.getBytes(column);
            default -> results.getString(column);
        };
        return results.wasNull() ? null : value instanceof String text ? parse(text, type) : value;
    }

    private static Object parse(String text, SqlType type) {
        return switch (type.kind()) {
            case UUID -> UUID.fromString(text);
            case DATE -> LocalDate.parse(text, DATE);
            case TIME -> LocalTime.parse(text);
            case TIMESTAMP_NTZ -> LocalDateTime.parse(text, WALL);
            case TIMESTAMP_LTZ -> zoned(text).withOffsetSameInstant(ZoneOffset.UTC);
            case TIMESTAMP_TZ -> zoned(text);
            default -> text;
        };
    }

    /** Reads Trino's text for a timestamp with a time zone. */
    static OffsetDateTime zoned(String text) {
        int zone = text.lastIndexOf(' ');
        return LocalDateTime.parse(text.substring(0, zone), WALL)
                .atZone(ZoneId.of(text.substring(zone + 1)))
                .toOffsetDateTime();
    }

    /** Returns the text that Trino casts to this timestamp. */
    static String text(OffsetDateTime time) {
        return WALL.format(time) + " " + (time.getOffset().getTotalSeconds() == 0 ? "UTC" : time.getOffset());
    }

    @Override
    public void close() {
        ended = true;
        link.finish();
    }
}
