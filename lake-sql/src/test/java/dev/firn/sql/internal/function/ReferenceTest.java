package dev.firn.sql.internal.function;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.sql.spi.builtin.Functions;
import dev.firn.sql.spi.function.SqlFunction;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The reference page is generated from the declarations. */
class ReferenceTest {
    private static final Path PAGE = Path.of("..", "docs", "functions.md");
    private static final String REGENERATE = "mvn test -pl lake-sql -am -Dtest=ReferenceTest"
            + " -Dsurefire.failIfNoSpecifiedTests=false -Dfirn.regenerate=true";
    private static final String PREFACE = """
            # Functions

            <!-- Generated from the functions' declarations by ReferenceTest. Edit those, not this page. -->

            Brackets mark optional arguments. Unless it says otherwise, a scalar function gives NULL when an argument is
            NULL, and an aggregate skips NULL. Aggregates also take `OVER`. [Formats](formats.md) has the format models
            and the names of date parts. The last column says which calls [run on a Trino warehouse](trino-sql.md); the
            rest are refused there.
            """;

    @Test
    void thePageIsCurrent() throws IOException {
        String page = PREFACE
                + Functions.families().stream().map(ReferenceTest::section).collect(Collectors.joining());
        if (Boolean.getBoolean("firn.regenerate")) {
            Files.writeString(PAGE, page);
        }
        assertThat(Files.readString(PAGE).lines())
                .withFailMessage("docs/functions.md is stale. Regenerate it with: %s", REGENERATE)
                .containsExactlyElementsOf(page.lines().toList());
    }

    private static String section(Functions.Family family) {
        return family.functions().stream()
                .filter(function -> !function.summary().isEmpty())
                .map(ReferenceTest::entry)
                .collect(Collectors.joining(
                        "", "\n## " + family.title() + "\n\n| Function | Gives | Trino |\n|---|---|---|\n", ""));
    }

    private static String onTrino(SqlFunction function) {
        Optional<String> translation = TrinoProbe.translation(function);
        if (translation.isEmpty()) {
            assertThat(function.trinoLimit())
                    .as("the limit of %s, which has no translation", function.name())
                    .isEmpty();
            return "no";
        }
        assertThat(translation.get()).as("what Trino cannot plan in a lambda").doesNotContain(" BETWEEN ", "nullif(");
        return function.trinoLimit().isEmpty() ? "yes" : function.trinoLimit();
    }

    private static String entry(SqlFunction function) {
        String synonyms = function.names().stream()
                .skip(1)
                .map(name -> ", `" + name + "`")
                .collect(Collectors.joining());
        return Stream.of(
                        "`" + function.name() + "(" + function.parameters() + ")`" + synonyms,
                        function.summary(),
                        onTrino(function))
                .map(cell -> cell.replace("|", "\\|"))
                .collect(Collectors.joining(" | ", "| ", " |\n"));
    }
}
