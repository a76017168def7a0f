package dev.firn.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.dml.Upkeep;
import dev.firn.dml.Upkeep.Step;
import dev.firn.dml.Upsert;
import dev.firn.engine.spi.Warehouses;
import dev.firn.engine.spi.warehouse.Cancellation;
import dev.firn.engine.spi.warehouse.DuckDbLimits;
import dev.firn.engine.spi.warehouse.Warehouse;
import dev.firn.engine.spi.warehouse.Workspace;
import dev.firn.runtime.internal.lake.Instruments;
import dev.firn.runtime.internal.lake.OpenLakehouse;
import dev.firn.runtime.internal.settings.Settings;
import dev.firn.testing.Fault;
import dev.firn.testing.Fault.Timing;
import dev.firn.volume.spi.file.Folders;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.ReachableFileUtil;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Fails each call that a piece of work makes to storage or the metastore, in turn, and looks at what is left. */
class FaultSweepIT {
    private static final String TABLES = """
            CREATE TRANSIENT TABLE a (k INT, n INT) DATA_RETENTION_TIME_IN_DAYS = 0;
            CREATE TABLE b (k INT, n INT) ICEBERG_VERSION = 3;
            INSERT INTO a VALUES (1, 10), (2, 20), (3, 30), (4, 40), (5, 50), (6, 60);
            INSERT INTO b SELECT * FROM a;
            CREATE DYNAMIC TABLE d TARGET_LAG = DOWNSTREAM REFRESH_MODE = INCREMENTAL AS
              SELECT k, SUM(n) AS n FROM b GROUP BY k;
            UPDATE a SET n = 0 WHERE k = 6;
            UPDATE b SET n = 0 WHERE k = 6""";

    enum Work {
        INSERT("INSERT INTO a VALUES (7, 70)"),
        MERGE("""
                MERGE INTO a USING (SELECT column1 AS k FROM VALUES (1), (7)) s ON a.k = s.k
                WHEN MATCHED THEN UPDATE SET n = n + 1 WHEN NOT MATCHED THEN INSERT VALUES (s.k, 1)"""),
        TRANSACTION("BEGIN; INSERT INTO a VALUES (7, 70); DELETE FROM b WHERE k = 1; COMMIT"),
        REFRESH("ALTER DYNAMIC TABLE d REFRESH"),
        REDEFINITION("CREATE OR ALTER TABLE b (k INT, n INT, note STRING) ICEBERG_VERSION = 3"),
        COMPACTION("ALTER TABLE a COMPACT"),
        EXPIRY("ALTER TABLE a EXPIRE SNAPSHOTS"),
        REMOVAL("ALTER TABLE a REMOVE ORPHAN FILES");

        private final String script;

        Work(String script) {
            this.script = script;
        }
    }

    private final SetClock clock = new SetClock();

    private Path dir;
    private Warehouse engine;
    private Path folder;
    private Work work;
    private List<String> before;
    private List<String> after;
    private Set<Path> neededBefore = Set.of();
    private boolean changed = true;

    /** The engine keeps nothing between statements, and starting one for each of the many lakehouses would be slow. */
    @BeforeEach
    void startEngine(@TempDir Path temporary) {
        dir = temporary;
        engine = Warehouses.embedded(
                new DuckDbLimits(Optional.empty(), Optional.of(1), dir.resolve("scratch"), Optional.empty()));
    }

    @AfterEach
    void stopEngine() {
        engine.close();
    }

    @ParameterizedTest
    @EnumSource
    void afterAnyFailedCallTheStateIsWhollyOldOrWhollyNewAndUpkeepRemovesWhatWasLeft(Work swept) throws IOException {
        work = swept;
        folder = dir.resolve("lake");
        try (Lakehouse lake = open(Instruments.of(clock))) {
            Session session = lake.session();
            session.executeScript(TABLES);
            if (work == Work.REMOVAL) {
                session.executeScript(Work.EXPIRY.script + ";" + work.script);
                clock.set(clock.instant().plus(Duration.ofDays(1)));
            }
            before = state(session);
            neededBefore = needed(session);
        }
        copy(folder, dir.resolve("start"));

        try (Lakehouse lake = open(Instruments.of(clock))) {
            lake.session().executeScript(work.script);
            after = state(lake.session());
        }
        assertThat(after.equals(before)).isEqualTo(work == Work.REMOVAL);

        int effects = 0;
        for (int call = 1; ; call++) {
            Fault fault = trial(call, Timing.BEFORE);
            if (fault.failed().isEmpty()) {
                break;
            } else if (fault.hadEffect()) {
                effects++;
                trial(call, Timing.AFTER);
                trial(call, Timing.FATAL);
            }
        }
        assertThat(effects).as("writes and commits that were failed").isGreaterThanOrEqualTo(2);
    }

    /** The deleted keys are in a second table. If they landed without the rows, or the rows without them, the next upsert shows it. */
    @Test
    @EnabledIfEnvironmentVariable(named = "FIRN_IT_THOROUGH", matches = ".*")
    void anUpsertCommitsItsRowsAndItsDeletedKeysTogether() {
        folder = dir.resolve("lake");
        for (int call = 1; ; call++) {
            Fault fault = upsertTrial(call, Timing.BEFORE);
            if (fault.failed().isEmpty()) {
                break;
            } else if (fault.hadEffect()) {
                upsertTrial(call, Timing.AFTER);
                upsertTrial(call, Timing.FATAL);
            }
        }
    }

    private Fault upsertTrial(int call, Timing timing) {
        try (Lakehouse lake = open(Instruments.of(clock))) {
            Session session = lake.session();
            session.execute("CREATE OR REPLACE TABLE u AS SELECT 1::INT k, 1::INT n");
            Fault fault = new Fault(call, timing);
            Optional<FirnException> error = run(fault, failing -> upsert(failing, 5, true));
            upsert(session, 4, false);
            List<String> rows = session.query("SELECT * FROM u").toList().stream()
                    .map(Object::toString)
                    .toList();
            if (error.filter(e -> e.code() == ErrorCode.COMMIT_UNKNOWN).isPresent()) {
                assertThat(rows).isIn(List.of(), List.of("1|4"));
            } else {
                assertThat(rows)
                        .as("Call " + call + " fails " + timing + ", giving " + error)
                        .isEqualTo(error.isEmpty() ? List.of() : List.of("1|4"));
            }
            return fault;
        }
    }

    private static void upsert(Session session, long ordering, boolean gone) {
        Schema change = new Schema(
                Types.NestedField.optional(1, "k", Types.LongType.get()),
                Types.NestedField.optional(2, "n", Types.LongType.get()),
                Types.NestedField.optional(3, "gone", Types.BooleanType.get()));
        session.table("u")
                .upsert(
                        List.of(GenericRecord.create(change).copy("k", 1L, "n", ordering, "gone", gone)),
                        Upsert.byKey("k").orderedBy("n").deletedWhen("gone"));
    }

    private Fault trial(int call, Timing timing) throws IOException {
        if (changed) {
            Folders.discard(folder);
            copy(dir.resolve("start"), folder);
        }
        Fault fault = new Fault(call, timing);
        Optional<FirnException> error = run(fault, session -> session.executeScript(work.script));
        String trial = "Call " + call + " (" + fault.failed() + ") fails " + timing + ", giving " + error;

        boolean unknown = timing == Timing.FATAL
                && error.filter(e -> e.code() == ErrorCode.COMMIT_UNKNOWN).isPresent();
        if (error.isPresent() && !unknown) {
            checkIsClear(error.get(), fault, trial);
        }
        changed = fault.sawWrites();
        if (!changed) {
            assertThat(error).as(trial).isPresent();
            return fault;
        }
        try (Lakehouse lake = open(Instruments.of(clock))) {
            Session session = lake.session();
            Set<Path> needed = needed(session);
            checkUpkeepLeavesOnly(needed, session, trial);
            // Files never change, so the same files are the same rows.
            List<String> state = needed.equals(neededBefore) ? before : state(session);
            assertThat(state)
                    .as(trial)
                    .isIn(unknown ? List.of(before, after) : List.of(error.isEmpty() ? after : before));
            if (state.equals(before) && fault.failed().equals(Fault.COMMIT)) {
                session.executeScript(work.script);
                assertThat(state(session)).as(trial + ", and then a retry").isEqualTo(after);
            }
        }
        return fault;
    }

    private Optional<FirnException> run(Fault fault, Consumer<Session> action) {
        try (Lakehouse lake = open(fault.instruments(clock))) {
            Session session = lake.session();
            fault.arm(true);
            try {
                action.accept(session);
                return Optional.empty();
            } catch (FirnException e) {
                return Optional.of(e);
            } finally {
                fault.arm(false);
            }
        }
    }

    private static void checkIsClear(FirnException error, Fault fault, String trial) {
        assertThat(error.code()).as(trial).isIn(fault.codes());
        if (error.code() == ErrorCode.OUT_OF_RESOURCES) {
            assertThat(error).as(trial).hasMessageContainingAll("the disk is full", "Free some space");
        }
    }

    private void checkUpkeepLeavesOnly(Set<Path> needed, Session session, String trial) throws IOException {
        Upkeep removal = session.upkeep().steps(Step.REMOVE_ORPHAN_FILES);
        removal.run();
        clock.set(clock.instant().plus(Duration.ofDays(1)));
        removal.run();
        try (Stream<Path> left = Files.walk(folder.resolve("tables"))) {
            assertThat(left.filter(Files::isRegularFile)).as(trial).containsExactlyInAnyOrderElementsOf(needed);
        }
    }

    /** Goes by Iceberg's own account of each snapshot, and by none of upkeep's code. */
    private static Set<Path> needed(Session session) {
        List<String> files = new ArrayList<>();
        for (Table table : tables(session)) {
            files.addAll(ReachableFileUtil.metadataFileLocations(table, false));
            files.addAll(ReachableFileUtil.manifestListLocations(table));
            for (Snapshot snapshot : table.snapshots()) {
                snapshot.allManifests(table.io()).forEach(manifest -> files.add(manifest.path()));
                snapshot.dataManifests(table.io())
                        .forEach(manifest -> addAll(ManifestFiles.read(manifest, table.io(), table.specs()), files));
                snapshot.deleteManifests(table.io())
                        .forEach(manifest ->
                                addAll(ManifestFiles.readDeleteManifest(manifest, table.io(), table.specs()), files));
            }
        }
        return files.stream().map(file -> Path.of(URI.create(file))).collect(Collectors.toSet());
    }

    private static void addAll(ManifestReader<? extends ContentFile<?>> manifest, List<String> files) {
        try (manifest) {
            manifest.forEach(file -> files.add(file.location()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The rows, and the number of snapshots, which shows a commit that changes none or that was applied twice. */
    private static List<String> state(Session session) {
        List<String> state = new ArrayList<>();
        session.query(
                        "SELECT 'a', * FROM a UNION ALL SELECT 'b', k, n FROM b UNION ALL SELECT 'd', * FROM d ORDER BY 1, 2, 3")
                .toList()
                .forEach(row -> state.add(row.toString()));
        for (Table table : tables(session)) {
            state.add(StreamSupport.stream(table.snapshots().spliterator(), false)
                            .count() + " snapshots of " + table.schema());
        }
        return state;
    }

    private static Table[] tables(Session session) {
        return new Table[] {
            session.table("a").iceberg(),
            session.table("b").iceberg(),
            session.dynamicTable("d").iceberg()
        };
    }

    private Lakehouse open(Instruments instruments) {
        Warehouse shared = new Warehouse() {
            @Override
            public Workspace open(Cancellation cancellation) {
                return engine.open(cancellation);
            }

            @Override
            public void close() {}
        };
        return OpenLakehouse.open(
                folder.toString(), Settings.of(Map.of(), Map.of()), instruments.withWarehouse(own -> shared));
    }

    private static void copy(Path from, Path to) throws IOException {
        try (Stream<Path> paths = Files.walk(from)) {
            for (Path path : paths.toList()) {
                Files.copy(path, to.resolve(from.relativize(path)));
            }
        }
    }
}
