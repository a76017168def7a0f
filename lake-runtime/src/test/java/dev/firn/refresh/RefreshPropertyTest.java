package dev.firn.refresh;

import dev.firn.engine.spi.Warehouses;
import dev.firn.engine.spi.warehouse.DuckDbLimits;
import dev.firn.engine.spi.warehouse.Warehouse;
import dev.firn.refresh.ScriptCheck.Failure;
import dev.firn.testing.Lakes;
import dev.firn.volume.spi.file.Folders;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Random queries under random changes, kills, clones, rollbacks and upkeep, against SQLite holding the same rows. A round
 * is one table refreshed and compared. A failure is shrunk, and shown as a script.
 *
 * <p>{@code -Drounds} asks for more, {@code -Dseed} for others, and {@code -Dthreads} for several scenarios at once.
 * {@code -Dreplay} names a script, or a folder of them, to run in place of those that once failed.
 */
class RefreshPropertyTest {
    private static final int ROUNDS =
            Integer.getInteger("rounds", System.getenv("FIRN_IT_THOROUGH") == null ? 160 : 20_000);
    private static final long SEED = Long.getLong("seed", 1);
    private static final int THREADS = Integer.getInteger("threads", 1);
    private static final int SHRINK_TRIES = Integer.getInteger("shrink", 80);
    private static final int MAX_FAILURES = 3;

    private final Map<String, Integer> events = new ConcurrentSkipListMap<>();

    @TempDir
    Path folder;

    @Test
    void everyOperatorFollowsItsSources() {
        try (Warehouse engine = engine()) {
            assertNone(
                    check(Scenarios.everyOperator(SEED), SEED, engine).stream().toList());
        }
    }

    @Test
    void nestedOperatorsAndChainsOfTablesFollowTheirSources() {
        AtomicLong seeds = new AtomicLong(SEED);
        long end = SEED + (ROUNDS + Scenarios.ROUNDS - 1) / Scenarios.ROUNDS;
        List<String> failures = new CopyOnWriteArrayList<>();
        Runnable worker = () -> {
            try (Warehouse engine = engine()) {
                for (long seed = seeds.getAndIncrement();
                        seed < end && failures.size() < MAX_FAILURES;
                        seed = seeds.getAndIncrement()) {
                    check(Scenarios.nested(seed), seed, engine).ifPresent(failures::add);
                }
            }
        };
        Stream.generate(() -> CompletableFuture.runAsync(worker, work -> new Thread(work).start()))
                .limit(THREADS)
                .toList()
                .forEach(CompletableFuture::join);
        if (ROUNDS > 2 * Scenarios.ROUNDS) {
            System.out.println("Refreshes of seeds " + SEED + " to " + (end - 1) + ": " + events);
        }
        assertNone(failures);
    }

    @Test
    void scriptsThatOnceFailedPass() throws IOException {
        Path scripts = Path.of(System.getProperty("replay", "src/test/resources/refresh"));
        List<String> failures = new ArrayList<>();
        try (Warehouse engine = engine()) {
            for (Path script : Lakes.filesUnder(scripts)) {
                run(Step.parse(Files.readString(script)), engine)
                        .ifPresent(failure -> failures.add(script + ": " + failure));
            }
        }
        assertNone(failures);
    }

    private static void assertNone(List<String> failures) {
        if (!failures.isEmpty()) {
            throw new AssertionError(String.join("\n\n", failures));
        }
    }

    private Warehouse engine() {
        return Warehouses.embedded(
                new DuckDbLimits(Optional.empty(), Optional.of(1), folder.resolve("scratch"), Optional.empty()));
    }

    private Optional<String> check(Scenario scenario, long seed, Warehouse engine) {
        return run(scenario.script(), engine).map(first -> {
            List<Failure> found = new ArrayList<>(List.of(first));
            AtomicInteger tries = new AtomicInteger();
            Scenario least = scenario.upTo(first.refreshes() + 1).shrink(smaller -> {
                try {
                    return tries.incrementAndGet() <= SHRINK_TRIES
                            && run(smaller.script(), engine)
                                    .filter(failure -> failure.kind().equals(first.kind()))
                                    .map(found::add)
                                    .isPresent();
                } catch (IllegalArgumentException e) {
                    return false;
                }
            });
            return report(seed, found.get(found.size() - 1), least);
        });
    }

    private static String report(long seed, Failure failure, Scenario scenario) {
        String script = ("Seed " + seed + ". " + failure.kind() + ": " + failure.message()).replaceAll("(?m)^", "-- ")
                + "\n" + Step.text(scenario.script()) + "\n";
        Path file = Path.of("target", "refresh-" + seed + ".sql").toAbsolutePath();
        try {
            Lakes.write(file, script);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return "-- Run this again with -Dreplay=" + file + "\n" + script;
    }

    /** Throws IllegalArgumentException if SQLite cannot run the script. */
    private Optional<Failure> run(List<Step> script, Warehouse engine) {
        Path home = folder.resolve(UUID.randomUUID().toString());
        try (MortalLake lake = new MortalLake(home, engine, script)) {
            ScriptCheck check = new ScriptCheck(script, lake, "default_wh");
            Optional<Failure> failure = check.failure();
            check.events().forEach(event -> events.merge(event, 1, Integer::sum));
            return failure;
        } catch (SQLException e) {
            throw new IllegalArgumentException(e);
        } finally {
            Folders.discard(home);
        }
    }
}
