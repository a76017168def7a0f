package dev.firn.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.Lakehouse;
import dev.firn.Session;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ChangeDataJobTest {
    @Test
    void theLatestChangeOfEachCustomerCountsHoweverOftenTheJobRuns(@TempDir Path dir) {
        for (int run = 0; run < 2; run++) {
            try (Lakehouse lake = Lakehouse.open(dir.toString());
                    Session session = lake.session()) {
                assertThat(ChangeDataJob.run(session))
                        .containsExactly(new ChangeDataJob.Country("NO", 1), new ChangeDataJob.Country("NP", 1));
            }
        }
    }
}
