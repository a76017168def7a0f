package dev.firn.refresh;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.api.Field;
import dev.firn.api.FirnException;
import dev.firn.api.Row;
import dev.firn.dynamic.RefreshAction;
import dev.firn.dynamic.RefreshReport;
import dev.firn.dynamic.RefreshResult;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Runs a script in Firn, holds each table to SQLite's rows, and each refresh to being incremental. */
final class ScriptCheck {
    /** Where a script runs. A host that only has a lakehouse lets no time pass, and survives every kill. */
    interface Host {
        /** Returns a lakehouse that holds nothing at first. */
        Lakehouse lake();

        default void advance(Duration time) {}

        default void countAsLarge(long rows) {}

        /** Runs work up to the script's next kill, and tells whether it got that far. After it, {@link #lake} may give another. */
        default boolean kill(Runnable work) {
            work.run();
            return false;
        }
    }

    /**
     * The first thing that went wrong.
     *
     * @param kind is the same for failures that look like one fault
     * @param refreshes how many refreshes had ended before it
     */
    record Failure(String kind, String message, int refreshes) {}

    private final List<Step> script;
    private final Host host;
    private final String warehouse;
    private final List<String> tables = new ArrayList<>();
    private final List<RefreshReport> reports = new CopyOnWriteArrayList<>();
    private final Consumer<RefreshReport> listener = reports::add;
    private final List<String> excuses = new ArrayList<>();
    private final List<String> events = new ArrayList<>();
    private Session session;
    private int refreshes;

    ScriptCheck(List<Step> script, Host host, String warehouse) {
        this.script = script;
        this.host = host;
        this.warehouse = warehouse;
    }

    /** Returns the action of each refresh after a table's first, and KILLED for each that died. */
    List<String> events() {
        return events;
    }

    Optional<Failure> failure() throws SQLException {
        connect();
        try (Oracle oracle = new Oracle(script)) {
            for (Step step : script) {
                Optional<Failure> failure = attempt(step, oracle);
                if (failure.isPresent()) {
                    return failure;
                }
                refreshes += step.refreshes() ? 1 : 0;
            }
            return Optional.empty();
        } finally {
            host.lake().removeRefreshListener(listener);
            session.close();
        }
    }

    private void connect() {
        host.lake().removeRefreshListener(listener);
        host.lake().addRefreshListener(listener);
        session = host.lake().session();
    }

    private Optional<Failure> attempt(Step step, Oracle oracle) throws SQLException {
        host.advance(
                step.kind() == Step.Kind.WAIT ? Duration.ofDays(Long.parseLong(step.detail())) : Duration.ofSeconds(1));
        try {
            return run(step, oracle);
        } catch (FirnException e) {
            Throwable root = e;
            while (root.getCause() != null) {
                root = root.getCause();
            }
            List<String> frames = Stream.of(root, e)
                    .flatMap(thrown -> Stream.of(thrown.getStackTrace()))
                    .filter(frame -> frame.getClassName().matches("dev.firn.(?!api).*"))
                    .limit(8)
                    .map(frame -> frame.getFileName() + ":" + frame.getLineNumber())
                    .toList();
            return fail(e.code() + " at " + frames.get(0), step.firn() + "\n" + e + "\n" + root + "\n" + frames);
        }
    }

    private Optional<Failure> run(Step step, Oracle oracle) throws SQLException {
        switch (step.kind()) {
            case DEFINE -> {
                session.execute(step.firn().replaceFirst(" TARGET_LAG", " WAREHOUSE = " + warehouse + "$0"));
                oracle.define(step.detail(), step.sqlite());
                tables.add(step.detail());
            }
            case REFRESH -> {
                session.execute(step.firn());
                return compare(oracle, refreshes).or(this::unexplainedAction);
            }
            case KILL -> {
                kill(step);
                return compare(oracle, 0);
            }
            case RUN, WAIT -> {
                session.executeScript(step.firn());
                if (step.kind() == Step.Kind.RUN && !step.detail().isEmpty()) {
                    excuses.add(step.detail());
                }
            }
            case THRESHOLD -> host.countAsLarge(Long.parseLong(step.detail()));
        }
        return Optional.empty();
    }

    private void kill(Step step) {
        if (host.kill(() -> session.execute(step.firn()))) {
            events.add("KILLED");
        }
        session.close();
        connect();
        session.execute("USE SCHEMA s");
    }

    /** Each table must hold the rows of the present refresh, or of an earlier one that is not before the oldest. */
    private Optional<Failure> compare(Oracle oracle, int oldest) throws SQLException {
        for (String table : tables) {
            Bag found = new Bag();
            for (Row row : session.query("SELECT * FROM " + table).toList()) {
                found.add(row.fields().stream().map(Field::name).toList(), row::get, Dialect.FIRN);
            }
            Optional<String> difference = found.differenceFrom(oracle.rows(table, refreshes));
            for (int i = refreshes - 1; i >= oldest && difference.isPresent(); i--) {
                difference = found.differenceFrom(oracle.rows(table, i)).isEmpty() ? Optional.empty() : difference;
            }
            if (difference.isPresent()) {
                return fail(refreshes == 0 ? "Wrong first rows" : "Wrong rows", table + ": " + difference.get());
            }
        }
        return Optional.empty();
    }

    private Optional<Failure> unexplainedAction() {
        for (RefreshReport report : reports) {
            RefreshResult result = report.result().orElse(null);
            if (result == null) {
                continue;
            } else if (refreshes > 0) {
                events.add(result.action().name());
            }
            String reason = report.table().last().toLowerCase(Locale.ROOT) + ": "
                    + result.reason().orElse("");
            if (result.action() != RefreshAction.INCREMENTAL
                    && result.action() != RefreshAction.NO_DATA
                    && excuses.stream()
                            .noneMatch(excuse ->
                                    Pattern.compile(excuse).matcher(reason).find())) {
                return fail("Not incremental", result.action() + " of " + reason);
            }
        }
        reports.clear();
        excuses.clear();
        return Optional.empty();
    }

    private Optional<Failure> fail(String kind, String message) {
        return Optional.of(new Failure(kind, message, refreshes));
    }
}
