package dev.firn.sql.spi.syntax;

import dev.firn.api.Position;
import java.util.List;
import java.util.Optional;

/** A query as written. */
public sealed interface Query {
    Position position();

    /** One SELECT block. */
    record Select(
            boolean distinct,
            List<Item> items,
            List<TableReference> from,
            Optional<Node> where,
            GroupBy groupBy,
            Optional<Node> having,
            Optional<Node> qualify,
            Position position)
            implements Query {}

    /** An entry of the select list; its text labels it when it has no alias. */
    record Item(Node value, Optional<Identifier> alias, String text) {}

    /**
     * GROUP BY, with ROLLUP and CUBE spelled out.
     *
     * @param sets the grouping sets: none without the clause, and one for a plain list
     */
    record GroupBy(boolean all, List<List<Node>> sets) {
        public static final GroupBy NONE = new GroupBy(false, List.of());
    }

    /** {@code VALUES (...), (...)}. */
    record Values(List<List<Node>> rows, Position position) implements Query {}

    /** A run of one set operator, applied from left to right. */
    record SetOperation(String operator, boolean all, boolean byName, List<Query> operands, Position position)
            implements Query {}

    /** A query with ORDER BY, LIMIT or OFFSET. */
    record Ordered(Query body, List<Node.Ordering> orderBy, Optional<Node> limit, Optional<Node> offset)
            implements Query {
        @Override
        public Position position() {
            return body.position();
        }
    }

    /** {@code WITH ... body}. */
    record With(List<CommonTable> tables, Query body, Position position) implements Query {}

    /** One definition of a WITH clause. */
    record CommonTable(Identifier name, List<Identifier> columns, Query query) {}
}
