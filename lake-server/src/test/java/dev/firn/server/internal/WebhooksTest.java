package dev.firn.server.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.runtime.internal.lake.Instruments;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WebhooksTest {
    private static final String PENDING =
            "SELECT PARSE_JSON(SYSTEM$EXTERNAL_TABLE_PIPE_STATUS('t')):pendingFileCount::INT";

    @Test
    void anEventWaitsInTheInboxOfItsTableIfItsIntegrationIsEnabled(@TempDir Path folder) throws IOException {
        try (ServedLake lake = new ServedLake(folder, false, Optional.empty(), Instruments.of(Clock.systemUTC()))) {
            lake.sql(
                    "CREATE NOTIFICATION INTEGRATION hook NOTIFICATION_PROVIDER = WEBHOOK",
                    "CREATE STAGE s URL = 's3://b/' ENDPOINT = 'http://" + lake.host()
                            + "' CREDENTIALS = (AWS_KEY_ID = 'a' AWS_SECRET_KEY = 'b')",
                    "CREATE EXTERNAL TABLE t LOCATION = @s/in/ FILE_FORMAT = (TYPE = JSON) REFRESH_ON_CREATE = FALSE");

            for (String key : List.of("in%2Fa.json", "in/a.json", "out/b.json", "in/folder/")) {
                assertThat(lake.request("POST /notifications/hook", event(key))).startsWith("HTTP/1.1 204");
            }
            assertThat(lake.request("POST /notifications/hook", "{}")).startsWith("HTTP/1.1 400");
            assertThat(lake.request("POST /notifications/other", event("in/c.json")))
                    .startsWith("HTTP/1.1 404");
            lake.sql("ALTER NOTIFICATION INTEGRATION hook SET ENABLED = FALSE");
            assertThat(lake.request("POST /notifications/hook", event("in/c.json")))
                    .contains("disabled");

            assertThat(lake.rows(PENDING)).containsExactly("1");
            assertThat(lake.faults).isEmpty();
        }
    }

    private static String event(String key) {
        return "{\"Records\": [{\"s3\": {\"bucket\": {\"name\": \"b\"}, \"object\": {\"key\": \"" + key + "\"}}}]}";
    }
}
