package dev.firn.sql.spi.syntax;

import dev.firn.api.Name;
import dev.firn.api.Position;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;

/**
 * {@code NAME = value}, or a clause that reads like one. Handlers read them through {@link Options}.
 *
 * <p>The clauses are named PARTITION BY, CLUSTER BY and IMMUTABLE WHERE (with expressions); LIKE, CLONE and BACKFILL
 * FROM (with a source); USING TEMPLATE (with one expression); and COPY GRANTS and IGNORE TABLES WITH INSUFFICIENT DATA
 * RETENTION (with the word TRUE).
 */
public record Option(String name, Value value, Position position) {
    /** What follows the equals sign. */
    public sealed interface Value {}

    /** A string. */
    public record Text(String text) implements Value {}

    /** A bare word or a name: TRUE, DOWNSTREAM, {@code db.schema.format}. */
    public record Word(Name name) implements Value {}

    /** A number. */
    public record Numeric(BigDecimal number) implements Value {}

    /** A stage and a path. */
    public record Stage(StageReference location) implements Value {}

    /** Options in parentheses. */
    public record Group(List<Option> options) implements Value {}

    /** Values in parentheses; possibly none. */
    public record Sequence(List<Value> values) implements Value {}

    /** Expressions in parentheses. */
    public record Expressions(List<Fragment<Node>> expressions) implements Value {}

    /** Another object, perhaps at a point in its history. */
    public record Source(ObjectName name, Optional<Travel> travel) implements Value {}
}
