package dev.firn.dynamic.spi;

import dev.firn.api.Name;
import dev.firn.catalog.spi.Catalog;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.dynamic.RefreshReport;
import dev.firn.dynamic.TargetLag;
import dev.firn.dynamic.internal.definition.DynamicTableDefinition;
import dev.firn.dynamic.internal.refresh.RefreshListeners;
import dev.firn.dynamic.internal.schedule.RefreshJobs;
import dev.firn.statement.spi.LakehouseParts;
import dev.firn.statement.spi.Registry;
import dev.firn.statement.spi.StatementRunner;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** The refreshes of one open lakehouse, as its runtime drives and watches them. Thread-safe. */
public final class Refreshes {
    /** The name of the job that keeps target lags. */
    public static final String JOB = RefreshJobs.NAME;

    private final RefreshJobs jobs;
    private final RefreshListeners listeners;

    /**
     * What the metastore alone says of one dynamic table.
     *
     * @param suspended whether the table itself is, whatever those upstream are
     */
    public record Freshness(Optional<Instant> dataTimestamp, TargetLag targetLag, boolean suspended) {}

    public Refreshes(LakehouseParts engine) {
        this.jobs = engine.registry().shared(RefreshJobs.class);
        this.listeners = RefreshListeners.of(engine);
    }

    /** Returns the source of the {@link #JOB}, as the registry lists it. */
    public Registry.JobSource jobSource() {
        return jobs;
    }

    /** Refreshes some tables now or, if none is named, all that are not suspended. */
    public void refresh(List<Name> names, StatementRunner session) {
        jobs.refresh(names, session);
    }

    public void addListener(Consumer<RefreshReport> listener) {
        listeners.add(listener);
    }

    public void removeListener(Consumer<RefreshReport> listener) {
        listeners.remove(listener);
    }

    /** Reads every dynamic table by its full name, from one view of the metastore. It reads no table metadata. */
    public static Map<String, Freshness> freshness(Catalog catalog) {
        return catalog.autocommit(
                Kinds.ACCOUNTADMIN,
                transaction -> transaction.objects().list(DynamicTableDefinition.KIND).stream()
                        .collect(Collectors.toMap(
                                table -> table.name().toString(),
                                table -> new Freshness(
                                        table.definition().dataTimestamp(),
                                        table.definition().lag(),
                                        table.definition().isSuspended()))));
    }
}
