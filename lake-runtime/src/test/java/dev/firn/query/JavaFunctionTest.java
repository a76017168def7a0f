package dev.firn.query;

import static dev.firn.testing.Lakes.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.api.ErrorCode;
import dev.firn.api.ScalarFunction;
import dev.firn.api.SqlType;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Functions that the application registers. */
class JavaFunctionTest {
    @TempDir
    Path dir;

    private Lakehouse open(ScalarFunction... functions) {
        Lakehouse.Builder builder = Lakehouse.builder();
        List.of(functions).forEach(builder::function);
        return builder.open(dir.toString());
    }

    @Test
    void argumentsAreConvertedAndNullGivesNull() {
        ScalarFunction wrap = new ScalarFunction(
                "wrap",
                List.of(SqlType.decimal(5, 2)),
                SqlType.VARIANT,
                true,
                values -> "{\"z\": 1, \"a\": " + values.get(0) + "}");
        try (Lakehouse lake = open(
                        wrap,
                        ScalarFunction.of(
                                "times",
                                String.class,
                                Long.class,
                                String.class,
                                (text, n) -> text.repeat(n.intValue())));
                Session session = lake.session()) {
            assertThat(rows(session, "SELECT times($1, '2'), wrap($1) FROM VALUES (1.5), (NULL)"))
                    .containsExactly("1.51.5|{\"a\":1.5,\"z\":1}", "NULL|NULL");
            assertThatThrownBy(() -> session.execute("SELECT times('a')"))
                    .hasMessageContaining("TIMES(VARCHAR, NUMBER)");
        }
    }

    @Test
    void aFunctionThatIsNotDeterministicRunsOnceForEachRowEvenInsideASqlFunction() {
        AtomicLong calls = new AtomicLong();
        try (Lakehouse lake = open(new ScalarFunction(
                        "tick", List.of(), SqlType.BIGINT, false, values -> calls.incrementAndGet()));
                Session session = lake.session()) {
            session.execute("CREATE FUNCTION twice(x INT) RETURNS INT AS 'x + x'");
            assertThat(rows(session, "SELECT twice(tick()) FROM VALUES (1), (2), (3)"))
                    .containsExactly("2", "4", "6");
        }
    }

    @Test
    void whatAFunctionThrowsOrWronglyReturnsIsAClearError() {
        try (Lakehouse lake = open(
                        ScalarFunction.of("parse", String.class, Long.class, Long::parseLong),
                        new ScalarFunction("wrong", List.of(), SqlType.BIGINT, true, values -> "text"));
                Session session = lake.session()) {
            assertThatThrownBy(() -> session.execute("SELECT parse($1) FROM VALUES ('1'), ('x')"))
                    .hasFieldOrPropertyWithValue("code", ErrorCode.INVALID_ARGUMENT)
                    .hasMessageContainingAll("Function PARSE threw", "column 8")
                    .hasCauseInstanceOf(NumberFormatException.class);
            assertThatThrownBy(() -> session.execute("SELECT wrong()")).hasMessageContaining("returned a String");
        }
    }

    @Test
    void aNameThatIsTakenIsRefused() {
        assertThatThrownBy(() -> open(ScalarFunction.of("upper", String.class, String.class, text -> text)))
                .hasFieldOrPropertyWithValue("code", ErrorCode.OBJECT_EXISTS);
    }
}
