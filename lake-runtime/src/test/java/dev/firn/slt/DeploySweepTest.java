package dev.firn.slt;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.runtime.spi.dryrun.DryRun;
import dev.firn.slt.Script.Entry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Uses the .slt scripts as a large sample of what users declare. It takes a seeded few of them; {@code FIRN_IT_THOROUGH}
 * asks for all, and {@code -Dslt=main-job,dml-*} for some by name.
 */
class DeploySweepTest {
    private static final int SAMPLE = 5;

    /** Scripts that end with an object that its definition would not give again, and what is then reported. */
    private static final Map<String, String> LEFT_BROKEN = Map.ofEntries(
            entry("catalog-views.slt", "TIDES does not exist"),
            entry("deploy-objects.slt", "BEARER_TOKEN is required"),
            entry("dynamic-alter.slt", "Column NOTE not found|\\b(NEXT|LISTED) (successfully|is changed)"),
            entry("dynamic-lifecycle.slt", "PICKS does not exist"),
            entry("dynamic-views-current.slt", "the columns of MAIN.COPY.EVERY"),
            entry("external-partitions.slt", "Stage MAIN.PUBLIC.S does not exist"),
            entry("external-refresh-partitions.slt", "torn.json is malformed"),
            entry("streams-files.slt", "Table MAIN.PUBLIC.T does not exist"),
            entry("streams-standard-append.slt", "SEATS does not exist"),
            entry("tables-describe.slt", "SHAPE (successfully altered|is changed by its GET_DDL)"));

    /** What the manual says a dry run cannot know: history, rows, results, and what the script would write elsewhere. */
    private static final Pattern UNKNOWN_TO_A_DRY_RUN =
            Pattern.compile("UNDROP|(AT|BEFORE) ?\\(|\\bTAG\\b|PIVOT|RESULT_SCAN|->>|VALIDATE\\(|EXECUTE IMMEDIATE \\$"
                    + "|\\bother\\.|sales_shaped|valleys_ext");

    @TempDir
    Path dir;

    static List<Path> scripts() throws IOException {
        List<Path> scripts = new ArrayList<>(Script.chosen());
        if (System.getenv("FIRN_IT_THOROUGH") != null || System.getProperty("slt") != null) {
            return scripts;
        }
        Collections.shuffle(scripts, new Random(16));
        return scripts.stream()
                .filter(script -> scripts.indexOf(script) < SAMPLE || script.endsWith("deploy-odd-names.slt"))
                .toList();
    }

    @ParameterizedTest
    @MethodSource("scripts")
    void whatAScriptLeavesCanBeDeclaredAgainAndRebuilt(Path script) throws IOException, SQLException {
        try (ScriptRun run = new ScriptRun(dir)) {
            assertThat(run.failuresOf(script.toString(), runnable(script))).isEmpty();
        }
        // Here a dry run meets tables with rows, files and history.
        dryRun(runnable(script));

        Pattern expected =
                Pattern.compile(LEFT_BROKEN.getOrDefault(script.getFileName().toString(), "(?!)"));
        try (Redeploy redeploy = new Redeploy(dir.resolve("lake"))) {
            assertThat(redeploy.faults(dir.resolve("copy")))
                    .filteredOn(expected.asPredicate().negate())
                    .isEmpty();
        }
    }

    @ParameterizedTest
    @MethodSource("scripts")
    void aDryRunAcceptsWhatSucceeds(Path script) throws IOException, SQLException {
        List<Entry> succeeding = runnable(script).stream()
                .takeWhile(entry -> !entry.head().equals("reconnect"))
                .filter(entry -> !entry.head().matches("statement (error|unsupported).*"))
                .toList();

        // Later refusals may only follow from the first.
        assertThat(dryRun(succeeding).stream().limit(1)).allMatch(UNKNOWN_TO_A_DRY_RUN.asPredicate());
    }

    /** Checks that a dry run writes nothing and meets no internal error. Returns the statements that it refuses. */
    private List<String> dryRun(List<Entry> entries) throws IOException, SQLException {
        List<String> refused = new ArrayList<>();
        try (ScriptRun files = new ScriptRun(dir);
                DryRun run = new DryRun(dir.resolve("lake").toString())) {
            for (Entry entry : entries) {
                if (entry.head().startsWith("file ")) {
                    files.apply(entry);
                } else if (entry.head().matches("(statement|query).*")) {
                    String sql = String.join(
                            "\n",
                            entry.bodyIn(dir).stream()
                                    .takeWhile(line -> !line.equals("----"))
                                    .toList());
                    List<Path> before = files();
                    try {
                        run.check(sql);
                    } catch (FirnException e) {
                        assertThat(e.code()).as("line %d: %s", entry.line(), e).isNotEqualTo(ErrorCode.INTERNAL);
                        refused.add("Line " + entry.line() + ", " + sql + ": " + e.getMessage());
                    }
                    assertThat(files()).as("files after line %d", entry.line()).hasSameElementsAs(before);
                }
            }
        }
        return refused;
    }

    /** Returns the files and folders, but for the engine's scratch space and the key for secrets. */
    private List<Path> files() throws IOException {
        try (Stream<Path> all = Files.walk(dir)) {
            return all.filter(file -> !file.startsWith(dir.resolve("lake/scratch")) && !file.endsWith("secret.key"))
                    .toList();
        }
    }

    private static List<Entry> runnable(Path script) throws IOException {
        return Script.parse(Files.readAllLines(script)).stream()
                .filter(entry -> entry.needs().isEmpty())
                .toList();
    }
}
