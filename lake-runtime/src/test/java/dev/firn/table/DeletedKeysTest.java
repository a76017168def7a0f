package dev.firn.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.api.FirnException;
import dev.firn.api.Row;
import dev.firn.dml.ManagedTable;
import dev.firn.dml.Upsert;
import dev.firn.testing.Lakes;
import dev.firn.testing.SteppedClock;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An ordered upsert does not bring back a key that a later change has deleted. */
class DeletedKeysTest {
    private static final Schema CHANGE = new Schema(
            Types.NestedField.optional(1, "id", Types.LongType.get()),
            Types.NestedField.optional(2, "lsn", Types.LongType.get()),
            Types.NestedField.optional(3, "gone", Types.BooleanType.get()));
    private static final Upsert LATEST = Upsert.byKey("id").orderedBy("lsn").deletedWhen("gone");
    private static final SteppedClock CLOCK = new SteppedClock();

    @TempDir
    static Path dir;

    private static Lakehouse lake;
    private static Session session;
    private static Session rival;

    @BeforeAll
    static void open() {
        lake = Lakehouse.builder().clock(CLOCK).open(dir.toString());
        session = lake.session();
        rival = lake.session();
    }

    @AfterAll
    static void close() {
        lake.close();
    }

    @BeforeEach
    void create() {
        session.execute("CREATE OR REPLACE TABLE t (id NUMBER(9), lsn INT)");
    }

    @Test
    void changesInAnyOrderAndAnyCallsLeaveTheLatestOfEachKey() {
        Random random = new Random(3);
        Map<Long, Record> latest = new HashMap<>();
        for (int call = 0; call < 12; call++) {
            List<Record> changes = new ArrayList<>();
            for (int i = 0; i < 8; i++) {
                long id = random.nextInt(12);
                changes.add(change(id, random.nextInt(10), random.nextBoolean()));
                latest.merge(id, changes.get(i), (old, next) -> (Long) next.get(1) >= (Long) old.get(1) ? next : old);
            }
            session.table("t").upsert(changes, LATEST);
            assertThat(rows("t"))
                    .containsExactlyInAnyOrderElementsOf(latest.values().stream()
                            .filter(change -> !(Boolean) change.get(2))
                            .map(change -> change.get(0) + "|" + change.get(1))
                            .toList());
        }
    }

    @Test
    void aDeleteOfAKeyThatIsNotThereYetCountsAndShowsNowhere() {
        assertThat(session.table("t").upsert(List.of(change(1L, 5, true), change(null, 5, true)), LATEST))
                .isZero();
        assertThat(session.table("t").upsert(List.of(change(1L, 4, false), change(null, 4, false)), LATEST))
                .isZero();
        assertThat(Lakes.rows(session, "SHOW TABLES LIKE '%DELETED%'")).isEmpty();
        assertThat(Lakes.rows(session, "SELECT GET_DDL('DATABASE', 'MAIN')").get(0))
                .doesNotContain("DELETED");
        assertThat(put(session, "t", 1, 6)).isOne();
    }

    @Test
    void rollbacksTakeDeletesBackAndBringThemBack() {
        put(session, "t", 9, 1);
        session.execute("ALTER TABLE t CREATE TAG 'before'");
        delete(session, 1, 5);
        session.executeScript("ALTER TABLE t CREATE TAG 'after'; ALTER TABLE t ROLLBACK AT(VERSION_TAG => 'before')");
        assertThat(put(session, "t", 1, 4)).isOne();

        session.execute("ALTER TABLE t ROLLBACK AT(VERSION_TAG => 'after')");
        assertThat(put(session, "t", 1, 4)).isZero();

        for (String clearing : List.of("TRUNCATE TABLE t", "INSERT OVERWRITE INTO t VALUES (8, 8)")) {
            session.execute(clearing);
            assertThat(put(session, "t", 1, 4)).isOne();
            session.execute("ALTER TABLE t ROLLBACK AT(VERSION_TAG => 'after')");
            assertThat(put(session, "t", 1, 4)).isZero();
        }
    }

    @Test
    void aCloneHasTheDeletesOfItsPoint() {
        delete(session, 1, 5);
        session.execute("ALTER TABLE t CREATE TAG 'one'");
        delete(session, 2, 5);
        session.executeScript("CREATE TABLE early CLONE t AT(VERSION_TAG => 'one'); CREATE SCHEMA twin CLONE public");
        session.execute("USE SCHEMA public");

        assertThat(List.of(put(session, "early", 1, 4), put(session, "early", 2, 4), put(session, "twin.t", 2, 4)))
                .containsExactly(0L, 1L, 0L);
    }

    @Test
    void aCloneFromBeforeTheFirstWriteHasNoDeletes() {
        CLOCK.advance(Duration.ofHours(1));
        delete(session, 1, 5);
        session.execute("CREATE TABLE blank CLONE t AT(OFFSET => -600)");
        assertThat(List.of(put(session, "blank", 2, 4), put(session, "blank", 1, 4)))
                .containsExactly(1L, 1L);
    }

    @Test
    void aTableThatIsRecoveredOrClonedAfterItsDropHasItsDeletes() {
        delete(session, 1, 5);
        CLOCK.advance(Duration.ofHours(1));
        session.executeScript("DROP TABLE t; CREATE SCHEMA past CLONE public AT(OFFSET => -600); USE SCHEMA public");
        for (int run = 0; run < 3; run++) {
            CLOCK.advance(Duration.ofDays(2));
            session.execute("ALTER ACCOUNT MAINTAIN");
        }
        session.execute("SELECT SYSTEM$RECOVER_TABLE('t', 'recovered')");
        assertThat(put(session, "past.t", 1, 4) + put(session, "recovered", 1, 4))
                .isZero();
    }

    @Test
    void upkeepOfOneTableTakesInItsDeletedKeys() {
        delete(session, 1, 5);
        assertThat(Lakes.rows(session, "ALTER TABLE t COMPACT")).hasSize(1);
        delete(session, 2, 5);
        assertThat(Lakes.rows(session, "ALTER TABLE t COMPACT").toString()).contains("T.DELETED_KEYS_1|COMPACT|2|1");
        assertThat(put(session, "t", 1, 4) + put(session, "t", 2, 4)).isZero();
    }

    @Test
    void deletesOutlastOtherNamesOtherTypesADropAndUpkeep() throws IOException {
        session.execute("CREATE TABLE kept (id NUMBER(9), lsn INT)");
        for (long id = 1; id <= 6; id++) {
            session.table("kept").upsert(List.of(change(id, 5, true)), LATEST);
        }
        session.executeScript("""
            ALTER TABLE kept RENAME TO renamed; ALTER TABLE renamed ALTER COLUMN id SET DATA TYPE NUMBER(20);
            DROP TABLE renamed; UNDROP TABLE renamed""");
        session.table("renamed").upsert(List.of(change(1L << 40, 5, true)), LATEST);
        age();
        assertThat(put(session, "renamed", 1, 4) + put(session, "renamed", 1L << 40, 4))
                .isZero();

        session.execute("DROP TABLE renamed");
        age();
        assertThat(Lakes.filesUnder(dir)).noneMatch(file -> file.toString().matches(".*/(kept|renamed)[./].*"));
    }

    @Test
    void anOlderChangeThatRacesWithADeleteLosesAndOneOfAnotherKeyDoesNot() {
        for (long id : List.of(1L, 2L)) {
            session.execute("BEGIN");
            put(session, "t", id, 4);
            delete(rival, id, 5);
            assertThatThrownBy(() -> session.execute("COMMIT")).isInstanceOf(FirnException.class);
        }
        session.execute("BEGIN");
        delete(session, 3, 5);
        put(rival, "t", 3, 4);
        assertThatThrownBy(() -> session.execute("COMMIT")).isInstanceOf(FirnException.class);

        session.execute("BEGIN");
        put(session, "t", 7, 4);
        delete(session, 6, 5);
        delete(rival, 8, 5);
        session.execute("COMMIT");
        assertThat(rows("t")).containsExactlyInAnyOrder("3|4", "7|4");
    }

    @Test
    void keysOfAnyTypeAreRemembered() {
        session.execute("""
            CREATE TABLE typed (a UUID, b FLOAT, c VARCHAR(3), d BINARY, e VARIANT, f BOOLEAN, g DATE, at TIMESTAMP_LTZ, gone BOOLEAN);""");
        session.execute("""
            INSERT INTO typed SELECT UUID_STRING()::UUID, 'NaN'::FLOAT, 'é', 'ab'::BINARY, PARSE_JSON('[1]'), TRUE, '2026-01-01', '2026-01-02', TRUE""");
        ManagedTable table = session.table("typed");
        Row row = table.scan().toList().get(0);
        Record delete = GenericRecord.create(table.schema());
        for (int i = 0; i < row.values().size(); i++) {
            delete.set(i, row.get(i) instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : row.get(i));
        }
        Upsert how = Upsert.byKey("a", "b", "c", "d", "e", "f", "g").orderedBy("at");
        assertThat(table.upsert(List.of(delete), how.deletedWhen("gone"))).isOne();
        assertThat(table.upsert(List.of(delete.copy("at", OffsetDateTime.parse("2026-01-01T00:00Z"))), how))
                .isZero();
    }

    private static void age() {
        for (int run = 0; run < 4; run++) {
            CLOCK.advance(Duration.ofDays(9));
            session.execute("ALTER ACCOUNT MAINTAIN");
        }
    }

    private static long put(Session through, String table, long id, long lsn) {
        return through.table(table).upsert(List.of(change(id, lsn, false)), LATEST);
    }

    private static void delete(Session through, long id, long lsn) {
        through.table("t").upsert(List.of(change(id, lsn, true)), LATEST);
    }

    private static Record change(@Nullable Long id, long lsn, boolean gone) {
        return GenericRecord.create(CHANGE).copy("id", id, "lsn", lsn, "gone", gone);
    }

    private static List<String> rows(String table) {
        return Lakes.rows(session, "SELECT * FROM " + table);
    }
}
