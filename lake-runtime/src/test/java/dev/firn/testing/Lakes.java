package dev.firn.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Row;
import dev.firn.runtime.internal.lake.Instruments;
import dev.firn.runtime.internal.lake.OpenLakehouse;
import dev.firn.runtime.internal.settings.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Shorthand for tests of a whole lakehouse. */
public final class Lakes {
    /** A view K of the numbers N from 0 to 999, whose products make large inputs. */
    public static final String THOUSAND =
            "CREATE VIEW k AS SELECT index AS n FROM TABLE(FLATTEN(PARSE_JSON('[" + "0,".repeat(999) + "0]')))";

    private Lakes() {}

    public static Lakehouse instrumented(Path folder, UnaryOperator<Instruments> instruments) {
        return OpenLakehouse.open(
                folder.toString(),
                Settings.of(Map.of(), Map.of()),
                instruments.apply(Instruments.of(Clock.systemUTC())));
    }

    public static List<String> rows(Session session, String sql, Object... parameters) {
        return session.query(sql, parameters).toList().stream()
                .map(Row::toString)
                .toList();
    }

    public static void write(Path file, String text) throws IOException {
        Files.createDirectories(file.getParent());
        Files.writeString(file, text);
    }

    public static List<Path> filesUnder(Path folder) throws IOException {
        if (!Files.exists(folder)) {
            return List.of();
        }
        try (Stream<Path> files = Files.walk(folder)) {
            return files.filter(Files::isRegularFile).toList();
        }
    }

    /** Asserts that a call fails with a code, and with a message that holds some text. */
    public static void assertFails(ThrowingCallable call, ErrorCode code, String message) {
        assertThatThrownBy(call)
                .hasMessageContaining(message)
                .isInstanceOfSatisfying(
                        FirnException.class, e -> assertThat(e.code()).isEqualTo(code));
    }
}
