package dev.firn.it.bench.refresh;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.volume.spi.file.Folders;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Clones of a dataset's tables, for one run to change. The dataset is loaded into the lakehouse unless it is there.
 *
 * <p>A change is made once, and its {@link Version} noted. The clones can then be rolled to and fro, so that query after
 * query meets the very same commits.
 */
final class Sources implements AutoCloseable {
    private final Supplier<Lakehouse> opener;
    private final String schema = "run_" + UUID.randomUUID().toString().replace("-", "");
    private final Lakehouse lake;
    private final Session session;
    private final List<String> tables;
    private final Version loaded;
    private final Map<String, Long> current = new HashMap<>();

    /** The snapshots of some tables. */
    record Version(Map<String, Long> snapshots) {}

    Sources(Supplier<Lakehouse> opener, Dataset dataset, double scale) throws IOException, SQLException {
        this.opener = opener;
        this.lake = opener.get();
        this.session = lake.session();
        String original = dataset.name() + "_" + String.valueOf(scale).replace('.', '_');
        if (session.query("SHOW SCHEMAS LIKE '" + original + "'").toList().isEmpty()) {
            session.execute("CREATE OR REPLACE SCHEMA loading");
            load(dataset, scale);
            session.execute("ALTER SCHEMA loading RENAME TO " + original);
        }
        session.execute("CREATE SCHEMA " + schema + " CLONE " + original);
        this.tables = session.query("SHOW TABLES IN SCHEMA " + schema).toList().stream()
                .map(row -> String.valueOf(row.get("name")).toLowerCase(Locale.ROOT))
                .toList();
        this.loaded = note(tables);
    }

    private void load(Dataset dataset, double scale) throws IOException, SQLException {
        System.err.println("Loading " + dataset.name() + " at scale " + scale + " ...");
        dataset.load(session, Math.min(scale, 1));
        for (List<Dataset.Fact> channel : dataset.channels()) {
            long keys = lastKey(channel);
            for (int copy = 1; copy < scale; copy++) {
                for (Dataset.Fact fact : channel) {
                    session.execute(fact.copy(fact.key() + " <= " + keys, fact.key() + " + " + copy * keys));
                }
            }
        }
    }

    Session session() {
        return session;
    }

    List<String> tables() {
        return tables;
    }

    Version loaded() {
        return loaded;
    }

    long number(String query) {
        return session.query(query).toList().get(0).getLong(0);
    }

    long lastKey(List<Dataset.Fact> channel) {
        return number("SELECT MAX(" + channel.get(0).key() + ") FROM "
                + channel.get(0).table());
    }

    /** Opens the lakehouse once more, with nothing in memory that another has put there. */
    Lakehouse reopen() {
        return opener.get();
    }

    /** Makes the clones those that bare names mean in a session. */
    void use(Session other) {
        other.execute("USE SCHEMA main." + schema);
    }

    /** Returns the version that these tables have now. It must be called after each change to them. */
    Version note(List<String> changed) {
        Map<String, Long> snapshots = new HashMap<>();
        changed.forEach(table -> snapshots.put(
                table, session.table(table).iceberg().currentSnapshot().snapshotId()));
        current.putAll(snapshots);
        return new Version(snapshots);
    }

    /** Gives some tables the snapshots of a version, earlier or later. */
    void moveTo(Version version, Predicate<String> wanted) {
        version.snapshots().forEach((table, snapshot) -> {
            if (wanted.test(table) && !snapshot.equals(current.put(table, snapshot))) {
                session.execute("ALTER TABLE " + table + " ROLLBACK TO AT(VERSION => " + snapshot + ")");
            }
        });
    }

    /** Gives each table a dynamic table that follows all its columns, so that DML does what it does for followers. */
    void follow(List<Dataset.Fact> facts) {
        facts.forEach(fact -> session.execute(
                "CREATE DYNAMIC TABLE IF NOT EXISTS %1$s_follower TARGET_LAG = DOWNSTREAM AS SELECT * FROM %1$s WHERE %2$s < 0"
                        .formatted(fact.table(), fact.key())));
    }

    /** Drops the clones, and deletes what was written to them, so that a lakehouse that is kept does not grow. */
    @Override
    public void close() {
        try (lake) {
            String location = session.table(tables.get(0)).iceberg().location();
            session.execute("DROP SCHEMA " + schema);
            if (!location.startsWith("s3:") && path(location).resolveSibling("").endsWith(schema)) {
                Folders.discard(path(location).resolveSibling(""));
            }
        }
    }

    static Path path(String location) {
        return Path.of(location.replaceFirst("^file:", ""));
    }
}
