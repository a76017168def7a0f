package dev.firn.dynamic.internal.delta;

import dev.firn.api.SqlType;
import dev.firn.api.spi.Lists;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * How the rows of a plan changed: {@code new = old + added - removed}, as bags with the plan's own columns. The removed
 * rows are among the old ones and the added rows among the new, so no expression ever sees a row that never existed.
 */
public final class Delta {
    public static final Delta NONE = new Delta(Optional.empty(), Optional.empty());

    static final Expr ADDED = Exprs.of(1);
    static final Expr REMOVED = Exprs.of(-1);

    private final Optional<Plan> added;
    private final Optional<Plan> removed;

    /** Both sides in one plan, if that is how they are computed. */
    private final Optional<Plan> together;

    /** Takes each side, which is absent if it is known to have no rows. */
    public Delta(Optional<Plan> added, Optional<Plan> removed) {
        this.added = added;
        this.removed = removed;
        this.together = Optional.empty();
    }

    private Delta(Plan signed, boolean adds, boolean removes) {
        this.added = Optional.of(signed).filter(rows -> adds).map(rows -> side(rows, removes, ADDED));
        this.removed = Optional.of(signed).filter(rows -> removes).map(rows -> side(rows, adds, REMOVED));
        this.together = Optional.of(signed);
    }

    /** Takes rows as {@link #signed} gives them, and whether there may be any of each sign. */
    static Delta ofSigned(Plan signed, boolean adds, boolean removes) {
        return adds || removes ? new Delta(signed, adds, removes) : NONE;
    }

    private static Plan side(Plan signed, boolean mixed, Expr sign) {
        return unsigned(mixed ? Plans.filter(signed, Exprs.equal(sign(signed).reference(), sign)) : signed);
    }

    /** Returns the last column of signed rows. */
    public static Column sign(Plan signed) {
        List<Column> columns = signed.output();
        return columns.get(columns.size() - 1);
    }

    private static Plan unsigned(Plan signed) {
        List<Column> columns = signed.output();
        return Plans.select(signed, columns.subList(0, columns.size() - 1));
    }

    static Plan withSign(Plan rows, Expr sign) {
        return Plans.extend(rows, List.of(Assignment.of("SIGN", sign)));
    }

    public Optional<Plan> added() {
        return added;
    }

    public Optional<Plan> removed() {
        return removed;
    }

    public boolean isEmpty() {
        return added.isEmpty() && removed.isEmpty();
    }

    /** Tells whether there may be both added and removed rows. */
    public boolean isMixed() {
        return added.isPresent() && removed.isPresent();
    }

    /**
     * Returns every row that came or went, with one more column: 1 if it came, and -1 if it went. There must be some.
     * This reads what the sides have in common once.
     */
    public Plan signed() {
        return together.orElseGet(() -> {
            List<Plan> sides = Stream.concat(
                            added.map(rows -> withSign(rows, ADDED)).stream(),
                            removed.map(rows -> withSign(rows, REMOVED)).stream())
                    .toList();
            return Plans.unionAll(sides, sides.get(0).output());
        });
    }

    /** Returns every row that came or went; there must be some. */
    public Plan touched() {
        return isMixed() ? unsigned(signed()) : added.or(() -> removed).orElseThrow();
    }

    /** Applies an operator that treats each row on its own, to each side. */
    public Delta map(UnaryOperator<Plan> operator) {
        return new Delta(added.map(operator), removed.map(operator));
    }

    /** As {@link #map}, for a step that keeps its input's columns. It runs once for both sides. */
    public Delta mapTogether(UnaryOperator<Plan> filter) {
        return isMixed() ? ofSigned(filter.apply(signed()), true, true) : map(filter);
    }

    /** Applies a filter, a projection or an unnesting to both sides at once, in place of its own input. */
    Delta through(Plan operator) {
        if (!isMixed()) {
            return map(rows -> operator.with(input -> rows, expr -> expr));
        }
        Plan rows = signed();
        Column sign = sign(rows);
        return ofSigned(
                operator instanceof Plan.Project project
                        ? new Plan.Project(rows, Lists.append(project.assignments(), Assignment.keep(sign)))
                        : Plans.select(
                                operator.with(input -> rows, expr -> expr), Lists.append(operator.output(), sign)),
                true,
                true);
    }

    /** Adds up changes, whose columns match these by position. */
    public static Delta sum(List<Delta> terms, List<Column> output) {
        List<Delta> some = terms.stream().filter(term -> !term.isEmpty()).toList();
        boolean adds = some.stream().anyMatch(term -> term.added.isPresent());
        boolean removes = some.stream().anyMatch(term -> term.removed.isPresent());
        if (adds && removes) {
            List<Column> columns = Lists.append(output, Column.of("SIGN", SqlType.BIGINT));
            return ofSigned(Plans.unionAll(some.stream().map(Delta::signed).toList(), columns), true, true);
        }
        Optional<Plan> rows =
                Optional.of(Plans.unionAll(some.stream().map(Delta::touched).toList(), output));
        return new Delta(rows.filter(all -> adds), rows.filter(all -> removes));
    }
}
