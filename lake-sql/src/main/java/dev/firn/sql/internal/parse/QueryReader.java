package dev.firn.sql.internal.parse;

import static dev.firn.sql.internal.parse.Tokens.position;

import dev.firn.api.ErrorCode;
import dev.firn.api.spi.Lists;
import dev.firn.sql.internal.grammar.SqlParser;
import dev.firn.sql.spi.syntax.Node;
import dev.firn.sql.spi.syntax.Query;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Turns the parse tree of a query into syntax. */
public final class QueryReader {
    private static final int MAX_GROUPING_SETS = 128;

    private final ExpressionReader expressions;
    private final TableReader tables;

    QueryReader(ExpressionReader expressions) {
        this.expressions = expressions;
        this.tables = new TableReader(expressions, this);
    }

    TableReader tables() {
        return tables;
    }

    public Query query(SqlParser.QueryContext query) {
        Query body = union(query.union());
        List<Node.Ordering> orderBy = query.all == null
                ? expressions.calls().orderings(query.orderings())
                : List.of(CallReader.ordering(Node.Star.all(position(query.all)), query.direction()));
        Optional<Node> limit = expressions.optional(query.limit);
        // TOP is written before the ORDER BY that it applies after.
        if (body instanceof Query.Ordered top
                && limit.isEmpty()
                && !Tokens.is(query.union().getStart(), "(")) {
            body = top.body();
            limit = top.limit();
        }
        if (!orderBy.isEmpty() || limit.isPresent() || query.offset != null) {
            body = new Query.Ordered(body, orderBy, limit, expressions.optional(query.offset));
        }
        List<Query.CommonTable> with = query.commonTable().stream()
                .map(table -> new Query.CommonTable(
                        TokenValues.identifier(table.identifier()),
                        TokenValues.identifiers(table.identifierList()),
                        query(table.query())))
                .toList();
        return with.isEmpty() ? body : new Query.With(with, body, position(query));
    }

    private Query union(SqlParser.UnionContext union) {
        List<SqlParser.IntersectionContext> terms = union.intersection();
        List<SqlParser.UnionOperatorContext> operators = union.unionOperator();
        List<Query> run = new ArrayList<>(List.of(intersection(terms.get(0))));
        for (int i = 0; i < operators.size(); i++) {
            SqlParser.UnionOperatorContext operator = operators.get(i);
            run.add(intersection(terms.get(i + 1)));
            if (i + 1 == operators.size() || !operators.get(i + 1).getText().equalsIgnoreCase(operator.getText())) {
                String name = Tokens.is(operator.operator, "UNION") ? "UNION" : "EXCEPT";
                run = new ArrayList<>(List.of(new Query.SetOperation(
                        name, operator.all != null, operator.byName != null, run, position(operator))));
            }
        }
        return run.get(0);
    }

    private Query intersection(SqlParser.IntersectionContext intersection) {
        List<Query> terms = intersection.queryTerm().stream().map(this::term).toList();
        return terms.size() == 1
                ? terms.get(0)
                : new Query.SetOperation("INTERSECT", false, false, terms, position(intersection));
    }

    private Query term(SqlParser.QueryTermContext term) {
        if (term.select() != null) {
            return select(term.select());
        }
        return term.values() != null ? values(term.values()) : query(term.query());
    }

    Query values(SqlParser.ValuesContext values) {
        return new Query.Values(
                values.row().stream().map(row -> expressions.list(row.exprs())).toList(), position(values));
    }

    private Query select(SqlParser.SelectContext select) {
        List<Query.Item> items = select.selectItem().stream()
                .map(item -> item.star() == null
                        ? item(item.aliased())
                        : new Query.Item(expressions.visit(item.star()), Optional.empty(), "*"))
                .toList();
        Query block = new Query.Select(
                select.distinct != null,
                items,
                tables.list(select.tables()),
                expressions.optional(select.where),
                new Query.GroupBy(select.all != null, groupingSets(select.grouping())),
                expressions.optional(select.having),
                expressions.optional(select.qualify),
                position(select));
        return select.top == null
                ? block
                : new Query.Ordered(block, List.of(), expressions.optional(select.top), Optional.empty());
    }

    Query.Item item(SqlParser.AliasedContext item) {
        return new Query.Item(
                expressions.visit(item.expr()),
                Optional.ofNullable(item.identifier()).map(TokenValues::identifier),
                Tokens.text(item.expr()));
    }

    private List<List<Node>> groupingSets(List<SqlParser.GroupingContext> elements) {
        List<List<Node>> sets = elements.isEmpty() ? List.of() : List.of(List.of());
        for (SqlParser.GroupingContext element : elements) {
            sets = product(sets, sets(element), element);
        }
        return sets;
    }

    private List<List<Node>> sets(SqlParser.GroupingContext element) {
        if (element.kind == null) {
            return List.of(
                    expressions.optional(element.expr()).map(QueryReader::keys).orElse(List.of()));
        } else if (Tokens.is(element.kind, "GROUPING")) {
            return element.grouping().stream()
                    .flatMap(inner -> sets(inner).stream())
                    .toList();
        }
        List<List<Node>> sets = List.of(List.of());
        for (Node item : expressions.list(element.exprs())) {
            List<List<Node>> extended = Tokens.is(element.kind, "CUBE") ? sets : sets.subList(0, 1);
            sets = Lists.concat(product(extended, List.of(keys(item)), element), sets);
        }
        return sets;
    }

    private static List<Node> keys(Node item) {
        return item instanceof Node.Tuple tuple ? tuple.items() : List.of(item);
    }

    private static List<List<Node>> product(
            List<List<Node>> left, List<List<Node>> right, SqlParser.GroupingContext element) {
        if (left.size() * right.size() > MAX_GROUPING_SETS) {
            throw ErrorCode.LIMIT_EXCEEDED
                    .error("GROUP BY has more than " + MAX_GROUPING_SETS + " grouping sets")
                    .at(position(element));
        }
        return left.stream()
                .flatMap(first -> right.stream().map(second -> Lists.concat(first, second)))
                .toList();
    }
}
