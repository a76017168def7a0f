package dev.firn.dml.internal.write;

import dev.firn.api.Field;
import dev.firn.api.spi.Lists;
import dev.firn.engine.spi.scan.ChangeFields;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.resolve.BoundFrom;
import dev.firn.sql.spi.resolve.Scope;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Keeps a stream's METADATA$ columns in reach of a MERGE whose USING subquery does not list them. */
final class StreamMetadataColumns {
    private StreamMetadataColumns() {}

    static BoundFrom exposed(BoundFrom source) {
        BoundFrom result = source;
        for (Field field : ChangeFields.ALL) {
            List<Scope.Entry> entries = result.scope().entries();
            Optional<Carried> found = entries.isEmpty()
                            || entries.stream().anyMatch(entry -> entry.name().equals(field.name()))
                    ? Optional.empty()
                    : carry(result.plan(), field);
            if (found.isPresent()) {
                Scope.Entry hidden = new Scope.Entry(
                        entries.get(0).table(), field.name(), found.get().column(), Scope.Reach.HIDDEN);
                result = new BoundFrom(found.get().plan(), result.scope().and(new Scope(List.of(hidden))));
            }
        }
        return result;
    }

    private record Carried(Plan plan, Column column) {}

    /** Brings a field up from the one scan that has it, through the operators that do not merge rows. */
    private static Optional<Carried> carry(Plan plan, Field field) {
        if (plan instanceof Plan.Scan scan) {
            return scan.output().stream()
                    .filter(column -> column.field().equals(field))
                    .findFirst()
                    .map(column -> new Carried(scan, column));
        } else if (plan instanceof Plan.Project project) {
            return carry(project.input(), field).map(below -> {
                Assignment kept = Assignment.of(field.name(), below.column().reference());
                return new Carried(
                        new Plan.Project(below.plan(), Lists.append(project.assignments(), kept)), kept.column());
            });
        } else if (plan instanceof Plan.Aggregate
                || plan instanceof Plan.SetOperation
                || plan instanceof Plan.Recursion) {
            return Optional.empty();
        }
        List<Carried> ways = new ArrayList<>();
        Plan widened = plan.with(
                input -> carry(input, field)
                        .map(below -> {
                            ways.add(below);
                            return below.plan();
                        })
                        .orElse(input),
                expr -> expr);
        return ways.size() == 1 && widened.output().contains(ways.get(0).column())
                ? Optional.of(new Carried(widened, ways.get(0).column()))
                : Optional.empty();
    }
}
