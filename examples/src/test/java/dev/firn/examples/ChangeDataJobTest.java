package dev.firn.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.api.Row;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ChangeDataJobTest {
    @Test
    void theLatestChangeOfEachCustomerCountsHoweverOftenTheJobRuns(@TempDir Path dir) {
        for (int run = 0; run < 2; run++) {
            try (Lakehouse lake = Lakehouse.open(dir.toString());
                    Session session = lake.session()) {
                assertThat(ChangeDataJob.run(session)).map(Row::toString).containsExactly("NO|1", "NP|1");
            }
        }
    }
}
