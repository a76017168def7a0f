package dev.firn.arrow;

import dev.firn.api.ErrorCode;
import dev.firn.api.Field;
import dev.firn.api.FirnException;
import dev.firn.api.Row;
import dev.firn.api.SqlType;
import dev.firn.api.spi.text.ValueText;
import dev.firn.sql.spi.json.Json;
import dev.firn.sql.spi.value.ValueConverter;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.ExtensionTypeVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.FloatingPointVector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.BaseListVector;
import org.apache.arrow.vector.complex.LargeListVector;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.jspecify.annotations.Nullable;

/** The vectors of an Arrow batch as columns with SQL types. */
final class BatchColumns {
    static final String UUID_EXTENSION = "arrow.uuid";
    static final String JSON_EXTENSION = "arrow.json";

    private final DictionaryProvider dictionaries;
    private final List<Column> columns;
    private final List<Field> fields;

    /** A vector's type, and its value at each index: as in a row, but a tree of {@link Json} if the type is nested. */
    private record Column(SqlType type, IntFunction<@Nullable Object> values) {
        Object tree(int index) {
            Object value = values.apply(index);
            return value != null && type.isJson() ? value : ValueConverter.tree(value, type, ZoneOffset.UTC);
        }
    }

    BatchColumns(VectorSchemaRoot batch, DictionaryProvider dictionaries) {
        this.dictionaries = dictionaries;
        this.columns = batch.getFieldVectors().stream().map(this::column).toList();
        this.fields = fields(batch.getFieldVectors(), columns);
    }

    private static List<Field> fields(List<FieldVector> vectors, List<Column> columns) {
        return IntStream.range(0, vectors.size())
                .mapToObj(
                        i -> new Field(vectors.get(i).getName(), columns.get(i).type()))
                .toList();
    }

    List<Field> fields() {
        return fields;
    }

    Row row(int index) {
        @Nullable Object[] values = new Object[columns.size()];
        for (int i = 0; i < values.length; i++) {
            Object value = columns.get(i).values().apply(index);
            values[i] = value != null && columns.get(i).type().isJson() ? Json.display(Json.text(value)) : value;
        }
        return Row.wrap(fields, values);
    }

    private Column column(FieldVector vector) {
        Column column;
        if (vector.getField().getDictionary() != null) {
            column = decoded(vector, vector.getField().getDictionary());
        } else if (vector.getField().getType() instanceof ArrowType.ExtensionType type) {
            column = extension(type.extensionName(), column(((ExtensionTypeVector<?>) vector).getUnderlyingVector()));
        } else {
            String name = vector.getField().getMetadata().get(ArrowType.ExtensionType.EXTENSION_METADATA_KEY_NAME);
            column = extension(name, plain(vector));
        }
        return new Column(
                column.type(),
                index -> vector.isNull(index) ? null : column.values().apply(index));
    }

    private Column decoded(FieldVector indexes, DictionaryEncoding encoding) {
        Dictionary dictionary = dictionaries.lookup(encoding.getId());
        if (dictionary == null) {
            throw ErrorCode.INVALID_ARGUMENT
                    .error("The Arrow column " + indexes.getName() + " has no dictionary")
                    .withRemedy("Decode it, or pass an ArrowReader.");
        }
        Column values = column(dictionary.getVector());
        return new Column(
                values.type(),
                index -> values.values().apply(Math.toIntExact(((BaseIntVector) indexes).getValueAsLong(index))));
    }

    /** An extension that Firn does not know is read as the type that it is stored in. */
    private static Column extension(@Nullable String name, Column stored) {
        IntFunction<Object> values =
                index -> Objects.requireNonNull(stored.values().apply(index));
        if (UUID_EXTENSION.equals(name) && stored.type().equals(SqlType.binary(16))) {
            return new Column(SqlType.UUID, index -> {
                ByteBuffer bytes = ByteBuffer.wrap((byte[]) values.apply(index));
                return new UUID(bytes.getLong(), bytes.getLong());
            });
        }
        return JSON_EXTENSION.equals(name) && stored.type().equals(SqlType.VARCHAR)
                ? new Column(
                        SqlType.VARIANT,
                        index -> Json.parse((String) values.apply(index), false).orElse(null))
                : stored;
    }

    private Column plain(FieldVector vector) {
        ArrowType type = vector.getField().getType();
        return switch (type.getTypeID()) {
            case Null -> new Column(SqlType.NULL, index -> null);
            case Bool -> new Column(SqlType.BOOLEAN, vector::getObject);
            case Int -> integers((BaseIntVector) vector, (ArrowType.Int) type);
            case FloatingPoint -> new Column(SqlType.DOUBLE, ((FloatingPointVector) vector)::getValueAsDouble);
            case Decimal -> decimals(vector, (ArrowType.Decimal) type);
            case Utf8, LargeUtf8, Utf8View ->
                new Column(SqlType.VARCHAR, index -> vector.getObject(index).toString());
            case Binary, LargeBinary, BinaryView -> new Column(SqlType.BINARY, vector::getObject);
            case FixedSizeBinary ->
                new Column(SqlType.binary(((ArrowType.FixedSizeBinary) type).getByteWidth()), vector::getObject);
            case Date ->
                new Column(
                        SqlType.DATE,
                        index -> vector instanceof DateDayVector days
                                ? LocalDate.ofEpochDay(days.get(index))
                                : ((LocalDateTime) vector.getObject(index)).toLocalDate());
            case Time -> times(vector, (ArrowType.Time) type);
            case Timestamp -> timestamps((TimeStampVector) vector, (ArrowType.Timestamp) type);
            case List, LargeList, FixedSizeList -> lists(vector);
            case Map -> maps(vector);
            case Struct -> structs(vector);
            default -> throw unsupported(vector);
        };
    }

    private static FirnException unsupported(FieldVector vector) {
        return ErrorCode.UNSUPPORTED.error("The Arrow type " + vector.getField().getType() + ", which "
                + vector.getName() + " has, is not supported");
    }

    private static Column integers(BaseIntVector vector, ArrowType.Int type) {
        if (type.getIsSigned()) {
            return new Column(SqlType.BIGINT, vector::getValueAsLong);
        }
        return type.getBitWidth() < 64
                ? new Column(SqlType.BIGINT, index -> vector.getValueAsLong(index) & ((1L << type.getBitWidth()) - 1))
                : new Column(
                        SqlType.decimal(20, 0),
                        index -> new BigDecimal(Long.toUnsignedString(vector.getValueAsLong(index))));
    }

    private static Column decimals(FieldVector vector, ArrowType.Decimal type) {
        if (type.getPrecision() > SqlType.MAX_PRECISION
                || type.getScale() < 0
                || type.getScale() > type.getPrecision()) {
            throw unsupported(vector);
        }
        return new Column(SqlType.decimal(type.getPrecision(), type.getScale()), vector::getObject);
    }

    private static Column times(FieldVector vector, ArrowType.Time type) {
        return new Column(SqlType.TIME, index -> {
            // The vector of milliseconds alone gives a wall clock, and not its count.
            Object value = vector.getObject(index);
            return value instanceof LocalDateTime wall
                    ? wall.toLocalTime()
                    : LocalTime.ofInstant(instant(((Number) value).longValue(), type.getUnit()), ZoneOffset.UTC);
        });
    }

    private static Column timestamps(TimeStampVector vector, ArrowType.Timestamp type) {
        IntFunction<OffsetDateTime> utc =
                index -> instant(vector.get(index), type.getUnit()).atOffset(ZoneOffset.UTC);
        return type.getTimezone() == null || type.getTimezone().isEmpty()
                ? new Column(SqlType.TIMESTAMP_NTZ, index -> utc.apply(index).toLocalDateTime())
                : new Column(SqlType.TIMESTAMP_LTZ, utc::apply);
    }

    private static Instant instant(long count, TimeUnit unit) {
        return switch (unit) {
            case SECOND -> Instant.ofEpochSecond(count);
            case MILLISECOND -> Instant.ofEpochMilli(count);
            case MICROSECOND -> Instant.EPOCH.plus(count, ChronoUnit.MICROS);
            case NANOSECOND -> Instant.EPOCH.plus(Math.floorDiv(count, 1000), ChronoUnit.MICROS);
        };
    }

    /** Returns the indexes, in its child vector, of the elements of one list or map. */
    private static IntStream elements(FieldVector vector, int index) {
        if (vector instanceof LargeListVector large) {
            return IntStream.range(
                    Math.toIntExact(large.getElementStartIndex(index)),
                    Math.toIntExact(large.getElementEndIndex(index)));
        }
        BaseListVector list = (BaseListVector) vector;
        return IntStream.range(list.getElementStartIndex(index), list.getElementEndIndex(index));
    }

    private Column lists(FieldVector vector) {
        Column element = column(vector.getChildrenFromFields().get(0));
        return new Column(
                SqlType.list(element.type()),
                index -> elements(vector, index).mapToObj(element::tree).toList());
    }

    private Column maps(FieldVector vector) {
        List<FieldVector> entry = vector.getChildrenFromFields().get(0).getChildrenFromFields();
        Column key = column(entry.get(0));
        Column value = column(entry.get(1));
        return new Column(SqlType.map(key.type(), value.type()), index -> {
            Map<String, Object> object = Json.newObject();
            elements(vector, index).forEach(i -> put(object, ValueText.of(key.tree(i)), value.tree(i), vector));
            return object;
        });
    }

    private Column structs(FieldVector vector) {
        List<Column> members =
                vector.getChildrenFromFields().stream().map(this::column).toList();
        List<Field> named = fields(vector.getChildrenFromFields(), members);
        return new Column(SqlType.struct(named), index -> {
            Map<String, Object> object = Json.newObject();
            for (int i = 0; i < named.size(); i++) {
                put(object, named.get(i).name(), members.get(i).tree(index), vector);
            }
            return object;
        });
    }

    private static void put(Map<String, Object> object, String key, Object value, FieldVector vector) {
        if (object.put(key, value) != null) {
            throw ErrorCode.MALFORMED_DATA.error(
                    "A value of the Arrow column " + vector.getName() + " has the key '" + key + "' twice");
        }
    }
}
