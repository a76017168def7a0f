package dev.firn.rows;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Name;
import dev.firn.api.Row;
import dev.firn.api.spi.JavaColumns;
import dev.firn.dml.TypedTable;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A new lakehouse for each test, whose table is named T. */
abstract class RowsFixture {
    Lakehouse lake;
    Session session;

    @BeforeEach
    void open(@TempDir Path folder) {
        lake = Lakehouse.open(folder.toString());
        session = lake.session();
    }

    @AfterEach
    void close() {
        lake.close();
    }

    <T> TypedTable<T> table(String definition, Class<T> type) {
        session.execute("CREATE OR REPLACE TABLE t " + definition);
        return session.table("t").as(type);
    }

    /** Makes the table that a class asks for. */
    <T> TypedTable<T> table(Class<T> type) {
        return table(
                JavaColumns.of(type).stream()
                        .map(column -> Name.quote(column.name()) + " " + column.type())
                        .collect(Collectors.joining(", ", "(", ")")),
                type);
    }

    List<String> rows(String query) {
        return session.query(query).map(Row::toString).toList();
    }

    static void refused(ThrowingCallable call, ErrorCode code, String... words) {
        assertThatThrownBy(call).isInstanceOfSatisfying(FirnException.class, failure -> {
            assertThat(failure).hasMessageContainingAll(words);
            assertThat(failure.code()).as(failure.getMessage()).isEqualTo(code);
        });
    }
}
