package dev.firn.sql.internal.bind.expression;

import dev.firn.api.ErrorCode;
import dev.firn.api.Name;
import dev.firn.api.spi.Suggestions;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.resolve.Scope;
import dev.firn.sql.spi.syntax.Identifier;
import dev.firn.sql.spi.syntax.Node;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Expands {@code *}, with its ILIKE, EXCLUDE, REPLACE and RENAME, into a list of values. */
public final class StarExpansion {
    /** A labelled value of a select list. */
    public record Item(String name, Expr value) {}

    private StarExpansion() {}

    static boolean isPlain(Node.Star star) {
        return star.table().isEmpty() && star.like().isEmpty() && star.exclude().isEmpty();
    }

    public static List<Item> expand(BindContext context, Node.Star star, Scope scope, ExpressionBinder expressions) {
        List<Item> items = scope.star(star.table()).stream()
                .map(entry -> new Item(entry.name(), entry.column().reference()))
                .collect(Collectors.toCollection(ArrayList::new));
        if (items.isEmpty() && star.table().isPresent()) {
            throw context.error(
                    ErrorCode.OBJECT_NOT_FOUND, "Table " + star.table().get() + " is not in FROM", star.position());
        }
        star.like()
                .map(StarExpansion::pattern)
                .ifPresent(like ->
                        items.removeIf(item -> !like.matcher(item.name()).matches()));
        star.exclude().forEach(column -> items.remove(indexOf(context, items, column)));
        star.replace()
                .forEach((column, value) ->
                        items.set(indexOf(context, items, column), new Item(column.name(), expressions.bind(value))));
        List<Item> renamed = new ArrayList<>(items);
        Set<Integer> done = new HashSet<>();
        star.rename().forEach((column, name) -> {
            int index = indexOf(context, items, column);
            if (!done.add(index)) {
                throw context.error(ErrorCode.INVALID_STATEMENT, "A column is renamed twice", column.position());
            }
            renamed.set(index, new Item(name, items.get(index).value()));
        });
        if (renamed.isEmpty()) {
            throw context.error(ErrorCode.INVALID_STATEMENT, "'*' stands for no column here", star.position());
        }
        return renamed;
    }

    private static Pattern pattern(String like) {
        String regex = like.codePoints()
                .mapToObj(c -> c == '%' ? ".*" : c == '_' ? "." : Pattern.quote(Character.toString(c)))
                .collect(Collectors.joining());
        return Pattern.compile(regex, Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE | Pattern.DOTALL);
    }

    private static int indexOf(BindContext context, List<Item> items, Identifier column) {
        List<String> names = items.stream().map(Item::name).toList();
        int index = names.indexOf(column.name());
        if (index < 0) {
            throw context.error(
                            ErrorCode.COLUMN_NOT_FOUND,
                            "Column " + Name.quote(column.name()) + " not found",
                            column.position())
                    .withRemedy(Suggestions.didYouMean(column.name(), names));
        } else if (index != names.lastIndexOf(column.name())) {
            throw context.error(
                    ErrorCode.AMBIGUOUS_NAME, "Ambiguous column name " + Name.quote(column.name()), column.position());
        }
        return index;
    }
}
