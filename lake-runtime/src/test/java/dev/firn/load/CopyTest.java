package dev.firn.load;

import static dev.firn.testing.Lakes.rows;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.api.FirnException;
import dev.firn.runtime.internal.lake.Instruments;
import dev.firn.testing.Lakes;
import dev.firn.testing.SteppedClock;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicReference;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CopyTest {
    private static final String COPY = "COPY INTO t FROM @s";

    @TempDir
    Path dir;

    private final SteppedClock clock = new SteppedClock();
    private final AtomicReference<Runnable> beforeWrite = new AtomicReference<>(() -> {});
    private Lakehouse lake;
    private Session session;
    private Path landing;

    @BeforeEach
    void open() throws IOException {
        landing = Files.createDirectory(dir.resolve("landing"));
        lake = Lakes.instrumented(
                dir.resolve("lake"),
                unused -> Instruments.of(clock).withFiles(operation -> {
                    if (operation.location().endsWith(".parquet")) {
                        beforeWrite.getAndSet(() -> {}).run();
                    }
                }));
        session = lake.session();
        session.executeScript("CREATE STAGE s URL = 'file://" + landing + "/'; CREATE TABLE t (n INT)");
    }

    @AfterEach
    void close() {
        lake.close();
    }

    @Test
    void ofTwoLoadsThatRaceOnlyOneAddsTheFile() throws IOException {
        Files.writeString(landing.resolve("a.csv"), "1\n");
        try (Session rival = lake.session()) {
            beforeWrite.set(() -> rival.execute(COPY));
            assertThat(rows(session, COPY)).containsExactly("Copy executed with 0 files processed.");
        }
        assertThat(rows(session, "SELECT n FROM t")).containsExactly("1");
    }

    @Test
    void transactionsThatLoadOtherFilesBothCommit() throws IOException {
        Files.writeString(landing.resolve("a.csv"), "1\n");
        Files.writeString(landing.resolve("b.csv"), "2\n");
        try (Session rival = lake.session()) {
            session.executeScript("BEGIN; " + COPY + "/a");
            rival.execute(COPY + "/b");
            session.execute("COMMIT");
        }
        assertThat(rows(session, "SELECT SUM(n) FROM t")).containsExactly("3");
    }

    @Test
    void aLoadThatFailsOrIsRolledBackLeavesNoHistoryAndPurgesNothing() throws IOException {
        Path file = Files.writeString(landing.resolve("a.csv"), "1\n");
        beforeWrite.set(() -> {
            throw new UncheckedIOException(new IOException("The disk is gone"));
        });
        assertThatThrownBy(() -> session.execute(COPY + " PURGE = TRUE")).isInstanceOf(FirnException.class);
        session.executeScript("BEGIN; " + COPY + " PURGE = TRUE; ROLLBACK");
        assertThat(file).exists();

        session.execute(COPY + " PURGE = TRUE");
        assertThat(rows(session, "SELECT n FROM t")).containsExactly("1");
        assertThat(file).doesNotExist();
    }

    @Test
    void aFileThatGrowsDuringItsLoadIsNotTakenInPart() throws IOException {
        Path file = Files.writeString(landing.resolve("a.csv"), "1\n");
        beforeWrite.set(() -> {
            try {
                Files.writeString(file, "2\n", StandardOpenOption.APPEND);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
        assertThatThrownBy(() -> session.execute(COPY)).hasMessageContaining("a.csv has changed");
        session.execute(COPY);
        assertThat(rows(session, "SELECT n FROM t ORDER BY n")).containsExactly("1", "2");
    }

    @Test
    void aChangedFileLoadsAgainAndHoweverOldFilesAreEachLoadsOnce() throws IOException {
        Path file = Files.writeString(landing.resolve("a.csv"), "1\n");
        session.execute(COPY);
        Files.setLastModifiedTime(
                Files.writeString(file, "2\n"), FileTime.from(clock.instant().plusSeconds(60)));
        session.execute(COPY);
        clock.advance(Duration.ofDays(66));
        session.execute(COPY);
        assertThat(rows(session, "SELECT SUM(n) FROM t")).containsExactly("3");
        Files.writeString(landing.resolve("b.csv"), "10\n");
        session.execute(COPY);
        session.execute(COPY + " LOAD_UNCERTAIN_FILES = TRUE");
        assertThat(rows(session, "SELECT SUM(n) FROM t")).containsExactly("13");
    }

    @Test
    void theFilesOfATemporaryStageGoAfterItsSession() throws IOException {
        try (Session other = lake.session()) {
            other.executeScript(
                    "CREATE TEMPORARY STAGE brief; COPY INTO @brief/gone FROM (SELECT 1); COPY INTO @%t/kept FROM (SELECT 1)");
        }
        clock.advance(Duration.ofDays(2));
        session.execute("CREATE STAGE next");
        assertThat(Lakes.filesUnder(dir).stream()
                        .map(file -> file.getFileName().toString())
                        .filter(name -> name.endsWith(".csv.gz")))
                .containsExactly("kept_0_0_0.csv.gz");
    }

    /** A row number keeps a file from the warehouse's reader, so the two queries take the two ways. */
    @Test
    void theWarehouseReadsLargeFilesAsTheParserDoes() throws IOException {
        List<String> plain = List.of("", "\\N", "a", " a ", "\"\"", "\"a,\"\"b\"", "é飞", "#", "'", "a\tb", "null");
        List<String> odd = List.of("a\\,b", "a\"b", "\"a\nb\"", "\"\\N\"", "a\rb", "\\\\", " \"a\"", "\\Nx");
        List<String> numbers = List.of("", "\\N", "0", "-7", "007", "1.005", "-2.5", "\"3\"", "99999999");
        List<String> oddNumbers = List.of("1_000", "0x10", "1e2", " 1", "1.", "-", "999999999999");
        Random random = new Random(7);
        for (int file = 0; file < Integer.getInteger("files", 20); file++) {
            StringBuilder text = new StringBuilder(file % 5 == 0 ? "\uFEFFs,n,d" : "s,\"n\",d");
            int count = file == 1 ? 150_000 : 1500;
            for (int row = 0; row < count; row++) {
                boolean twist = row == count - 2 && file > 4;
                text.append(file % 2 == 0 ? "\n" : "\r\n")
                        .append(twist && file < 13 ? odd.get(file - 5) : plain.get(random.nextInt(plain.size())))
                        .append(',')
                        .append(
                                twist && file >= 13
                                        ? oddNumbers.get(file % oddNumbers.size())
                                        : numbers.get(random.nextInt(numbers.size())))
                        .append(',')
                        .append(LocalDate.ofEpochDay(random.nextInt(30_000)));
            }
            byte[] bytes = text.append(file % 3 == 0 ? "" : file % 2 == 0 ? "\n" : "\r\n")
                    .toString()
                    .getBytes(UTF_8);
            try (OutputStream raw = Files.newOutputStream(landing.resolve("[f].csv"));
                    OutputStream out = file == 2 ? new GZIPOutputStream(raw) : raw) {
                out.write(bytes);
            }
            String query =
                    "SELECT COUNT(*), SUM(HASH(s, n, d)::NUMBER) FROM (SELECT $1 s, $2::NUMBER(10,2) n, $3::DATE d FROM @s (FILE_FORMAT => (SKIP_HEADER = 1 FIELD_OPTIONALLY_ENCLOSED_BY = '\"')) %s)";
            session.execute("CREATE OR REPLACE TABLE wide (s STRING, n NUMBER(10,2), d DATE)");
            String parsed = outcome(query.formatted("WHERE METADATA$FILE_ROW_NUMBER > 0"));
            assertThat(outcome(query.formatted(""))).as("file %d", file).isEqualTo(parsed);
            String loaded = outcome(
                    "COPY INTO wide FROM @s FILE_FORMAT = (PARSE_HEADER = TRUE FIELD_OPTIONALLY_ENCLOSED_BY = '\"') MATCH_BY_COLUMN_NAME = CASE_INSENSITIVE");
            assertThat(
                            loaded.contains("LOADED")
                                    ? outcome("SELECT COUNT(*), SUM(HASH(s, n, d)::NUMBER) FROM wide")
                                    : loaded)
                    .as("file %d", file)
                    .isEqualTo(parsed);
        }
    }

    private String outcome(String sql) {
        try {
            return rows(session, sql).get(0);
        } catch (FirnException e) {
            return e.code().name();
        }
    }
}
