package dev.firn.engine.spi.scan;

import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Relation;
import java.util.List;

/**
 * The change of a source from which files were removed, or in which they were overwritten, so that their rows cannot be
 * read. All that is known of those rows is the fields that have one value for a whole file.
 *
 * @param ordinals those fields
 * @param files a row for each lost file, with its values of those fields
 * @param kept the rows of the earlier version that are in the other files
 * @param changes what makes the later version of {@code kept}
 */
public record LostFiles(List<Integer> ordinals, Plan files, Relation kept, VersionedSource.Changes changes) {}
