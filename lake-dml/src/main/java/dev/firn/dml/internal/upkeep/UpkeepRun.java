package dev.firn.dml.internal.upkeep;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Name;
import dev.firn.catalog.spi.Catalog;
import dev.firn.catalog.spi.Transaction;
import dev.firn.catalog.spi.job.Lease;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.object.Privilege;
import dev.firn.catalog.spi.session.TemporaryObjects;
import dev.firn.catalog.spi.staging.WriterTurn;
import dev.firn.catalog.spi.table.IcebergTables;
import dev.firn.catalog.spi.table.KeptTable;
import dev.firn.dml.Upkeep.Step;
import dev.firn.dml.UpkeepResult;
import dev.firn.engine.spi.Warehouses;
import dev.firn.engine.spi.warehouse.ClusterDriver;
import dev.firn.engine.spi.warehouse.Workspace;
import dev.firn.sql.spi.syntax.ObjectName;
import dev.firn.statement.spi.StatementContext;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One pass of upkeep. Each step has transactions of its own; the statement's transaction only resolves the names. */
public final class UpkeepRun {
    private final StatementContext context;
    private final UpkeepRequest request;
    private final Lease lease;

    public UpkeepRun(StatementContext context, UpkeepRequest request, Lease lease) {
        this.context = context;
        this.request = request;
        this.lease = lease;
    }

    public List<UpkeepResult> run() {
        boolean whole = request.tables().isEmpty();
        List<CatalogObject<?>> tables = context.transaction().statement(() -> whole ? everyTable() : namedTables());
        Set<String> parts = tables.stream()
                .filter(CatalogObject::isPart)
                .map(part -> part.name().toString())
                .collect(Collectors.toSet());
        List<StepCounts> allCounts = new ArrayList<>();
        if (whole && request.steps().contains(Step.DROP_ABANDONED)) {
            allCounts.addAll(dropAbandoned());
        }
        tables.forEach(table -> allCounts.addAll(new TableUpkeep(this, table).run()));
        if (request.steps().contains(Step.REMOVE_ORPHAN_FILES)) {
            allCounts.addAll(new OrphanFileRemoval(this).run(whole ? Optional.empty() : Optional.of(tables)));
        }
        return allCounts.stream()
                .filter(counts -> !counts.isBlank()
                        || !(whole || parts.contains(counts.result().target())))
                .map(StepCounts::result)
                .toList();
    }

    private List<CatalogObject<?>> everyTable() {
        context.rights().requireAccountAdmin();
        return context.transaction().tables().dropped().kept().stream()
                .filter(table -> table.keptUntil().isEmpty()
                        && table.volume().definition().allowWrites()
                        && !table.owner().isTemporary())
                .<CatalogObject<?>>map(KeptTable::owner)
                .sorted(Comparator.comparing(owner -> owner.name().toString()))
                .toList();
    }

    private List<CatalogObject<?>> namedTables() {
        return request.tables().stream()
                .<CatalogObject<?>>map(this::table)
                .distinct()
                .<CatalogObject<?>>flatMap(table -> Stream.<CatalogObject<?>>concat(
                        Stream.of(table), context.transaction().objects().partsUntilCommit(table).stream()))
                .toList();
    }

    private CatalogObject<?> table(ObjectName name) {
        return name.position().locate(() -> {
            IcebergTables tables = context.transaction().tables();
            CatalogObject<?> object = context.requireAny(Kinds.TABLE, name);
            context.rights().require(object, Privilege.OWNERSHIP);
            tables.checkWritable(tables.find(object)
                    .orElseThrow(() -> object.error(ErrorCode.WRONG_OBJECT_KIND, "has no files to keep up")));
            return object;
        });
    }

    private List<StepCounts> dropAbandoned() {
        TemporaryObjects temporaries = context.engine().temporaries();
        StepCounts overall = new StepCounts("The lakehouse", Step.DROP_ABANDONED);
        List<StepCounts> allCounts = new ArrayList<>(List.of(overall));
        overall.attempt(() -> {
            for (Name name : request.dryRun() ? temporaries.abandoned() : temporaries.sweep()) {
                StepCounts counts = new StepCounts(name.toString(), Step.DROP_ABANDONED);
                counts.count(1, 0, 0);
                allCounts.add(counts);
            }
        });
        overall.attempt(() -> allCounts.addAll(context.transaction().statement(this::dropScratchTables)));
        return allCounts;
    }

    private List<StepCounts> dropScratchTables() {
        List<StepCounts> allCounts = new ArrayList<>();
        for (ClusterDriver.AbandonedTables found : Warehouses.clusters()
                .removeAbandoned(catalog(), context.transaction().objects(), request.dryRun())) {
            StepCounts counts = new StepCounts("Scratch tables on " + found.volume(), Step.DROP_ABANDONED);
            found.obstacle()
                    .ifPresentOrElse(
                            problem -> counts.note(found.tables() + " wait: " + problem),
                            () -> counts.count(found.tables(), 0, found.bytes()));
            allCounts.add(counts);
        }
        return allCounts;
    }

    UpkeepRequest request() {
        return request;
    }

    Catalog catalog() {
        return context.engine().catalog();
    }

    Transaction begin() {
        checkActive();
        return catalog().begin(context.session().role());
    }

    Transaction begin(WriterTurn turn) {
        checkActive();
        return catalog().begin(context.session().role(), turn);
    }

    /** Commits work that is cheap to run again after a conflict. */
    void commit(Consumer<Transaction> work) {
        checkActive();
        catalog().autocommit(context.session().role(), transaction -> {
            work.accept(transaction);
            return true;
        });
    }

    Workspace openWorkspace() {
        checkActive();
        return context.engine().warehouse().open(context.workspace().cancellation());
    }

    /** Throws if the run was cancelled, or has lost its lease. */
    void checkActive() {
        context.workspace().cancellation().check();
        lease.renew();
    }

    /** Throws the first failure, with the others as suppressed. */
    public static void throwFailures(List<UpkeepResult> results) {
        List<FirnException> failures = results.stream()
                .flatMap(result -> result.failure().stream())
                .distinct()
                .toList();
        if (!failures.isEmpty()) {
            failures.stream().skip(1).forEach(failures.get(0)::addSuppressed);
            throw failures.get(0);
        }
    }
}
