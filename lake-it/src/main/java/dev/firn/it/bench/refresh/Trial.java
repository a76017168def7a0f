package dev.firn.it.bench.refresh;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.dynamic.RefreshAction;
import dev.firn.it.Environment;
import dev.firn.it.bench.harness.Report;
import dev.firn.volume.spi.file.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One query's recompute, first build and refreshes, and the check of what they leave. It has a lakehouse opened for it
 * alone, and empty caches, so it gains nothing from what the facts' DML or another query's refresh left in memory.
 */
final class Trial {
    private final Query query;
    private final QueryTables tables;
    private final Optional<Path> folder;

    /** The median time of a series of refreshes, the recompute that it is set against, and the costliest action among them. */
    record Refresh(double seconds, double recompute, RefreshAction action) {
        double timesAsFast() {
            return recompute / seconds;
        }
    }

    /** Times are in seconds. The refreshes are by the kind of change. */
    record Result(
            String query, long rows, double recompute, double build, long stateBytes, Map<String, Refresh> refreshes) {
        Refresh after(String kind) {
            return Objects.requireNonNull(refreshes.get(kind));
        }

        @Override
        public String toString() {
            StringBuilder line = new StringBuilder(String.format(
                    Locale.ROOT,
                    "%-25s %,10d rows  recompute %6.3f  build %6.3f  state %6.1f MB",
                    query,
                    rows,
                    recompute,
                    build,
                    stateBytes / 1e6));
            refreshes.forEach((kind, refresh) -> line.append(String.format(
                    Locale.ROOT,
                    " | %s %6.3f %6.1fx %-11s",
                    kind,
                    refresh.seconds(),
                    refresh.timesAsFast(),
                    refresh.action())));
            return line.toString().stripTrailing();
        }
    }

    private Trial(Query query, Session session, Optional<Path> folder) {
        this.query = query;
        this.folder = folder;
        this.tables = new QueryTables(
                session, query, folder.map(path -> createVolume(session, path)).orElse(""));
    }

    /** Runs a trial whose tables are in a local volume of their own, which is deleted afterwards. */
    static Result run(Sources sources, Query query, String mode, List<Changes.Series> changes) throws Exception {
        Path folder = Files.createTempDirectory(Environment.work(), "volume");
        try {
            return run(sources, query, mode, changes, Optional.of(folder));
        } finally {
            Folders.discard(folder);
        }
    }

    /** Without a folder, the tables are in the default volume, and the state is not measured. */
    static Result run(Sources sources, Query query, String mode, List<Changes.Series> changes, Optional<Path> folder)
            throws Exception {
        sources.moveTo(sources.loaded(), query::reads);
        StaticCaches.clear();
        try (Lakehouse lake = sources.reopen();
                Session session = lake.session()) {
            sources.use(session);
            // The engine starts, and the sources' manifests and footers are read, before anything is timed.
            sources.tables().stream()
                    .filter(query::reads)
                    .forEach(table -> session.execute("SELECT SUM($1) FROM " + table));
            Trial trial = new Trial(query, session, folder);
            try {
                return trial.measure(mode, changes);
            } finally {
                trial.tables.drop();
            }
        }
    }

    /** Returns the option that puts a table in the new volume. */
    private static String createVolume(Session session, Path path) {
        String name = path.getFileName().toString();
        session.execute("CREATE EXTERNAL VOLUME " + name
                + " STORAGE_LOCATIONS = ((NAME = 'local' STORAGE_PROVIDER = 'LOCAL' STORAGE_BASE_URL = '" + path.toUri()
                + "'))");
        return " EXTERNAL_VOLUME = '" + name + "'";
    }

    private Result measure(String mode, List<Changes.Series> changes) throws Exception {
        double recompute = Report.seconds(tables::recompute);
        long before = bytesInVolume();
        double build = Report.seconds(() -> tables.build(mode));
        long state = Math.max(0, bytesInVolume() - before - bytesOfRows());
        Map<String, Refresh> refreshes = new LinkedHashMap<>();
        boolean stale = false;
        for (Changes.Series series : changes) {
            double[] times = new double[series.rounds().size()];
            RefreshAction action = RefreshAction.NO_DATA;
            for (int round = 0; round < times.length; round++) {
                series.rounds().get(round).accept(query);
                times[round] = Report.seconds(tables::refresh);
                action = Collections.max(List.of(action, tables.lastAction()));
            }
            double against = series.deletes() ? checkedRecompute() : recompute;
            stale = !series.deletes();
            refreshes.put(series.kind(), new Refresh(Report.median(times), against, action));
        }
        if (stale) {
            checkedRecompute();
        }
        return new Result(query.name(), tables.rows(), recompute, build, state, refreshes);
    }

    private double checkedRecompute() throws Exception {
        double seconds = Report.seconds(tables::recompute);
        tables.check();
        return seconds;
    }

    private long bytesOfRows() {
        return tables.dynamicTables()
                .map(table -> table.iceberg().currentSnapshot())
                .filter(Objects::nonNull)
                .mapToLong(snapshot -> Long.parseLong(snapshot.summary().getOrDefault("total-files-size", "0")))
                .sum();
    }

    private long bytesInVolume() throws IOException {
        if (folder.isEmpty()) {
            return 0;
        }
        try (Stream<Path> files = Files.walk(folder.get())) {
            return files.filter(file -> file.toString().endsWith(".parquet"))
                    .mapToLong(file -> file.toFile().length())
                    .sum();
        }
    }
}
