package dev.firn.statement.internal.catalog;

import dev.firn.api.Name;
import dev.firn.catalog.spi.Catalog;
import dev.firn.catalog.spi.Transaction;
import dev.firn.catalog.spi.external.CommitIntents;
import dev.firn.catalog.spi.external.ExternallyManagedTables;
import dev.firn.catalog.spi.external.LinkDiscovery;
import dev.firn.catalog.spi.external.LinkedDatabases;
import dev.firn.catalog.spi.external.TableRegistrations;
import dev.firn.catalog.spi.integration.CatalogIntegration;
import dev.firn.catalog.spi.job.Job;
import dev.firn.catalog.spi.job.Lease;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.sync.CatalogSync;
import dev.firn.statement.spi.StatementHandler;
import dev.firn.statement.spi.StatementRunner;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Work at an interval that keeps the lakehouse and an external catalog in step. */
record CatalogJob(String name, Duration interval, Runnable work) implements Job {
    /** By then the process that made an intent has finished it, unless it died. */
    private static final Duration UNSETTLED = Duration.ofMinutes(1);

    static List<Job> all(StatementRunner runner) {
        return runner.run(StatementHandler.Effect.READ, context -> {
            Catalog catalog = context.engine().catalog();
            Transaction transaction = context.transaction();
            List<Job> jobs = new ArrayList<>();
            if (CommitIntents.of(transaction).any()) {
                jobs.add(new CatalogJob("catalog/unsettled", UNSETTLED, () -> settle(catalog)));
            }
            for (CatalogObject<CatalogIntegration> integration :
                    context.objects().list(CatalogIntegration.KIND)) {
                if (integration.definition().enabled()) {
                    jobs.addAll(of(integration, catalog, transaction));
                }
            }
            return jobs;
        });
    }

    private static List<Job> of(
            CatalogObject<CatalogIntegration> integration, Catalog catalog, Transaction transaction) {
        Name name = integration.name();
        Duration interval = Duration.ofSeconds(integration.definition().refreshSeconds());
        List<Job> jobs = new ArrayList<>();
        for (LinkedDatabases.Linked linked : LinkedDatabases.of(transaction).all()) {
            if (linked.link().integration().equals(name)) {
                jobs.add(new CatalogJob(
                        "catalog/link/" + linked.database().name(),
                        Duration.ofSeconds(linked.link().syncSeconds()),
                        () -> LinkDiscovery.runAll(catalog, linked.database())));
            }
        }
        if (integration.definition().source().equals(CatalogIntegration.OBJECT_STORE)) {
            ExternallyManagedTables.of(transaction).users(name).stream()
                    .filter(table -> follows(table, transaction))
                    .forEach(table -> jobs.add(new CatalogJob(
                            "catalog/refresh/" + table.name(), interval, () -> refresh(table, catalog))));
        }
        if (!integration.definition().hasOnlyFiles()) {
            jobs.add(new CatalogJob(
                    "catalog/sync/" + name,
                    interval,
                    () -> CatalogSync.of(catalog).catchUp(name)));
        }
        return jobs;
    }

    private static boolean follows(CatalogObject<?> table, Transaction transaction) {
        return ExternallyManagedTables.of(transaction)
                .origin(table)
                .filter(origin -> origin.isFile() && origin.autoRefresh())
                .isPresent();
    }

    private static void refresh(CatalogObject<?> table, Catalog catalog) {
        catalog.autocommit(table.owner(), transaction -> {
            transaction
                    .objects()
                    .byId(table.id())
                    .filter(current -> follows(current, transaction))
                    .ifPresent(current -> TableRegistrations.of(transaction).refreshFile(current, Optional.empty()));
            return true;
        });
    }

    private static void settle(Catalog catalog) {
        try (Transaction transaction = catalog.begin(Kinds.SYSADMIN)) {
            CommitIntents.of(transaction)
                    .settleOlderThan(catalog.clock().instant().minus(UNSETTLED));
        }
    }

    @Override
    public Optional<Instant> nextDue(Optional<Instant> lastRun) {
        return Optional.of(lastRun.map(last -> last.plus(interval)).orElse(Instant.MIN));
    }

    @Override
    public void run(Lease lease) {
        work.run();
    }
}
