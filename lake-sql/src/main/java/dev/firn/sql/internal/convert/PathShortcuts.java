package dev.firn.sql.internal.convert;

import static dev.firn.sql.spi.function.DuckDbTemplates.sql;

import dev.firn.api.SqlType;
import dev.firn.sql.spi.function.JsonExtraction;
import dev.firn.sql.spi.json.Json;
import dev.firn.sql.spi.json.JsonPath;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Operation;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Follows constant paths into documents with DuckDB's own JSON functions, where they give the kernel's answer. */
public final class PathShortcuts {
    /** The template that tests for a document which must not pass through DuckDB's JSON functions. */
    public static final String MARKED = "contains(#1, chr(" + (int) Json.MARK + "))";

    private PathShortcuts() {}

    /** The shortcut of a {@link JsonExtraction}. */
    public static Expr value(Expr.Call extraction) {
        return extract(extraction, "CAST(json_extract(#1, #2) AS VARCHAR)", slow -> slow);
    }

    /** The shortcut of a cast to text, which reads the document once for the path and the cast together. */
    static Expr text(Expr.Call cast, Operation kernel) {
        return extract(
                cast.arguments().get(0),
                "json_extract_string(#1, #2)",
                slow -> new Expr.Call(kernel, List.of(slow), cast.type(), cast.position()));
    }

    private static Expr extract(Expr value, String rendering, UnaryOperator<Expr> finish) {
        JsonExtraction whole = JsonExtraction.of(value);
        return Exprs.let(whole.document(), document -> {
            Expr slow = finish.apply(
                    value instanceof Expr.Call call && !whole.path().steps().isEmpty()
                            ? new Expr.Call(
                                    call.operation().withoutShortcut(),
                                    List.of(document, Exprs.of(whole.path().encoded())),
                                    SqlType.VARIANT,
                                    call.position())
                            : document);
            return duckDbPath(whole.path())
                    .map(path -> Exprs.when(
                            sql(SqlType.BOOLEAN, MARKED, document),
                            slow,
                            sql(slow.type(), rendering, document, Exprs.of(path))))
                    .orElse(slow);
        });
    }

    /** Returns a path in DuckDB's syntax, unless DuckDB would misread one of its steps. */
    private static Optional<String> duckDbPath(JsonPath path) {
        StringBuilder text = new StringBuilder("$");
        for (Object step : path.steps()) {
            if (step instanceof String key && key.matches("[^\"\\\\*\\p{Cntrl}]+")) {
                text.append(".\"").append(key).append('"');
            } else if (step instanceof BigDecimal index && index.signum() >= 0 && index.precision() < 10) {
                text.append('[').append(index.intValue()).append(']');
            } else {
                return Optional.empty();
            }
        }
        return Optional.of(text.toString());
    }
}
