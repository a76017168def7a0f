package dev.firn.dml.internal.table;

import dev.firn.api.ErrorCode;
import dev.firn.api.Field;
import dev.firn.api.Name;
import dev.firn.api.SqlType;
import dev.firn.api.spi.beans.ColumnNames;
import dev.firn.catalog.spi.schema.TableColumn;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Which types a column may change between. */
final class TypeChanges {
    private TypeChanges() {}

    /** Refuses a change that no data could make right. Exact numbers may still not fit. */
    static void check(TableColumn column, SqlType to, boolean renamesFields) {
        SqlType from = column.type();
        String change = "column " + Name.quote(column.name()) + " from " + from + " to " + to;
        (renamesFields ? renamingObstacle(from, to) : obstacle(from, to)).ifPresent(reason -> {
            throw ErrorCode.TYPE_MISMATCH.error("Cannot change " + change + ", as " + reason);
        });
    }

    private static Optional<String> obstacle(SqlType from, SqlType to) {
        if (from.isExact() && to.isExact()) {
            return from.scale() == to.scale() ? Optional.empty() : Optional.of("the scale of a number is fixed");
        } else if (from.kind() == SqlType.Kind.FLOAT32 && to.kind() == SqlType.Kind.DOUBLE) {
            return Optional.empty();
        } else if (from.kind() != to.kind()) {
            return Optional.of("that is another type");
        } else if (from.isStructured()) {
            return memberObstacle(from, to);
        }
        return to.precision() < from.precision() ? Optional.of("it can only be made longer") : Optional.empty();
    }

    /** Members are matched by name. Those without a match are dropped or added. */
    private static Optional<String> memberObstacle(SqlType from, SqlType to) {
        if (from.kind() == SqlType.Kind.MAP
                && !from.fields().get(0).equals(to.fields().get(0))) {
            return Optional.of("the type of a map's keys is fixed");
        }
        return from.fields().stream()
                .flatMap(old -> to.fields().stream()
                        .filter(member -> member.name().equals(old.name()))
                        .flatMap(member -> obstacle(old.type(), member.type()).stream()))
                .findFirst();
    }

    private static Optional<String> renamingObstacle(SqlType from, SqlType to) {
        return sameButForNames(from, to)
                ? Optional.empty()
                : Optional.of("RENAME FIELDS changes nothing but the names of members");
    }

    private static boolean sameButForNames(SqlType from, SqlType to) {
        if (!from.isStructured()) {
            return from.equals(to);
        }
        return from.kind() == to.kind()
                && from.fields().size() == to.fields().size()
                && IntStream.range(0, from.fields().size())
                        .allMatch(i -> sameButForNames(
                                from.fields().get(i).type(), to.fields().get(i).type()));
    }

    /** Tells whether an exact type holds a number of its own scale. */
    static boolean holds(SqlType type, BigDecimal number) {
        int bits = number.unscaledValue().bitLength();
        return switch (type.kind()) {
            case INT32 -> bits < Integer.SIZE;
            case INTEGER -> bits < Long.SIZE;
            default -> number.precision() <= type.precision();
        };
    }

    /** Returns a type as a table without the word ICEBERG has it, whose SQL cannot spell the 32-bit types. */
    static SqlType withoutNarrowTypes(SqlType type) {
        return switch (type.kind()) {
            case INT32 -> SqlType.BIGINT;
            case FLOAT32 -> SqlType.DOUBLE;
            default ->
                withMembers(
                        type,
                        type.fields().stream()
                                .map(member -> new Field(member.name(), withoutNarrowTypes(member.type())))
                                .toList());
        };
    }

    /**
     * Returns the type that a column gets when a spec asks for another. It may be one that {@link #check} refuses.
     *
     * @param inferred whether the type is only that of a Java property, which any type that takes its values satisfies
     * @param dropsMembers whether the members of a structured type that are not asked for are dropped
     */
    static SqlType merge(SqlType existing, SqlType wanted, boolean inferred, boolean dropsMembers) {
        if (!existing.isStructured() || existing.kind() != wanted.kind()) {
            return inferred && takes(existing, wanted) ? existing : wanted;
        } else if (dropsMembers && !inferred) {
            return wanted;
        }
        List<Field> unmatched = new ArrayList<>(wanted.fields());
        List<Field> members = new ArrayList<>();
        for (Field old : existing.fields()) {
            List<String> names = unmatched.stream().map(Field::name).toList();
            int index = names.indexOf(old.name());
            if (index < 0 && inferred) {
                index = ColumnNames.matches(old.name(), names).stream()
                        .findFirst()
                        .orElse(-1);
            }
            if (index >= 0) {
                members.add(new Field(
                        old.name(), merge(old.type(), unmatched.remove(index).type(), inferred, dropsMembers)));
            } else if (!dropsMembers) {
                members.add(old);
            }
        }
        members.addAll(unmatched);
        return withMembers(existing, members);
    }

    /** Tells whether a column is of the right sort for the values of a Java property, and not of a narrower primitive. */
    private static boolean takes(SqlType column, SqlType property) {
        return switch (property.kind()) {
                    case INT32 -> column.isNumeric();
                    case INTEGER -> column.isNumeric() && column.kind() != SqlType.Kind.INT32;
                    case DECIMAL ->
                        column.isNumeric() && (property.scale() > 0 || column.kind() == SqlType.Kind.DECIMAL);
                    case FLOAT32 -> column.isNumeric() && (!column.isExact() || column.scale() > 0);
                    case DOUBLE -> column.kind() == SqlType.Kind.DOUBLE || column.scale() > 0;
                    case VARCHAR ->
                        column.kind() == SqlType.Kind.VARCHAR || column.kind() == SqlType.Kind.UUID || column.isJson();
                    case UUID -> column.kind() == SqlType.Kind.UUID || column.kind() == SqlType.Kind.VARCHAR;
                    case TIMESTAMP_NTZ, TIMESTAMP_LTZ -> column.isTimestamp();
                    case VARIANT -> true;
                    default -> column.kind() == property.kind() || (column.isJson() && property.isJson());
                }
                || column.kind() == SqlType.Kind.VARIANT;
    }

    private static SqlType withMembers(SqlType type, List<Field> members) {
        return new SqlType(type.kind(), type.precision(), type.scale(), members);
    }
}
