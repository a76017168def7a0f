package dev.firn.catalog.internal.metastore.bucket;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.api.FirnException;
import dev.firn.catalog.internal.metastore.MetastoreContract;
import dev.firn.catalog.spi.metastore.Change;
import dev.firn.catalog.spi.metastore.Change.Append;
import dev.firn.catalog.spi.metastore.Change.Put;
import dev.firn.catalog.spi.metastore.Condition;
import dev.firn.catalog.spi.metastore.Metastore;
import dev.firn.catalog.spi.metastore.Metastore.Entry;
import dev.firn.catalog.spi.metastore.Metastore.Outcome;
import dev.firn.volume.spi.OpenVolumes;
import dev.firn.volume.spi.file.FileInterceptor;
import dev.firn.volume.spi.file.FileOperation;
import dev.firn.volume.spi.file.FileOperation.Kind;
import dev.firn.volume.spi.location.StorageLocation;
import dev.firn.volume.spi.location.VolumeSettings;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BucketMetastoreTest extends MetastoreContract {
    private static final Instant NOON = Instant.parse("2026-03-01T12:00:00Z");

    private final List<FileOperation> seen = new CopyOnWriteArrayList<>();
    private Predicate<FileOperation> failsBefore = operation -> false;
    private Predicate<FileOperation> failsAfter = operation -> false;
    private OpenVolumes volumes;

    @TempDir
    Path folder;

    @Override
    protected synchronized Metastore open() {
        if (volumes == null) {
            volumes = new OpenVolumes(VolumeSettings.of(folder.resolve("cache"), 0), new FileInterceptor() {
                @Override
                public void before(FileOperation operation) throws IOException {
                    seen.add(operation);
                    failIf(failsBefore.test(operation));
                }

                @Override
                public void after(FileOperation operation) throws IOException {
                    failIf(failsAfter.test(operation));
                }
            });
        }
        return BucketMetastore.open(volumes.open(StorageLocation.local(folder)));
    }

    @AfterEach
    void closeVolumes() {
        volumes.close();
    }

    @Test
    void aViewAndACommitAreOneRequestEach() {
        Metastore store = open();
        fill(store, 1, NOON);
        seen.clear();

        Condition unchanged = Condition.AtVersion.asIn(store.view(), "n");
        store.commit("next", List.of(unchanged), List.of(new Put("n", "next")));

        assertThat(seen).extracting(FileOperation::kind).containsExactly(Kind.READ, Kind.WRITE);
    }

    @Test
    void aNewClientReadsOnlyTheLastCheckpointAndWhatFollows() throws IOException {
        fill(open(), 3 * State.INTERVAL + 1, NOON);
        seen.clear();

        assertThat(open().view().get("n").map(Entry::value)).contains("192");

        assertThat(seen).extracting(FileOperation::kind).containsExactly(Kind.LIST, Kind.READ, Kind.READ, Kind.READ);
        assertThat(files("checkpoint")).hasSize(2);
        try (InputStream in =
                new GZIPInputStream(Files.newInputStream(files("checkpoint").get(1)))) {
            assertThat(new String(in.readAllBytes(), UTF_8)).contains("191").doesNotContain("event");
        }
    }

    @Test
    void aWriterThatSleptThroughCheckpointsFindsItsNumberTaken() {
        Metastore asleep = open();
        Condition absent = Condition.AtVersion.asIn(asleep.view(), "n");
        fill(open(), 3 * State.INTERVAL, NOON);

        assertThat(asleep.commit("stale", List.of(absent), List.of(new Put("n", "stale"))))
                .isEqualTo(Outcome.REFUSED);
        assertThat(files("log")).hasSize(3 * State.INTERVAL);
    }

    @Test
    void historyThatHasRunOutIsDeleted() {
        Metastore store = open();
        fill(store, State.INTERVAL, NOON);
        fill(store, State.INTERVAL, NOON.plusSeconds(1));

        assertThat(files("history")).hasSize(1);
        assertThat(open().view().history("t/", NOON.plusSeconds(1))).hasSize(State.INTERVAL);
    }

    @Test
    void nothingIsLostWhenNoCheckpointCanBeWritten() {
        failsBefore = operation ->
                operation.kind() == Kind.WRITE && operation.location().endsWith(".gz");
        fill(open(), State.INTERVAL + 1, NOON);

        assertThat(open().view().history("t/", NOON)).hasSize(State.INTERVAL + 1);
        assertThat(folder.resolve("checkpoint").toFile().list()).isNullOrEmpty();
    }

    @Test
    void aCommitWhoseAnswerWasLostHasLanded() {
        Metastore store = open();
        failsAfter = BucketMetastoreTest::writesTheLog;
        assertThatThrownBy(() -> store.commit("lost", List.of(), List.of(new Put("n", "lost"))))
                .isInstanceOf(FirnException.class);
        failsAfter = operation -> false;

        assertThat(store.landed("lost")).isTrue();
        assertThat(store.view().get("n").map(Entry::value)).contains("lost");
    }

    @Test
    void aCommitThatIsSaidNotToHaveLandedCannotArriveLater() {
        Metastore store = open();
        failsBefore = BucketMetastoreTest::writesTheLog;
        assertThatThrownBy(() -> store.commit("late", List.of(), List.of(new Put("n", "late"))))
                .isInstanceOf(FirnException.class);
        String target = seen.get(seen.size() - 1).location();
        failsBefore = operation -> false;

        assertThat(store.landed("late")).isFalse();
        assertThat(volumes.open(StorageLocation.local(folder)).create(target, new byte[1]))
                .isFalse();
        assertThat(store.view().get("n")).isEmpty();
    }

    @Test
    void aLogThatWasReplacedUnderAClientIsNoticed() throws IOException {
        Metastore old = open();
        fill(old, 1, NOON);
        Files.delete(files("log").get(0));
        fill(open(), 2, NOON);

        assertThatThrownBy(old::view).hasMessageContaining("does not follow from the one before it");
    }

    @Test
    void aGapInTheLogIsNoEarlierState() throws IOException {
        Metastore behind = open();
        fill(open(), 5, NOON);
        Files.delete(files("log").get(1));
        Files.delete(files("log").get(1));

        assertThatThrownBy(() -> BucketMetastore.openWhole(volumes.open(StorageLocation.local(folder))))
                .hasMessageContaining("00000000000000000002.json is missing");
        assertThatThrownBy(behind::requireWhole).hasMessageContaining("00000000000000000002.json is missing");
    }

    @Test
    void theLossOfAClosedWritersLastCommitIsNoticedEvenOnceItsNumberIsTakenAgain() throws IOException {
        Metastore behind = open();
        try (Metastore writer = open()) {
            fill(writer, 2, NOON);
        }
        Files.delete(files("log").get(1));

        assertThatThrownBy(() -> open().view()).hasMessageContaining("00000000000000000002.json is missing");
        fill(behind, 2, NOON);
        assertThatThrownBy(behind::requireWhole)
                .hasMessageContaining("00000000000000000002.json is missing or was replaced");
    }

    @Test
    void theLogStandsInForCheckpointsAndHistoriesThatAreDamaged() throws IOException {
        fill(open(), 2 * State.INTERVAL + 1, NOON);
        for (String kind : List.of("checkpoint", "history")) {
            byte[] older = Files.readAllBytes(files(kind).get(0));
            Files.write(files(kind).get(1), older);
            Files.write(files(kind).get(0), Arrays.copyOf(older, older.length - 1));
        }

        Metastore.View view = open().view();
        assertThat(view.get("n").map(Entry::value)).contains("128");
        assertThat(view.history("t/", NOON))
                .extracting(Entry::version)
                .hasSize(129)
                .doesNotHaveDuplicates();
    }

    private static boolean writesTheLog(FileOperation operation) {
        return operation.kind() == Kind.WRITE && operation.location().endsWith(".json");
    }

    private static void failIf(boolean fails) throws IOException {
        if (fails) {
            throw new IOException("injected");
        }
    }

    private static void fill(Metastore store, int commits, Instant time) {
        for (int i = 0; i < commits; i++) {
            List<Change> changes = List.of(new Put("n", String.valueOf(i)), new Append("t/a", "event", time, time));
            assertThat(store.commit(UUID.randomUUID().toString(), List.of(), changes))
                    .isEqualTo(Outcome.DONE);
        }
    }

    private List<Path> files(String name) {
        return Stream.of(folder.resolve(name).toFile().listFiles())
                .map(File::toPath)
                .sorted()
                .toList();
    }
}
