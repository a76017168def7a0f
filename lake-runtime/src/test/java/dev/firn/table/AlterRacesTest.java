package dev.firn.table;

import static dev.firn.testing.Lakes.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** ALTER TABLE beside an open transaction of another session. */
class AlterRacesTest {
    @Test
    void aWriterFailsIfTheColumnsChangedButNotIfThePartitioningDid(@TempDir Path folder) {
        try (Lakehouse lake = Lakehouse.open(folder.toString());
                Session writer = lake.session();
                Session owner = lake.session()) {
            owner.execute("CREATE TABLE t (n INT)");
            for (String change : List.of("ALTER n SET NOT NULL", "ADD m INT DEFAULT 1")) {
                writer.execute("BEGIN");
                writer.execute("INSERT INTO t (n) VALUES (1)");
                owner.execute("ALTER TABLE t " + change);
                assertThatThrownBy(() -> writer.execute("COMMIT"))
                        .isInstanceOfSatisfying(
                                FirnException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.CONFLICT));
            }

            writer.execute("BEGIN");
            writer.execute("INSERT INTO t (n) VALUES (2)");
            owner.execute("ALTER TABLE t ADD PARTITION BY (n)");
            writer.execute("COMMIT");

            assertThat(rows(owner, "SELECT * FROM t WHERE n > 0")).containsExactly("2|1");
        }
    }
}
