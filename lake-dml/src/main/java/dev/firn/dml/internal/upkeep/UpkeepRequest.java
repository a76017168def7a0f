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
public record UpkeepRequest(List<ObjectName> tables, Set<Step> steps, boolean thorough, boolean dryRun) {
    public static final UpkeepRequest ROUTINE = new UpkeepRequest(List.of(), Set.of(Step.values()), false, false);

    public UpkeepRequest on(List<ObjectName> names) {
        return new UpkeepRequest(names, steps, thorough, dryRun);
    }

    public UpkeepRequest only(Set<Step> chosen) {
        return new UpkeepRequest(tables, chosen, true, dryRun);
    }

    public UpkeepRequest dry() {
        return new UpkeepRequest(tables, steps, thorough, true);
    }
}
