package dev.firn.dml.internal.define;

import dev.firn.api.ErrorCode;
import dev.firn.api.Name;
import dev.firn.api.SqlType;
import dev.firn.catalog.spi.schema.TableColumn;
import java.math.BigDecimal;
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
}
