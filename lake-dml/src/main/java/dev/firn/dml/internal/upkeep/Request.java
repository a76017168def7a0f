package dev.firn.dml.internal.upkeep;

import dev.firn.dml.Upkeep.Step;
import dev.firn.sql.spi.syntax.ObjectName;
import java.util.List;
import java.util.Set;

/**
 * What upkeep is asked to do.
 *
 * @param tables none for the whole lakehouse
 * @param thorough whether the steps do all that they can, and not only what is worth its cost
 */
record Request(List<ObjectName> tables, Set<Step> steps, boolean thorough, boolean dryRun) {
    static final Request ROUTINE = new Request(List.of(), Set.of(Step.values()), false, false);

    Request on(List<ObjectName> names) {
        return new Request(names, steps, thorough, dryRun);
    }

    Request only(Set<Step> chosen) {
        return new Request(tables, chosen, true, dryRun);
    }

    Request dry() {
        return new Request(tables, steps, thorough, true);
    }
}
