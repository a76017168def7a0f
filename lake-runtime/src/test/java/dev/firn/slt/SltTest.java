package dev.firn.slt;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assumptions.abort;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.firn.slt.Script.Entry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs every script under {@code src/test/resources/slt}. {@code -Dslt=main-job,dml-*} picks some by name. Records
 * that need an unbuilt feature are left out, and reported as one skipped test for each file and feature.
 */
class SltTest {
    @TempDir
    Path dirs;

    @TestFactory
    Stream<DynamicTest> scripts() throws IOException {
        Stream.Builder<DynamicTest> tests = Stream.builder();
        for (Path script : Script.chosen()) {
            testsOf(script.getFileName().toString(), Script.parse(Files.readAllLines(script)))
                    .forEach(tests);
        }
        return tests.build();
    }

    private Stream<DynamicTest> testsOf(String file, List<Entry> entries) {
        List<Entry> runnable =
                entries.stream().filter(entry -> entry.needs().isEmpty()).toList();
        Stream<DynamicTest> skipped = entries.stream()
                .filter(entry -> !entry.needs().isEmpty())
                .collect(groupingBy(Entry::needs, TreeMap::new, counting()))
                .entrySet()
                .stream()
                .map(need -> file + ": " + need.getValue() + " skipped for want of " + need.getKey())
                .map(reason -> dynamicTest(reason, () -> abort(reason)));
        return Stream.concat(Stream.of(dynamicTest(file, () -> run(file, runnable))), skipped);
    }

    private void run(String file, List<Entry> entries) throws IOException, SQLException {
        try (ScriptRun run = new ScriptRun(Files.createTempDirectory(dirs, "slt"))) {
            List<AssertionError> failures = run.failuresOf(file, entries);
            if (!failures.isEmpty()) {
                throw new AssertionError(
                        failures.stream().map(Throwable::getMessage).collect(joining("\n", "\n", "")),
                        failures.stream()
                                .map(Throwable::getCause)
                                .filter(Objects::nonNull)
                                .findFirst()
                                .orElse(null));
            }
        }
    }
}
