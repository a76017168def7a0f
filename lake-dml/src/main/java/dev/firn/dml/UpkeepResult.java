package dev.firn.dml;

import dev.firn.api.FirnException;
import java.util.Optional;

/**
 * What one step of {@link Upkeep} did to one table, or in a dry run would do.
 *
 * @param target the table's full name; the location of a folder whose table is gone
 * @param removed how many files, manifests, snapshots or tables went
 * @param added how many files or manifests took their place; an estimate in a dry run
 * @param bytes the size of the files or manifests that went
 * @param note why something was left as it is
 */
public record UpkeepResult(
        String target,
        Upkeep.Step step,
        long removed,
        long added,
        long bytes,
        Optional<String> note,
        Optional<FirnException> failure) {}
