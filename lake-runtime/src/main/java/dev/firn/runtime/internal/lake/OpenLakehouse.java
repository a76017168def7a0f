package dev.firn.runtime.internal.lake;

import dev.firn.JobResult;
import dev.firn.Lakehouse;
import dev.firn.api.ErrorCode;
import dev.firn.api.ScalarFunction;
import dev.firn.catalog.internal.Catalog;
import dev.firn.catalog.internal.job.Job;
import dev.firn.catalog.internal.metastore.Metastore;
import dev.firn.catalog.internal.metastore.SqliteMetastore;
import dev.firn.catalog.internal.served.ServedDatabases;
import dev.firn.catalog.internal.session.TemporaryObjects;
import dev.firn.catalog.internal.staging.Secrets;
import dev.firn.engine.internal.statement.Engine;
import dev.firn.engine.internal.statement.Failures;
import dev.firn.engine.internal.statement.Registry;
import dev.firn.engine.internal.warehouse.Warehouse;
import dev.firn.runtime.internal.session.OpenSession;
import dev.firn.runtime.internal.settings.Settings;
import dev.firn.volume.StorageLocation;
import dev.firn.volume.internal.Volumes;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Owns the parts of one lakehouse, and the sessions that use them. */
public final class OpenLakehouse implements Lakehouse {
    private final Engine engine;
    private final Deque<Runnable> closers;
    private final Set<OpenSession> sessions = ConcurrentHashMap.newKeySet();
    private boolean closed;

    private OpenLakehouse(Engine engine, Deque<Runnable> closers) {
        this.engine = engine;
        this.closers = closers;
    }

    public static OpenLakehouse open(String location, Settings settings, Instruments instruments) {
        return open(location, settings, instruments, List.of());
    }

    public static OpenLakehouse open(
            String location, Settings settings, Instruments instruments, List<ScalarFunction> functions) {
        Path folder = Locations.folder(location);
        Deque<Runnable> closers = new ArrayDeque<>();
        try {
            Metastore metastore = instruments.metastore().apply(SqliteMetastore.open(folder.resolve("metastore.db")));
            closers.push(metastore::close);
            Volumes volumes = new Volumes(Wiring.volumes(folder, settings), instruments.files());
            closers.push(volumes::close);
            Warehouse warehouse = Wiring.warehouse(folder, settings);
            closers.push(warehouse::close);
            Catalog catalog = Catalog.open(
                    metastore,
                    volumes,
                    instruments.clock(),
                    settings.secretKey()
                            .map(Secrets::withKey)
                            .orElseGet(() -> Secrets.withKeyFile(folder.resolve("secret.key"))),
                    settings.defaultVolume().orElseGet(() -> StorageLocation.local(folder.resolve("tables"))));
            return new OpenLakehouse(
                    new Engine(
                            catalog,
                            warehouse,
                            new Registry(Wiring.features(functions)),
                            new TemporaryObjects(catalog, folder.resolve("sessions"))),
                    closers);
        } catch (RuntimeException | LinkageError e) {
            runAll(closers);
            throw Failures.of(e);
        }
    }

    @Override
    public synchronized OpenSession session() {
        if (closed) {
            throw ErrorCode.INVALID_STATE.error("The lakehouse is closed");
        }
        OpenSession session = new OpenSession(engine, sessions::remove);
        sessions.add(session);
        return session;
    }

    @Override
    public List<JobResult> runDue() {
        List<JobResult> results = new ArrayList<>();
        try (OpenSession session = session()) {
            for (Registry.JobSource source : engine.registry().jobSources()) {
                source.jobs(session).forEach(job -> runIfDue(job).ifPresent(results::add));
            }
        }
        return results;
    }

    private Optional<JobResult> runIfDue(Job job) {
        try {
            return engine.catalog().jobs().runIfDue(job)
                    ? Optional.of(new JobResult(job.name(), Optional.empty()))
                    : Optional.empty();
        } catch (RuntimeException e) {
            return Optional.of(new JobResult(job.name(), Optional.of(Failures.of(e))));
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        List.copyOf(sessions).forEach(session -> closers.push(session::close));
        sessions.forEach(OpenSession::cancel);
        runAll(closers);
    }

    /** Returns the lakehouse as other engines see it. */
    public ServedDatabases served() {
        return new ServedDatabases(engine.catalog(), Wiring.derivedTables(), List.of());
    }

    /** Runs and removes every step, even after one fails. */
    private static void runAll(Deque<Runnable> steps) {
        RuntimeException first = null;
        while (!steps.isEmpty()) {
            try {
                steps.pop().run();
            } catch (RuntimeException e) {
                first = first == null ? e : first;
            }
        }
        if (first != null) {
            throw Failures.of(first);
        }
    }
}
