package dev.firn.runtime.internal.lake;

import dev.firn.JobResult;
import dev.firn.Lakehouse;
import dev.firn.Scheduler;
import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Name;
import dev.firn.api.ScalarFunction;
import dev.firn.catalog.spi.Catalog;
import dev.firn.catalog.spi.access.Actor;
import dev.firn.catalog.spi.access.Roles;
import dev.firn.catalog.spi.access.User;
import dev.firn.catalog.spi.open.CatalogOpener;
import dev.firn.catalog.spi.open.OpenMetastore;
import dev.firn.catalog.spi.served.ServedDatabases;
import dev.firn.catalog.spi.staging.Secrets;
import dev.firn.dynamic.RefreshReport;
import dev.firn.dynamic.spi.Refreshes;
import dev.firn.engine.spi.warehouse.Warehouse;
import dev.firn.external.spi.ExternalFeature;
import dev.firn.runtime.internal.jdbc.JdbcDataSource;
import dev.firn.runtime.internal.location.LakehouseLocation;
import dev.firn.runtime.internal.location.LocationParser;
import dev.firn.runtime.internal.schedule.Dispatcher;
import dev.firn.runtime.internal.schedule.SchedulerLoop;
import dev.firn.runtime.internal.session.OpenSession;
import dev.firn.runtime.internal.settings.LakehouseOpener;
import dev.firn.runtime.internal.settings.Setting;
import dev.firn.runtime.internal.settings.Settings;
import dev.firn.runtime.spi.HostedLakehouse;
import dev.firn.statement.spi.Failures;
import dev.firn.statement.spi.LakehouseParts;
import dev.firn.statement.spi.Registry;
import dev.firn.statement.spi.StatementHandler;
import dev.firn.volume.spi.OpenVolumes;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import javax.sql.DataSource;

/** Owns the parts of one lakehouse, and the sessions that use them. */
public final class OpenLakehouse implements HostedLakehouse {
    private final String location;
    private final LakehouseParts engine;
    private final CountedMetastore metastore;
    private final Deque<Runnable> closers;
    private final Set<OpenSession> sessions = ConcurrentHashMap.newKeySet();
    private final Set<Scheduler> schedulers = ConcurrentHashMap.newKeySet();
    private final Set<Dispatcher> dispatchers = ConcurrentHashMap.newKeySet();
    private volatile boolean closed;

    /** What {@link LakehouseOpener#load} finds by its name. */
    public static final class Opener implements LakehouseOpener {
        @Override
        public Lakehouse open(String location, Settings settings, Clock clock, List<ScalarFunction> functions) {
            return OpenLakehouse.open(location, settings, Instruments.of(clock), functions);
        }
    }

    private OpenLakehouse(String location, LakehouseParts engine, CountedMetastore metastore, Deque<Runnable> closers) {
        this.location = location;
        this.metastore = metastore;
        this.engine = engine;
        this.closers = closers;
    }

    public static OpenLakehouse open(String location, Settings settings, Instruments instruments) {
        return open(location, settings, instruments, List.of());
    }

    private static OpenLakehouse open(
            String location, Settings settings, Instruments instruments, List<ScalarFunction> functions) {
        LakehouseLocation home = LocationParser.home(location);
        Path folder = home.workFolder(settings);
        Deque<Runnable> closers = new ArrayDeque<>();
        try {
            OpenVolumes volumes = new OpenVolumes(Wiring.volumes(folder, settings), instruments.files());
            closers.push(volumes::close);
            OpenMetastore stored = home.openMetastore(volumes, settings);
            CountedMetastore metastore =
                    new CountedMetastore(instruments.metastore().apply(stored.store()));
            closers.push(metastore::close);
            Warehouse warehouse = instruments.warehouse().apply(Wiring.warehouse(folder, settings));
            closers.push(warehouse::close);

            Registry registry = Wiring.language(functions, instruments.features());
            Catalog catalog = CatalogOpener.open(
                    stored.through(metastore),
                    volumes,
                    instruments.clock(),
                    settings.get(Setting.SECRET_KEY).map(Secrets::withKey).orElseGet(home::secrets),
                    previous -> settings.get(Setting.DEFAULT_VOLUME)
                            .orElseGet(() -> home.defaultVolume(previous, settings)),
                    registry.kinds());
            closers.push(stored::noteProgress);
            closers.push(catalog::close);
            return new OpenLakehouse(
                    LocationParser.shown(location),
                    new LakehouseParts(catalog, warehouse, registry, home.temporaries(catalog)),
                    metastore,
                    closers);
        } catch (RuntimeException | LinkageError e) {
            runAll(closers);
            throw Failures.of(e);
        }
    }

    @Override
    public OpenSession session() {
        return session(Actor.opener());
    }

    @Override
    public OpenSession session(String user) {
        checkOpen();
        Actor actor = engine.catalog()
                .autocommit(
                        Roles.PUBLIC,
                        transaction ->
                                User.signIn(transaction.objects().require(User.KIND, Name.parse(user)), transaction));
        return session(actor);
    }

    @Override
    public Optional<Actor> authenticate(String token) {
        return engine.catalog()
                .autocommit(
                        Roles.PUBLIC,
                        transaction -> User.authenticate(
                                token, transaction, engine.catalog().clock().instant()));
    }

    @Override
    public Optional<Actor> authenticate(Name user, String token) {
        String hash = User.hash(token);
        boolean holds = engine.catalog()
                .autocommit(
                        Roles.PUBLIC,
                        transaction -> transaction.objects().find(User.KIND, user).stream()
                                .flatMap(found -> found.definition().tokens().stream())
                                .anyMatch(held -> held.hash().equals(hash)));
        return holds ? authenticate(token) : Optional.empty();
    }

    @Override
    public DataSource dataSource() {
        return new JdbcDataSource(this);
    }

    @Override
    public String location() {
        return location;
    }

    @Override
    public boolean isClosed() {
        return closed;
    }

    private OpenSession jobSession() {
        return session(Actor.SYSTEM);
    }

    @Override
    public synchronized OpenSession session(Actor actor) {
        checkOpen();
        OpenSession session = new OpenSession(engine, actor, sessions::remove);
        sessions.add(session);
        return session;
    }

    private synchronized void checkOpen() {
        if (closed) {
            throw ErrorCode.INVALID_STATE.error("The lakehouse is closed");
        }
    }

    @Override
    public List<JobResult> runDue() {
        return runDue(engine.registry().jobSources());
    }

    private List<JobResult> runDue(List<Registry.JobSource> sources) {
        Dispatcher dispatcher = new Dispatcher(engine.catalog(), sources, this::jobSession);
        dispatchers.add(dispatcher);
        try {
            return dispatcher.runDue();
        } finally {
            dispatchers.remove(dispatcher);
        }
    }

    @Override
    public List<JobResult> refresh(List<Name> names) {
        Refreshes refreshes = new Refreshes(engine);
        List<JobResult> results = new ArrayList<>(runDue(engine.registry().jobSources().stream()
                .takeWhile(source -> !source.equals(refreshes.jobSource()))
                .toList()));
        try (OpenSession session = jobSession()) {
            refreshes.refresh(names, session);
            results.add(new JobResult(Refreshes.JOB, Optional.empty()));
        } catch (FirnException e) {
            results.add(new JobResult(Refreshes.JOB, Optional.of(e)));
        }
        return results;
    }

    @Override
    public void addRefreshListener(Consumer<RefreshReport> listener) {
        new Refreshes(engine).addListener(listener);
    }

    @Override
    public void removeRefreshListener(Consumer<RefreshReport> listener) {
        new Refreshes(engine).removeListener(listener);
    }

    /** Returns what a scheduler runs its jobs by, for a caller that keeps the time itself. */
    public Dispatcher newDispatcher() {
        return new Dispatcher(engine.catalog(), engine.registry().jobSources(), this::jobSession);
    }

    @Override
    public Scheduler startScheduler() {
        return startScheduler(SchedulerLoop::log);
    }

    @Override
    public synchronized Scheduler startScheduler(Consumer<JobResult> listener) {
        checkOpen();
        SchedulerLoop scheduler = new SchedulerLoop(engine.catalog(), newDispatcher(), listener, schedulers::remove);
        schedulers.add(scheduler);
        scheduler.start();
        return scheduler;
    }

    /** Jobs end first, and outside the lock, as they open sessions and free their leases in the metastore. */
    @Override
    public void close() {
        synchronized (this) {
            closed = true;
        }
        schedulers.forEach(Scheduler::close);
        dispatchers.forEach(Dispatcher::close);
        closeParts();
    }

    private synchronized void closeParts() {
        List.copyOf(sessions).forEach(session -> closers.push(session::close));
        sessions.forEach(OpenSession::cancel);
        runAll(closers);
    }

    @Override
    public void notify(Actor sender, Name integration, String body) {
        try (OpenSession session = session(sender)) {
            session.run(StatementHandler.Effect.WRITE, context -> ExternalFeature.receive(integration, body, context));
        }
    }

    @Override
    public Catalog catalog() {
        return engine.catalog();
    }

    @Override
    public Map<String, LongAdder> commits() {
        return metastore.commits();
    }

    @Override
    public ServedDatabases served() {
        return new ServedDatabases(engine.catalog(), List.of());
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
