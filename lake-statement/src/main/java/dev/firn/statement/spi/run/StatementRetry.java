package dev.firn.statement.spi.run;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.engine.spi.warehouse.Workspace;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.spi.Failures;
import dev.firn.statement.spi.StatementHandler.Effect;
import dev.firn.volume.spi.file.CacheRepair;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs a statement again that failed because its local files were cleared away or damaged, or the cache filled the disk. */
final class StatementRetry {
    private static final Set<ErrorCode> FINAL = Set.of(ErrorCode.CANCELLED, ErrorCode.COMMIT_UNKNOWN);

    private StatementRetry() {}

    /** Tells whether a failed run leaves nothing behind that a second would repeat. */
    static boolean isRepeatable(Statement statement, Effect effect) {
        return switch (effect) {
            case READ, WRITE, DEFINE ->
                !(statement instanceof Statement.CopyIntoLocation || statement instanceof Statement.Transfer);
            case ALONE -> statement instanceof Statement.Alter;
            default -> false;
        };
    }

    /** Runs a statement, and again after each repair. {@code latest} gives the workspace of its latest attempt. */
    static <T> T run(CacheRepair cache, Supplier<@Nullable Workspace> latest, Supplier<T> statement) {
        for (int repairs = 0; ; repairs++) {
            long generation = cache.generation();
            Workspace before = latest.get();
            try {
                return statement.get();
            } catch (RuntimeException e) {
                Workspace workspace = latest.get();
                // With no new workspace, it was the commit of the open transaction that failed, which cannot be
                // repeated.
                if (repairs == CacheRepair.MOST_REPAIRS
                        || workspace == null
                        || workspace.equals(before)
                        || FINAL.contains(Failures.of(e).code())
                        || !(cache.repair(repairs, generation, e) || !isIntact(workspace))) {
                    throw e;
                }
            }
        }
    }

    private static boolean isIntact(Workspace workspace) {
        try {
            workspace.requireIntact();
            return true;
        } catch (FirnException e) {
            return false;
        }
    }
}
