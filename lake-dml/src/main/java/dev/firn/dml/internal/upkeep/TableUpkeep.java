package dev.firn.dml.internal.upkeep;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.catalog.spi.Transaction;
import dev.firn.catalog.spi.iceberg.TableChange;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.staging.WriterTurn;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.catalog.spi.upkeep.OrphanGracePeriod;
import dev.firn.dml.Upkeep.Step;
import dev.firn.dml.spi.table.StorageProperties;
import dev.firn.engine.spi.table.FileRewriter;
import dev.firn.engine.spi.warehouse.Workspace;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.FileScanTask;

/** The steps of upkeep that commit to one table. Each loads the table afresh, and starts again after a conflict. */
public final class TableUpkeep {
    private static final int ATTEMPTS = 5;

    /** How much is rewritten for one commit, and so at most lost to one conflict, unless a single group is larger. */
    private static final long BYTES_PER_COMMIT = 1L << 30;

    private final UpkeepRun run;
    private final UpkeepRequest request;
    private final CatalogObject<?> owner;
    private final WriterTurn turn;

    private interface Work {
        void on(IcebergTable table, Transaction transaction, StepCounts counts);
    }

    public TableUpkeep(UpkeepRun run, CatalogObject<?> owner) {
        this.run = run;
        this.request = run.request();
        this.owner = owner;
        this.turn = run.catalog().newTurn();
    }

    List<StepCounts> run() {
        List<StepCounts> allCounts = new ArrayList<>();
        step(Step.COMPACT, this::compact, allCounts);
        step(Step.RECLUSTER, this::recluster, allCounts);
        step(Step.REWRITE_MANIFESTS, this::rewriteManifests, allCounts);
        step(Step.EXPIRE_SNAPSHOTS, this::expire, allCounts);
        return allCounts;
    }

    /** As {@link #run}, but merges files by {@link SizeTiers}. Expiry comes first, so the snapshot that was just written stays. */
    public List<StepCounts> runInline(boolean expire) {
        List<StepCounts> allCounts = new ArrayList<>();
        if (expire) {
            step(Step.EXPIRE_SNAPSHOTS, this::expire, allCounts);
        }
        step(Step.COMPACT, this::mergeTiers, allCounts);
        step(Step.REWRITE_MANIFESTS, this::rewriteManifests, allCounts);
        return allCounts;
    }

    private void mergeTiers(IcebergTable table, Transaction transaction, StepCounts counts) {
        transaction.close();
        if (mayRewrite(table)) {
            rewrite(table, SizeTiers.groups(table.iceberg()), counts);
        }
    }

    private void step(Step step, Work work, List<StepCounts> allCounts) {
        if (request.steps().contains(step)) {
            StepCounts counts = new StepCounts(owner.name().toString(), step);
            try (turn) {
                counts.attempt(() -> retrying(work, counts));
            }
            allCounts.add(counts);
        }
    }

    private void retrying(Work work, StepCounts counts) {
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            turn.beforeRun(run::checkActive);
            try (Transaction transaction = run.begin(turn)) {
                transaction
                        .objects()
                        .byId(owner.id())
                        .flatMap(transaction.tables()::find)
                        .ifPresent(table -> work.on(table, transaction, counts));
                return;
            } catch (FirnException e) {
                if (e.code() != ErrorCode.CONFLICT) {
                    throw e;
                }
            }
        }
        counts.note("Other commits kept coming first, so the rest is left for the next run");
    }

    private void compact(IcebergTable table, Transaction transaction, StepCounts counts) {
        transaction.close();
        if (mayRewrite(table)) {
            rewrite(table, SmallFiles.groups(table.iceberg(), request.thorough()), counts);
        }
    }

    private void recluster(IcebergTable table, Transaction transaction, StepCounts counts) {
        if (request.thorough() && table.metadata().sortOrder().isUnsorted()) {
            counts.note("The table has no clustering key");
        } else if (mayRewrite(table)) {
            transaction.close();
            rewrite(table, OverlappingFiles.groups(table.iceberg(), request.thorough()), counts);
        }
    }

    private boolean mayRewrite(IcebergTable table) {
        return request.thorough() || StorageProperties.compacts(table.metadata());
    }

    private void rewrite(IcebergTable table, List<List<FileScanTask>> groups, StepCounts counts) {
        List<List<FileScanTask>> batch = new ArrayList<>();
        long bytes = 0;
        for (List<FileScanTask> group : groups) {
            if (request.dryRun()) {
                counts.count(
                        group.size(),
                        1 + SmallFiles.bytes(group) / SmallFiles.target(table.iceberg()),
                        SmallFiles.bytes(group));
                continue;
            }
            batch.add(group);
            bytes += SmallFiles.bytes(group);
            if (bytes >= BYTES_PER_COMMIT) {
                replace(table, batch, counts);
                batch.clear();
                bytes = 0;
            }
        }
        if (!batch.isEmpty()) {
            replace(table, batch, counts);
        }
    }

    private void replace(IcebergTable table, List<List<FileScanTask>> groups, StepCounts counts) {
        try (Transaction transaction = run.begin(turn)) {
            OrphanGracePeriod.of(transaction).start();
            List<FileRewriter.Rewrite> rewrites = new ArrayList<>();
            for (List<FileScanTask> group : groups) {
                try (Workspace workspace = run.openWorkspace()) {
                    rewrites.add(new FileRewriter(table, workspace).rewrite(group));
                }
            }
            transaction.tables().change(table, new ReplaceFiles(table.version(), rewrites));
            transaction.commit(run::checkActive);
            groups.forEach(group -> counts.count(group.size(), 0, SmallFiles.bytes(group)));
            rewrites.forEach(rewrite -> counts.count(0, rewrite.addedData().size(), 0));
        }
    }

    private void rewriteManifests(IcebergTable table, Transaction transaction, StepCounts counts) {
        ManifestMerge.of(table, request.thorough()).ifPresent(merge -> {
            commit(table, merge, transaction);
            counts.count(merge.removed(), merge.added(), merge.bytes());
        });
    }

    private void expire(IcebergTable table, Transaction transaction, StepCounts counts) {
        SnapshotExpiry expiry =
                SnapshotExpiry.of(table, transaction, run.catalog().clock().instant());
        if (!expiry.snapshots().isEmpty()) {
            transaction.tables().timelines().trim(table.owner(), expiry.horizon());
            transaction.tables().folders().retire(owner.id(), table.root());
            commit(table, expiry, transaction);
            counts.count(expiry.snapshots().size(), 0, 0);
        }
    }

    private void commit(IcebergTable table, TableChange change, Transaction transaction) {
        if (!request.dryRun()) {
            transaction.tables().change(table, change);
            transaction.commit(run::checkActive);
        }
    }
}
