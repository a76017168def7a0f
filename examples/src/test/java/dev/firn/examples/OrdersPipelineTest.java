package dev.firn.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.api.Row;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OrdersPipelineTest {
    @Test
    void theScriptGivesTheSameSalesAndHistoryEachTimeItRuns(@TempDir Path dir) throws IOException {
        // The script's relative URLs start from the root of the checkout, which a test cannot make current.
        String script = Files.readString(Path.of("orders/pipeline.sql"))
                .replace("file://./examples/", "file://./")
                .replace("file://./lakehouse/", "file://" + dir + "/");
        for (int run = 0; run < 2; run++) {
            List<List<String>> results = new ArrayList<>();
            try (Lakehouse lake = Lakehouse.open(dir.toString());
                    Session session = lake.session()) {
                session.executeScript(
                        script,
                        rows -> results.add(
                                rows.toList().stream().map(Row::toString).toList()),
                        message -> {});
            }

            assertThat(results.get(results.size() - 2))
                    .containsExactly(
                            "2026-03-01|books|12.25|1",
                            "2026-03-01|camping|315.50|2",
                            "2026-03-01|climbing|520.00|2",
                            "2026-03-02|books|49.00|1",
                            "2026-03-02|camping|91.00|1",
                            "2026-03-02|climbing|95.00|1");
            assertThat(results.get(results.size() - 1))
                    .containsExactly("DAILY_SALES|INCREMENTAL|3|1|0", "DAILY_SALES|NO_DATA|0|0|0");
        }
    }
}
