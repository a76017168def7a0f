package dev.firn.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.Session;
import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.external.RegisteredFile;
import dev.firn.runtime.internal.lake.Instruments;
import dev.firn.runtime.internal.lake.OpenLakehouse;
import dev.firn.runtime.internal.settings.Settings;
import dev.firn.testing.Lakes;
import dev.firn.testing.SteppedClock;
import dev.firn.volume.spi.file.FileOperation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** External tables and pipes that find their files by polling, under a clock that the test moves. */
class FollowingFilesTest {
    private final SteppedClock clock = new SteppedClock();
    private final List<FirnException> failures = new ArrayList<>();
    private final AtomicInteger listings = new AtomicInteger();
    private volatile Consumer<FileOperation> onFile = operation -> {};
    private Path landing;
    private OpenLakehouse lake;
    private Session session;

    @BeforeEach
    void open(@TempDir Path folder) throws IOException {
        landing = Files.createDirectory(folder.resolve("landing"));
        lake = OpenLakehouse.open(
                folder.resolve("lake").toString(),
                Settings.of(Map.of(), Map.of()),
                Instruments.of(clock).withFiles(operation -> {
                    if (operation.kind() == FileOperation.Kind.LIST
                            && operation.location().contains("/landing/")) {
                        listings.incrementAndGet();
                    }
                    onFile.accept(operation);
                }));
        session = lake.session();
        session.execute("CREATE STAGE s URL = 'file://" + landing + "'");
    }

    @AfterEach
    void close() {
        lake.close();
    }

    @Test
    void aTableFindsNewChangedAndRemovedFilesAtItsNextPoll() throws IOException {
        write("1/a.json", 1);
        write("1/b.json", 2);
        table("");
        pass(0);
        write("1/a.json", 10);
        write("2/c.json", 3);
        Files.delete(landing.resolve("1/b.json"));
        pass(29);
        assertThat(session.externalTable("t").files())
                .extracting(RegisteredFile::name)
                .containsExactly("1/a.json", "1/b.json");
        pass(1);
        assertThat(rows("SELECT n FROM t ORDER BY n")).containsExactly("3", "10");

        session.execute("ALTER EXTERNAL TABLE t SET AUTO_REFRESH = FALSE");
        write("2/d.json", 4);
        pass(60);
        assertThat(rows("SELECT COUNT(*) FROM t")).containsExactly("2");
        session.execute("ALTER EXTERNAL TABLE t SET AUTO_REFRESH = TRUE");
        pass(0);
        assertThat(rows("SELECT COUNT(*) FROM t")).containsExactly("3");
        assertThat(failures).isEmpty();
    }

    @Test
    void anIntegrationMakesListingsRareForAsLongAsItIsEnabled() {
        session.execute("CREATE NOTIFICATION INTEGRATION hook NOTIFICATION_PROVIDER = WEBHOOK");
        table("INTEGRATION = 'hook' REFRESH_ON_CREATE = FALSE");
        pass(0);
        pass(899);
        assertThat(listings).hasValue(1);
        pass(1);
        assertThat(listings).hasValue(2);
        session.execute("ALTER NOTIFICATION INTEGRATION hook SET ENABLED = FALSE");
        pass(30);
        assertThat(listings).hasValue(3);
    }

    @Test
    void aFileWithoutAPartitionIsReportedOnceAndAFaultUntilItIsMended() throws IOException {
        table("POLL_INTERVAL_SECONDS = 5");
        write("notes/a.json", 1);
        pass(0);
        pass(5);
        assertThat(rows("SELECT operation_status FROM TABLE(EXTERNAL_TABLE_FILE_REGISTRATION_HISTORY('t'))"))
                .containsExactly("REGISTER_FAILED");
        assertThat(rows("SELECT SYSTEM$EXTERNAL_TABLE_PIPE_STATUS('t')").get(0)).contains("RUNNING", "notes/a.json");

        session.execute("DROP STAGE s");
        pass(5);
        assertThat(failures).hasSize(1);
        assertThat(rows("SELECT SYSTEM$EXTERNAL_TABLE_PIPE_STATUS('t')").get(0)).contains("STALLED", "does not exist");
        session.execute("CREATE STAGE s URL = 'file://" + landing + "'");
        write("1/a.json", 1);
        pass(10);
        assertThat(rows("SELECT n FROM t")).containsExactly("1");
        assertThat(rows("SELECT SYSTEM$EXTERNAL_TABLE_PIPE_STATUS('t')").get(0)).doesNotContain("fault");
    }

    @Test
    void aSinglePassRegistersFilesBeforeItRefreshesWhatReadsThem() throws IOException {
        table("");
        session.execute("CREATE DYNAMIC TABLE d TARGET_LAG = '1 hour' AS SELECT SUM(n) AS total FROM t");
        for (int n = 1; n <= 2; n++) {
            write("1/" + n + ".json", n);
            assertThat(lake.refresh(List.of())).allMatch(job -> job.failure().isEmpty());
        }
        assertThat(rows("SELECT total FROM d")).containsExactly("3");
    }

    @Test
    void aPipeLoadsWhatArrivesAfterItOnceHoweverOldOrLate() throws IOException {
        write("before.json", 100);
        pipe();
        write("a.json", 1);
        Files.setLastModifiedTime(landing.resolve("a.json"), FileTime.from(Instant.EPOCH));
        pass(0);
        session.execute("ALTER PIPE p SET PIPE_EXECUTION_PAUSED = TRUE");
        write("b.json", 2);
        pass(100 * 86_400);
        assertThat(rows("SELECT n FROM loaded")).containsExactly("1");

        write("a.json", 11);
        session.execute("ALTER PIPE p SET PIPE_EXECUTION_PAUSED = FALSE");
        pass(0);
        pass(30);
        assertThat(rows("SELECT n FROM loaded ORDER BY n")).containsExactly("1", "2");
        assertThat(rows("SELECT SYSTEM$PIPE_STATUS('p')").get(0)).contains("a.json has changed since it was loaded");
        assertThat(failures).isEmpty();
    }

    @Test
    void aBadFileHoldsUpNoOtherAndIsTriedAgainOnlyOnceItHasChanged() throws IOException {
        pipe();
        write("a.json", 1);
        Lakes.write(landing.resolve("b.json"), "{\"n\": oops");
        pass(0);
        pass(30);
        assertThat(rows("SELECT file_name, row_count FROM TABLE(COPY_HISTORY('loaded')) ORDER BY 1"))
                .containsExactly("a.json|1", "b.json|0");
        write("b.json", 2);
        pass(30);
        assertThat(rows("SELECT SUM(n) FROM loaded")).containsExactly("3");
    }

    @Test
    void aFileThatGoesDuringALoadHoldsUpNoOther() throws IOException {
        pipe();
        write("a.json", 1);
        write("b.json", 2);
        once(
                FileOperation.Kind.READ,
                "/a.json",
                () -> assertThat(landing.resolve("b.json").toFile().delete()).isTrue());
        pass(0);
        assertThat(rows("SELECT n FROM loaded")).containsExactly("1");
        assertThat(failures).isEmpty();
    }

    @Test
    void aJobAndAStatementThatRaceLoadAFileOnce() throws IOException {
        pipe();
        write("a.json", 1);
        once(FileOperation.Kind.READ, "/a.json", () -> session.execute("ALTER PIPE p REFRESH"));
        pass(0);
        assertThat(rows("SELECT n FROM loaded")).containsExactly("1");
        assertThat(failures).isEmpty();
    }

    @Test
    void aLoadThatFailsMidwayIsMadeAgain() throws IOException {
        pipe();
        write("a.json", 1);
        once(FileOperation.Kind.WRITE, ".metadata.json", () -> {
            throw ErrorCode.STORAGE_FAILURE.error("The disk is full");
        });
        pass(0);
        assertThat(failures).hasSize(1);
        assertThat(rows("SELECT n FROM loaded")).isEmpty();
        pass(10);
        assertThat(rows("SELECT n FROM loaded")).containsExactly("1");
    }

    private void pipe() {
        session.executeScript("""
        CREATE TABLE loaded (n INT);
        CREATE PIPE p AUTO_INGEST = TRUE AS COPY INTO loaded FROM (SELECT $1:n FROM @s) FILE_FORMAT = (TYPE = JSON)""");
    }

    private void once(FileOperation.Kind kind, String ending, Runnable action) {
        AtomicBoolean done = new AtomicBoolean();
        onFile = operation -> {
            if (operation.kind() == kind && operation.location().endsWith(ending) && !done.getAndSet(true)) {
                action.run();
            }
        };
    }

    private void table(String options) {
        session.execute(
                "CREATE EXTERNAL TABLE t (part INT AS SPLIT_PART(METADATA$FILENAME, '/', 1)::INT, n INT AS (VALUE:n::INT))"
                        + " PARTITION BY (part) LOCATION = @s FILE_FORMAT = (TYPE = JSON) " + options);
    }

    /** Moves the clock, and does what a scheduler would then, in this thread. */
    private void pass(int seconds) {
        clock.advance(Duration.ofSeconds(seconds));
        lake.newDispatcher().pass(Runnable::run, job -> job.failure().ifPresent(failures::add));
    }

    private void write(String path, int n) throws IOException {
        Lakes.write(landing.resolve(path), "{\"n\": " + n + "}");
    }

    private List<String> rows(String sql) {
        return Lakes.rows(session, sql);
    }
}
