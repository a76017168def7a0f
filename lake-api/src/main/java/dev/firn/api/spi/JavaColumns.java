package dev.firn.api.spi;

import dev.firn.api.ErrorCode;
import dev.firn.api.Field;
import dev.firn.api.FirnException;
import dev.firn.api.Name;
import dev.firn.api.SqlType;
import dev.firn.api.spi.beans.BeanClass;
import dev.firn.api.spi.beans.ColumnNames;
import dev.firn.api.spi.beans.JavaType;
import dev.firn.api.spi.beans.TextTypes;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Date;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/** The columns that hold the properties of a Java record or bean. */
public final class JavaColumns {
    private static final Map<Class<?>, SqlType> SCALARS = Map.ofEntries(
            Map.entry(Boolean.class, SqlType.BOOLEAN),
            Map.entry(Byte.class, SqlType.INT32),
            Map.entry(Short.class, SqlType.INT32),
            Map.entry(Integer.class, SqlType.INT32),
            Map.entry(Long.class, SqlType.BIGINT),
            Map.entry(BigInteger.class, SqlType.NUMBER),
            Map.entry(BigDecimal.class, SqlType.decimal(SqlType.MAX_PRECISION, 9)),
            Map.entry(Float.class, SqlType.FLOAT32),
            Map.entry(Double.class, SqlType.DOUBLE),
            Map.entry(String.class, SqlType.VARCHAR),
            Map.entry(byte[].class, SqlType.BINARY),
            Map.entry(UUID.class, SqlType.UUID),
            Map.entry(LocalDate.class, SqlType.DATE),
            Map.entry(java.sql.Date.class, SqlType.DATE),
            Map.entry(LocalTime.class, SqlType.TIME),
            Map.entry(LocalDateTime.class, SqlType.TIMESTAMP_NTZ),
            Map.entry(Instant.class, SqlType.TIMESTAMP_LTZ),
            Map.entry(OffsetDateTime.class, SqlType.TIMESTAMP_LTZ),
            Map.entry(ZonedDateTime.class, SqlType.TIMESTAMP_LTZ),
            Map.entry(Date.class, SqlType.TIMESTAMP_LTZ),
            Map.entry(java.sql.Timestamp.class, SqlType.TIMESTAMP_LTZ));

    /**
     * The column for one property.
     *
     * @param name as SQL stores it: {@code PLACED_AT} for {@code placedAt}
     * @param nullable false for a primitive
     */
    public record Column(String name, SqlType type, boolean nullable) {}

    private JavaColumns() {}

    /** Returns a column for each property of a record or bean, in the order of their declaration. */
    public static List<Column> of(Class<?> type) {
        List<Column> columns = new ArrayList<>();
        Set<String> names = new HashSet<>();
        for (BeanClass.Property property : require(type).properties()) {
            JavaType declared = JavaType.of(type).resolve(property.type());
            String name = ColumnNames.of(property.name());
            if (!names.add(name)) {
                throw ErrorCode.AMBIGUOUS_NAME.error(
                        "Two properties of " + type.getSimpleName() + " would both be column " + Name.quote(name));
            }
            try {
                columns.add(new Column(name, typeOf(declared), !declared.raw().isPrimitive()));
            } catch (FirnException e) {
                throw e.in(type.getSimpleName() + "." + property.name());
            }
        }
        return columns;
    }

    /** Returns the properties of a class, which must be a record or a bean. */
    public static BeanClass require(Class<?> type) {
        return BeanClass.of(type)
                .orElseThrow(() -> ErrorCode.TYPE_MISMATCH
                        .error(type.getTypeName() + " is not a record or bean with properties")
                        .withRemedy(
                                type.getModule().isOpen(type.getPackageName()) || type.getClassLoader() == null
                                        ? ""
                                        : "Its module must open " + type.getPackageName() + "."));
    }

    /**
     * Returns the type of a column for values of a Java type. Collections, maps, records and beans get structured types,
     * unless they hold an {@code Object} or their own type. Then they get ARRAY or OBJECT.
     */
    public static SqlType typeOf(JavaType type) {
        return typeOf(type, List.of());
    }

    /** Returns the type of a column for a class that SQL has a scalar type for. */
    public static Optional<SqlType> scalarType(Class<?> type) {
        return Optional.ofNullable(ByteBuffer.class.isAssignableFrom(type) ? SqlType.BINARY : SCALARS.get(type));
    }

    private static SqlType typeOf(JavaType type, List<JavaType> enclosing) {
        Optional<JavaType> value = type.optionalValue();
        Optional<SqlType> scalar = scalarType(type.boxed());
        if (value.isPresent()) {
            return typeOf(value.get(), enclosing);
        } else if (scalar.isPresent()) {
            return scalar.get();
        } else if (type.equals(JavaType.OBJECT)) {
            return SqlType.VARIANT;
        } else if (CharSequence.class.isAssignableFrom(type.raw())
                || TextTypes.parser(type.boxed()).isPresent()) {
            return SqlType.VARCHAR;
        } else if (type.isSequence()) {
            return structured(SqlType.list(typeOf(type.argument(0), enclosing)), SqlType.ARRAY);
        } else if (type.isMap()) {
            SqlType key = typeOf(type.argument(0), enclosing);
            SqlType stored = key.isExact() && key.scale() == 0 ? key : SqlType.VARCHAR;
            return structured(SqlType.map(stored, typeOf(type.argument(1), enclosing)), SqlType.OBJECT);
        }
        return struct(type, enclosing);
    }

    private static SqlType struct(JavaType type, List<JavaType> enclosing) {
        if (enclosing.stream().anyMatch(outer -> outer.raw() == type.raw())) {
            return SqlType.OBJECT;
        }
        List<JavaType> path = Lists.append(enclosing, type);
        List<Field> members = BeanClass.of(type.raw())
                .orElseThrow(() -> ErrorCode.TYPE_MISMATCH.error(
                        "No SQL type holds a " + type.raw().getTypeName()))
                .properties()
                .stream()
                .map(property -> new Field(property.name(), typeOf(type.resolve(property.type()), path)))
                .toList();
        return structured(SqlType.struct(members), SqlType.OBJECT);
    }

    /** A structured type cannot have a semi-structured member. */
    private static SqlType structured(SqlType type, SqlType otherwise) {
        return type.fields().stream().map(Field::type).anyMatch(member -> member.isJson() && !member.isStructured())
                ? otherwise
                : type;
    }
}
