package dev.firn.sql.spi.function;

import dev.firn.sql.spi.json.JsonPath;
import dev.firn.sql.spi.plan.Expr;
import java.util.List;
import java.util.Objects;

/** An expression seen as a document and a constant path into it, such as {@code v:a.b[0]}. */
public record JsonExtraction(Expr document, JsonPath path) {
    /** The name of the operation that follows a constant, {@linkplain JsonPath#encoded encoded} path. */
    public static final String OPERATION = "PATH";

    /** Joins nested extractions into one path. Any other expression is a document with the empty path. */
    public static JsonExtraction of(Expr value) {
        if (value instanceof Expr.Call call
                && call.operation().name().equals(OPERATION)
                && call.operation().kernel().isPresent()
                && call.arguments().size() == 2
                && call.arguments().get(1) instanceof Expr.Constant steps) {
            JsonExtraction inner = of(call.arguments().get(0));
            JsonPath last = JsonPath.decode((String) Objects.requireNonNull(steps.value()));
            return new JsonExtraction(inner.document, inner.path.then(last));
        }
        return new JsonExtraction(value, new JsonPath(List.of()));
    }
}
