package dev.firn.catalog.internal.metastore;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.catalog.spi.metastore.Change;
import dev.firn.catalog.spi.metastore.Change.Append;
import dev.firn.catalog.spi.metastore.Change.Delete;
import dev.firn.catalog.spi.metastore.Change.Put;
import dev.firn.catalog.spi.metastore.Condition;
import dev.firn.catalog.spi.metastore.Condition.AtVersion;
import dev.firn.catalog.spi.metastore.Condition.NothingNewer;
import dev.firn.catalog.spi.metastore.Condition.Present;
import dev.firn.catalog.spi.metastore.Metastore;
import dev.firn.catalog.spi.metastore.Metastore.Entry;
import dev.firn.catalog.spi.metastore.Metastore.Outcome;
import dev.firn.catalog.spi.metastore.Metastore.View;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What every metastore must do. A backend's test extends this. */
public abstract class MetastoreContract {
    private static final Instant NOON = Instant.parse("2026-03-01T12:00:00Z");

    private Metastore store;

    /** Opens another client of the same store, which is empty at the start of each test. */
    protected abstract Metastore open();

    @BeforeEach
    void openStore() {
        store = open();
    }

    @AfterEach
    void closeStore() {
        store.close();
    }

    @Test
    void aCommitIsThereForTheNextClient() {
        commit(new Put("a", "1"), new Put("b", "é\"😀"));
        commit(new Delete("a"), new Delete("never"));
        try (Metastore other = open();
                View view = other.view()) {
            assertThat(view.get("a")).isEmpty();
            assertThat(view.get("b").map(Entry::value)).contains("é\"😀");
        }
    }

    @Test
    void aViewDoesNotSeeLaterCommits() {
        commit(new Put("a", "1"));
        try (View view = store.view()) {
            commit(new Put("a", "2"), new Put("b", "2"), new Append("t", "event", NOON, NOON));
            assertThat(view.scan("")).extracting(Entry::value).containsExactly("1");
            assertThat(view.history("t", NOON)).isEmpty();
        }
    }

    @Test
    void aScanTakesItsPrefixLiterallyAndKeepsKeyOrder() {
        for (String key : List.of("p%/😀", "p%/b", "p%/", "p%/B", "px/a", "P%/a", "p%", "p%0")) {
            commit(new Put(key, key));
        }
        assertThat(this.<List<Entry>>read(view -> view.scan("p%/")))
                .extracting(Entry::key)
                .containsExactly("p%/", "p%/B", "p%/b", "p%/😀");
    }

    @Test
    void oneFailedConditionRefusesEveryChange() {
        commit(new Put("a", "1"));
        List<Condition> conditions = List.of(new Present("a"), new AtVersion("a", 0));
        List<Change> changes = List.of(new Put("b", "1"), new Delete("a"), new Append("t", "event", NOON, NOON));

        assertThat(store.commit("refused", conditions, changes)).isEqualTo(Outcome.REFUSED);
        assertThat(store.landed("refused")).isFalse();
        try (View view = store.view()) {
            assertThat(view.scan("")).extracting(Entry::key).containsExactly("a");
            assertThat(view.history("", NOON)).isEmpty();
        }
    }

    @Test
    void aKeyThatWasDeletedAndWrittenAgainHasANewVersion() {
        commit(new Put("a", "1"));
        Condition unchanged = read(view -> AtVersion.asIn(view, "a"));
        assertThat(commitIf(unchanged)).isEqualTo(Outcome.DONE);
        commit(new Delete("a"));
        assertThat(commitIf(new Present("a"))).isEqualTo(Outcome.REFUSED);
        commit(new Put("a", "1"));
        assertThat(commitIf(unchanged)).isEqualTo(Outcome.REFUSED);
    }

    @Test
    void aPrefixCanBeRequiredToHaveNothingNew() {
        commit(new Put("p/a", "1"));
        Condition quiet = new NothingNewer("p/", read(View::version));
        commit(new Put("q/a", "1"));
        assertThat(commitIf(quiet)).isEqualTo(Outcome.DONE);
        commit(new Put("p/b", "1"));
        assertThat(commitIf(quiet)).isEqualTo(Outcome.REFUSED);
    }

    @Test
    void aCommitThatIsSentTwiceAppliesOnce() {
        List<Change> event = List.of(new Append("t", "event", NOON, NOON));
        assertThat(store.commit("twice", List.of(), event)).isEqualTo(Outcome.DONE);
        assertThat(store.commit("twice", List.of(), event)).isEqualTo(Outcome.DONE);

        assertThat(store.landed("twice")).isTrue();
        assertThat(this.<List<Metastore.Entry>>read(view -> view.history("t", NOON)))
                .extracting(Metastore.Entry::value)
                .containsExactly("event");
    }

    @Test
    void historyIsInCommitOrderAndEndsWithItsRetention() {
        commit(new Append("t/b", "first", NOON, NOON.plusSeconds(10)), new Append("u", "other", NOON, NOON));
        commit(new Append("t/a", "second", NOON, NOON.plusSeconds(20)));
        try (View view = store.view()) {
            assertThat(view.history("t/", NOON.plusSeconds(10)))
                    .extracting(Metastore.Entry::value)
                    .containsExactly("first", "second");
            assertThat(view.history("t/", NOON.plusSeconds(11)))
                    .extracting(Metastore.Entry::value)
                    .containsExactly("second");
        }
    }

    @Test
    void theChangesOfACommitApplyInOrder() {
        commit(new Put("a", "1"), new Delete("a"), new Delete("b"), new Put("b", "1"), new Put("b", "2"));

        assertThat(this.<List<Entry>>read(view -> view.scan("")))
                .extracting(Entry::value)
                .containsExactly("2");
    }

    @Test
    void conditionsAreJudgedByWhatAnotherClientHasCommitted() {
        try (Metastore other = open()) {
            other.commit("first", List.of(), List.of(new Put("a", "1")));
            assertThat(commitIf(new Present("a"))).isEqualTo(Outcome.DONE);
            other.commit("second", List.of(), List.of(new Delete("a")));
            assertThat(commitIf(new Present("a"))).isEqualTo(Outcome.REFUSED);
            assertThat(store.commit("first", List.of(), List.of(new Put("a", "1"))))
                    .isEqualTo(Outcome.DONE);
        }
        assertThat(commitIf(new Present("a"))).isEqualTo(Outcome.REFUSED);
    }

    @Test
    void aLongRunOfCommitsAddsUpTheSameForEveryClient() {
        Random random = new Random(7);
        Map<String, String> expected = new TreeMap<>();
        List<String> events = new ArrayList<>();
        try (Metastore asleep = open()) {
            for (int i = 0; i < 200; i++) {
                String key = "k/" + random.nextInt(30);
                String value = random.nextInt(3) == 0 ? null : "v" + i;
                expected.compute(key, (same, old) -> value);
                events.add("e" + i);
                commit(
                        value == null ? new Delete(key) : new Put(key, value),
                        new Append("t/" + key, "e" + i, NOON, NOON));
            }

            try (Metastore fresh = open()) {
                for (Metastore client : List.of(store, asleep, fresh)) {
                    try (View view = client.view()) {
                        assertThat(view.scan("k/"))
                                .extracting(Entry::value)
                                .containsExactlyElementsOf(expected.values());
                        assertThat(view.history("t/k", NOON))
                                .extracting(Entry::value)
                                .isEqualTo(events);
                    }
                }
            }
        }
    }

    @Test
    void racingClientsLoseNoUpdate() throws InterruptedException {
        List<Thread> clients = IntStream.range(0, 4)
                .mapToObj(i -> new Thread(() -> {
                    try (Metastore own = open()) {
                        count(own, 25);
                    }
                }))
                .toList();
        clients.forEach(Thread::start);
        for (Thread client : clients) {
            client.join();
        }
        assertThat(counter(store)).isEqualTo(100);
    }

    /** Adds one to a counter, so many times. */
    static void count(Metastore store, int times) {
        for (int done = 0; done < times; ) {
            Entry old;
            try (View view = store.view()) {
                old = view.get("counter").orElse(new Entry("counter", 0, "0"));
            }
            Outcome outcome = store.commit(
                    UUID.randomUUID().toString(),
                    List.of(new AtVersion("counter", old.version())),
                    List.of(new Put("counter", String.valueOf(Integer.parseInt(old.value()) + 1))));
            done += outcome == Outcome.DONE ? 1 : 0;
        }
    }

    static int counter(Metastore store) {
        try (View view = store.view()) {
            return Integer.parseInt(view.get("counter").orElseThrow().value());
        }
    }

    private void commit(Change... changes) {
        assertThat(store.commit(UUID.randomUUID().toString(), List.of(), List.of(changes)))
                .isEqualTo(Outcome.DONE);
    }

    private Outcome commitIf(Condition condition) {
        return store.commit(UUID.randomUUID().toString(), List.of(condition), List.of(new Put("z", "1")));
    }

    private <T> T read(Function<View, T> reader) {
        try (View view = store.view()) {
            return reader.apply(view);
        }
    }
}
