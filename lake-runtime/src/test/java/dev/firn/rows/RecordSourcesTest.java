package dev.firn.rows;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.Session;
import dev.firn.api.ErrorCode;
import dev.firn.api.Row;
import dev.firn.api.Rows;
import dev.firn.api.TypedRows;
import dev.firn.dml.TypedTable;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Writes of records that can be read only once. They store all of them, or fail. */
class RecordSourcesTest extends RowsFixture {
    private static final String THREE = "SELECT SEQ8() AS id FROM TABLE(GENERATOR(ROWCOUNT => 3))";

    private record Id(long id) {}

    /** Runs work in a transaction whose first run is overtaken by a commit that leaves the row 7. */
    private void withOneConflict(Runnable work) {
        AtomicBoolean first = new AtomicBoolean(true);
        session.transaction(() -> {
            work.run();
            if (first.getAndSet(false)) {
                try (Session rival = lake.session()) {
                    rival.execute("CREATE OR REPLACE TABLE t AS SELECT 7::INT AS id");
                }
            }
        });
    }

    @Test
    void aTransactionThatRunsAgainDoesNotTakeASpentResultForAnEmptyOne() {
        TypedTable<Id> table = table("(id INT)", Id.class);
        List<Consumer<Rows>> writes = List.of(
                rows -> session.table("t").as(Row.class).overwrite(rows),
                rows -> table.overwrite(rows.as(Id.class)),
                rows -> table.append(rows.map(row -> new Id(row.getLong(0))).stream()::iterator),
                rows -> table.overwrite(rows.as(Id.class).toList()));

        for (Consumer<Rows> write : writes) {
            Rows source = session.query(THREE);
            refused(() -> withOneConflict(() -> write.accept(source)), ErrorCode.INVALID_STATE, "a second time");
            assertThat(rows("SELECT id FROM t")).containsExactly("7");
        }

        withOneConflict(() -> table.overwrite(session.query(THREE).as(Id.class)));
        assertThat(rows("SELECT id FROM t ORDER BY id")).containsExactly("0", "1", "2");
    }

    @Test
    void aFailedWriteClosesItsResultSoThatTheRestIsNotTakenForTheWhole() {
        TypedTable<Id> table = table("(id NUMBER(1))", Id.class);
        TypedRows<Id> source = session.query("SELECT IFF(id = 1, 10, id) AS id FROM (" + THREE + ") ORDER BY id DESC")
                .as(Id.class);

        refused(() -> table.append(source), ErrorCode.OUT_OF_RANGE, "record 1");
        refused(() -> table.append(source), ErrorCode.INVALID_STATE, "closed");

        assertThat(rows("SELECT id FROM t")).isEmpty();
    }

    @Test
    void aConflictInTheCodeThatSuppliesTheRecordsDoesNotRunTheWriteAgain() {
        TypedTable<Id> table = table("(id INT)", Id.class);
        Iterator<Id> source = LongStream.range(0, 10)
                .mapToObj(id -> {
                    if (id == 3) {
                        throw ErrorCode.CONFLICT.error("Another table has changed");
                    }
                    return new Id(id);
                })
                .iterator();

        refused(() -> table.append(() -> source), ErrorCode.INVALID_ARGUMENT, "Reading the records failed");

        assertThat(rows("SELECT id FROM t")).isEmpty();
    }
}
