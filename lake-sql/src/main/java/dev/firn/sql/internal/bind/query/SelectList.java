package dev.firn.sql.internal.bind.query;

import dev.firn.api.ErrorCode;
import dev.firn.api.Name;
import dev.firn.api.Position;
import dev.firn.sql.internal.bind.expression.BindContext;
import dev.firn.sql.internal.bind.expression.ExpressionBinder;
import dev.firn.sql.internal.bind.expression.NameFrame;
import dev.firn.sql.internal.bind.expression.StarExpansion;
import dev.firn.sql.internal.bind.from.AliasExpansion;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Operation;
import dev.firn.sql.spi.syntax.Node;
import dev.firn.sql.spi.syntax.Query;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** The bound items of a SELECT, which later items and the other clauses reach by alias or by number. */
final class SelectList {
    private final BindContext context;
    private final List<String> names = new ArrayList<>();
    private final List<Expr> values = new ArrayList<>();
    private final List<Position> positions = new ArrayList<>();
    private final Map<String, List<Integer>> byName = new HashMap<>();
    private final ComputedAliases named = new ComputedAliases();

    SelectList(BindContext context, List<Query.Item> items, NameFrame frame) {
        this.context = context;
        ExpressionBinder expressions =
                context.in(frame.withAliases(name -> indexOf(name).map(this::lateral), false));
        for (Query.Item item : items) {
            Position position = item.value().position();
            if (item.value() instanceof Node.Star star) {
                StarExpansion.expand(context, star, frame.scope(), expressions)
                        .forEach(each -> add(each.name(), each.value(), position));
            } else {
                add(label(item), expressions.bind(item.value()), position);
            }
        }
    }

    private static String label(Query.Item item) {
        if (item.alias().isPresent()) {
            return item.alias().get().name();
        }
        return item.value() instanceof Node.ColumnName column
                ? column.name().last()
                : item.text().toUpperCase(Locale.ROOT);
    }

    private void add(String name, Expr value, Position position) {
        byName.computeIfAbsent(name, unused -> new ArrayList<>()).add(values.size());
        names.add(name);
        values.add(value);
        positions.add(position);
    }

    /** Returns what an item's label stands for. */
    Optional<Expr> alias(String name) {
        return indexOf(name).map(this::reuse);
    }

    private Optional<Integer> indexOf(String name) {
        List<Integer> indexes = byName.getOrDefault(name, List.of());
        if (indexes.stream().map(values::get).distinct().count() > 1) {
            throw ErrorCode.AMBIGUOUS_NAME.error("Ambiguous column name " + Name.quote(name));
        }
        return indexes.stream().findFirst();
    }

    /** Returns the item that a whole number in GROUP BY or ORDER BY stands for; nothing for any other key. */
    Optional<Expr> numbered(Node key) {
        if (!(key instanceof Node.Literal literal && literal.value() instanceof Long number)) {
            return Optional.empty();
        } else if (number < 1 || number > values.size()) {
            throw context.error(ErrorCode.INVALID_STATEMENT, "The select list has no item " + number, key.position());
        }
        return Optional.of(reuse(number.intValue() - 1));
    }

    /** Returns an item's value for another use. A random value is computed once, so that all uses agree. */
    private Expr reuse(int index) {
        return Exprs.determinism(values.get(index)) == Operation.Determinism.VOLATILE ? once(index) : values.get(index);
    }

    private Expr lateral(int index) {
        Expr value = values.get(index);
        return AliasExpansion.isLarge(value) || Exprs.hasSubquery(value) ? once(index) : reuse(index);
    }

    private Expr once(int index) {
        values.set(index, named.define(names.get(index), values.get(index)));
        return values.get(index);
    }

    ComputedAliases named() {
        return named;
    }

    List<Expr> values() {
        return values;
    }

    String name(int index) {
        return names.get(index);
    }

    Position position(int index) {
        return positions.get(index);
    }
}
