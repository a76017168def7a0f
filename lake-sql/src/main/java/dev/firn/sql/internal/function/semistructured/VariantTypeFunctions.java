package dev.firn.sql.internal.function.semistructured;

import static dev.firn.sql.spi.function.SqlFunction.scalar;

import dev.firn.api.SqlType;
import dev.firn.sql.spi.function.DuckDbTemplates;
import dev.firn.sql.spi.function.Invocation;
import dev.firn.sql.spi.function.SqlFunction;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.trino.TrinoTemplates;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Functions that test which type a VARIANT holds. The first character of canonical text shows it, except for the kind
 * of number.
 */
public final class VariantTypeFunctions {
    private static final String TYPE = "CASE WHEN starts_with(#1, '\"') THEN 'VARCHAR'"
            + " WHEN starts_with(#1, '{') THEN 'OBJECT' WHEN starts_with(#1, '[') THEN 'ARRAY'"
            + " WHEN #1 = 'null' THEN 'NULL_VALUE' WHEN #1 IN ('true', 'false') THEN 'BOOLEAN'"
            + " WHEN regexp_matches(#1, '[eNI]') THEN 'DOUBLE' WHEN contains(#1, '.') THEN 'DECIMAL'"
            + " WHEN #1 IS NOT NULL THEN 'INTEGER' END";

    private static final List<Held> HELD = List.of(
            new Held("BOOLEAN", "a boolean", SqlType.BOOLEAN, "BOOLEAN"),
            new Held("INTEGER", "an integer", SqlType.NUMBER, "INTEGER"),
            new Held("DOUBLE/REAL", "any number", SqlType.DOUBLE, "INTEGER", "DECIMAL", "DOUBLE"),
            new Held("VARCHAR/CHAR", "a string", SqlType.VARCHAR, "VARCHAR"),
            new Held("ARRAY", "an array", SqlType.ARRAY, "ARRAY"),
            new Held("OBJECT", "an object", SqlType.OBJECT, "OBJECT"));

    /** The types that a VARIANT never holds, because their values become strings in it. */
    private static final List<SqlType> NEVER_HELD = List.of(
            SqlType.DATE,
            SqlType.TIME,
            SqlType.TIMESTAMP_NTZ,
            SqlType.TIMESTAMP_LTZ,
            SqlType.TIMESTAMP_TZ,
            SqlType.BINARY);

    public static final List<SqlFunction> ALL = Stream.of(
                    Stream.of(
                            scalar(
                                    "TYPEOF(variant)",
                                    "One of NULL_VALUE, BOOLEAN, INTEGER, DECIMAL, DOUBLE, VARCHAR, ARRAY and OBJECT.",
                                    c -> typeOf(JsonOperands.variant(c, 0))),
                            scalar(
                                            "IS_NULL_VALUE(variant)",
                                            "Whether it is JSON null; NULL for NULL.",
                                            c -> c.sql(SqlType.BOOLEAN, "#1 = 'null'", JsonOperands.variant(c, 0)))
                                    .onTrino("#1 = 'null'"),
                            scalar(
                                            "STRIP_NULL_VALUE(variant)",
                                            "NULL for JSON null, and otherwise the value.",
                                            c -> c.sql(
                                                    SqlType.VARIANT, "nullif(#1, 'null')", JsonOperands.variant(c, 0)))
                                    .onTrino("IF(#1 <> 'null', #1)"),
                            scalar(
                                    "IS_DECIMAL(variant)",
                                    "Whether it is an exact number.",
                                    c -> holds(JsonOperands.variant(c, 0), "INTEGER", "DECIMAL")),
                            scalar(
                                    "AS_DECIMAL/AS_NUMBER(variant [, precision [, scale]])",
                                    "The value if it is an exact number, else NULL.",
                                    c -> as(c, decimal(c), "INTEGER", "DECIMAL"))),
                    HELD.stream().flatMap(Held::functions),
                    Stream.of(
                            scalar(
                                            neverHeld("IS_") + "/IS_DATE_VALUE(variant)",
                                            "False, as a VARIANT holds such a value as a string.",
                                            c -> c.sql(SqlType.BOOLEAN, "#1 = ''", JsonOperands.variant(c, 0)))
                                    .onTrino("#1 = ''"),
                            scalar(
                                    neverHeld("AS_") + "(variant)",
                                    "NULL, as a VARIANT holds such a value as a string. A cast reads it.",
                                    VariantTypeFunctions::asNeverHeld)))
            .flatMap(functions -> functions)
            .toList();

    /** A type with an IS_ and an AS_ function, and the answers of TYPEOF that count as it. */
    private record Held(String names, String meaning, SqlType type, List<String> answers) {
        Held(String names, String meaning, SqlType type, String... answers) {
            this(names, meaning, type, List.of(answers));
        }

        Stream<SqlFunction> functions() {
            String[] accepted = answers.toArray(String[]::new);
            return Stream.of(
                    scalar(
                            usage("IS_"),
                            "Whether it is " + meaning + ".",
                            c -> holds(JsonOperands.variant(c, 0), accepted)),
                    scalar(usage("AS_"), "The value if it is " + meaning + ", else NULL.", c -> as(c, type, accepted)));
        }

        private String usage(String prefix) {
            return prefix + names.replace("/", "/" + prefix) + "(variant)";
        }
    }

    private VariantTypeFunctions() {}

    private static Expr typeOf(Expr variant) {
        return TrinoTemplates.translated(
                DuckDbTemplates.sql(SqlType.VARCHAR, TYPE, variant),
                TYPE.replace("regexp_matches", "regexp_like").replace("contains(#1, '.')", "strpos(#1, '.') > 0"));
    }

    private static Expr holds(Expr variant, String... answers) {
        return new Expr.In(
                typeOf(variant), Stream.of(answers).<Expr>map(Exprs::of).toList());
    }

    private static Expr as(Invocation c, SqlType type, String... answers) {
        Expr held = Exprs.let(
                c.cast(c.value(0), SqlType.VARIANT),
                value -> Exprs.when(holds(value, answers), value, Exprs.nullOf(SqlType.VARIANT)));
        return c.cast(held, type);
    }

    private static SqlType decimal(Invocation c) {
        long precision = c.count() > 1 ? c.constant(1, SqlType.INT32, Long.class) : SqlType.MAX_PRECISION;
        long scale = c.count() > 2 ? c.constant(2, SqlType.INT32, Long.class) : 0;
        return SqlType.decimal((int) precision, (int) scale);
    }

    private static String neverHeld(String prefix) {
        return NEVER_HELD.stream().map(type -> prefix + type.kind()).collect(Collectors.joining("/"));
    }

    private static Expr asNeverHeld(Invocation c) {
        c.refuse(!JsonOperands.variant(c, 0).type().isJson(), "takes a VARIANT");
        return Exprs.nullOf(NEVER_HELD.stream()
                .filter(type -> c.name().equals("AS_" + type.kind()))
                .findFirst()
                .orElseThrow());
    }
}
