package dev.firn.dynamic.internal.delta;

import dev.firn.api.spi.Lists;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * The change of adjoining inner joins, with one term for each input that changed. Its changed rows meet the rows that
 * stayed of the inputs before it. Of those after it, added rows meet the new rows, and removed rows the old. The textbook
 * rule is simpler, but pairs rows that never existed together.
 */
final class InnerJoinRule implements InnerJoins.Versions {
    private final InnerJoins joins;
    private final DeltaDerivation derivation;
    private final int changed;
    private final Delta change;
    private final Plan signed;

    /** The signs of the inputs whose old and new rows are joined together. */
    private final Map<Integer, Column> signs = new HashMap<>();

    private InnerJoinRule(InnerJoins joins, int changed, DeltaDerivation derivation) {
        this.joins = joins;
        this.derivation = derivation;
        this.changed = changed;
        this.change = derivation.settled(joins.inputs().get(changed));
        this.signed = change.signed();
    }

    static Delta delta(Plan.Join join, DeltaDerivation derivation) {
        InnerJoins joins = InnerJoins.of(join);
        List<Delta> terms = IntStream.range(0, joins.inputs().size())
                .filter(input -> !derivation.settled(joins.inputs().get(input)).isEmpty())
                .mapToObj(input -> new InnerJoinRule(joins, input, derivation).term(join.output()))
                .toList();
        return Delta.sum(terms, join.output());
    }

    private Delta term(List<Column> output) {
        return joins.from(changed, signed, this, derivation.lookup())
                .map(rows -> Delta.ofSigned(
                        Plans.select(rows, Lists.append(output, Delta.sign(signed))),
                        change.added().isPresent(),
                        change.removed().isPresent()))
                .orElse(Delta.NONE);
    }

    @Override
    public Plan of(int index) {
        Plan input = joins.inputs().get(index);
        if (index < changed || derivation.settled(input).isEmpty()) {
            return derivation.stayed(input);
        } else if (!change.isMixed()) {
            return change.added().isPresent() ? input : derivation.before(input);
        }
        Plan both = derivation.oldAndNew(input);
        signs.put(index, Delta.sign(both));
        return both;
    }

    @Override
    public boolean isLarge(int index) {
        return derivation.isWorthLookup(joins.inputs().get(index));
    }

    @Override
    public Expr condition(List<Expr> terms, List<Integer> joined) {
        List<Column> others =
                joined.stream().filter(signs::containsKey).map(signs::get).toList();
        boolean bringsSign = signs.containsKey(joined.get(joined.size() - 1));
        return bringsSign || terms.stream().anyMatch(Coexistence::needsGuard)
                ? Coexistence.condition(terms, Delta.sign(signed), others)
                : Exprs.and(terms);
    }
}
