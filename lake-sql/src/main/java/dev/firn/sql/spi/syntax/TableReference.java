package dev.firn.sql.spi.syntax;

import dev.firn.api.Position;
import java.util.List;
import java.util.Optional;

/** What stands in a FROM clause. */
public sealed interface TableReference {
    /** A table, view or common table. */
    record Named(ObjectName name, Optional<Travel> travel) implements TableReference {}

    /** {@code DYNAMIC_TABLE_REFRESH_BOUNDARY(name)}. */
    record Boundary(ObjectName name) implements TableReference {}
    /** {@code name CHANGES(INFORMATION => ...) start [END(...)]}. */
    record Changes(ObjectName name, boolean appendOnly, Travel start, Optional<Travel> end) implements TableReference {}

    /** A query in parentheses, or VALUES. */
    record Derived(Query query, boolean lateral) implements TableReference {}

    /** {@code TABLE(f(...))} or {@code LATERAL f(...)}. */
    record Function(ObjectName name, List<Node> arguments) implements TableReference {}

    /** {@code @stage/path (FILE_FORMAT => ..., PATTERN => ...)}. */
    record Staged(StageReference location, List<Option> options) implements TableReference {}

    /** {@code table [AS] alias [(columns)]}. */
    record Aliased(TableReference table, Identifier alias, List<Identifier> columns) implements TableReference {}

    /**
     * Any join but the comma.
     *
     * @param kind INNER, LEFT, RIGHT, FULL or ASOF
     * @param match the MATCH_CONDITION of an ASOF join
     */
    record Join(
            String kind,
            TableReference left,
            TableReference right,
            boolean natural,
            Optional<Node> on,
            List<Identifier> using,
            Optional<Node> match,
            Position position)
            implements TableReference {}

    /** {@code table SAMPLE (size [ROWS]) [SEED (n)]}. */
    record Sample(TableReference table, Node size, boolean rows, Optional<Node> seed) implements TableReference {}

    /**
     * {@code table PIVOT (aggregate FOR column IN (...) [DEFAULT ON NULL (fallback)])}.
     *
     * @param values the listed values; none for ANY or a subquery
     * @param anyOrder the ORDER BY after ANY
     */
    record Pivot(
            TableReference table,
            Query.Item aggregate,
            Identifier column,
            List<Query.Item> values,
            List<Node.Ordering> anyOrder,
            Optional<Query> subquery,
            Optional<Node> fallback)
            implements TableReference {}

    /** {@code table UNPIVOT (value FOR name IN (columns))}. */
    record Unpivot(
            TableReference table, boolean includeNulls, Identifier value, Identifier name, List<Query.Item> columns)
            implements TableReference {}
}
