package dev.firn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NativeVariantTest {
    @Test
    void aNumberIsStoredExactlyOrRefused(@TempDir Path folder) {
        try (Lakehouse lake = Lakehouse.open(folder.toString());
                Session session = lake.session()) {
            session.execute("CREATE TABLE t (v VARIANT) ICEBERG_VERSION = 3");
            String insert = "INSERT INTO t SELECT PARSE_JSON(?)";
            for (String number :
                    List.of("12345678901234567890123.45", "18446744073709551615", "0.12345678901234567891")) {
                assertThatThrownBy(() -> session.execute(insert, "{\"a\":[" + number + "]}"))
                        .hasMessageContainingAll(number, "ICEBERG_VERSION = 2");
            }
            String exact = "[9223372036854775807,0.30000000000000004,\"12345678901234567890123\"]";
            session.execute(insert, exact);
            assertThat(session.query("SELECT v FROM t").toList())
                    .singleElement()
                    .hasToString(exact);
        }
    }
}
