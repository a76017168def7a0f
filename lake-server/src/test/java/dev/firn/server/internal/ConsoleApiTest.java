package dev.firn.server.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.firn.catalog.spi.metastore.Metastore;
import dev.firn.runtime.internal.lake.Instruments;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConsoleApiTest {
    private static final String TOKEN = "0123456789abcdef";
    private static final Instruments PLAIN = Instruments.of(Clock.systemUTC());

    @TempDir
    Path dir;

    @Test
    void thePipelineShowsTablesSourcesAndRefreshesAndItsButtonsWork() throws IOException {
        try (ServedLake lake = new ServedLake(dir, true, Optional.empty(), PLAIN)) {
            lake.sql(
                    "CREATE TABLE t AS SELECT 1 AS n",
                    "CREATE DYNAMIC TABLE \"a'; b\" TARGET_LAG = '2 minutes' AS SELECT 6 / n AS n FROM t",
                    "CREATE DYNAMIC TABLE c TARGET_LAG = DOWNSTREAM AS SELECT * FROM t",
                    "INSERT INTO t VALUES (2), (3)");
            String odd = "?table=" + URLEncoder.encode("MAIN.PUBLIC.\"a'; b\"", UTF_8);

            assertThat(lake.request("POST /console/api/refresh" + odd, "")).startsWith("HTTP/1.1 200");
            lake.request("POST /console/api/suspend?table=c", "");
            lake.sql("INSERT INTO t VALUES (0)");
            assertThat(lake.request("POST /console/api/refresh" + odd, ""))
                    .startsWith("HTTP/1.1 400")
                    .containsIgnoringCase("division by zero")
                    .doesNotContain("ALTER");

            JsonNode pipeline = get(lake, "pipeline" + odd);
            assertThat(values(pipeline.get("sources"), "name", "kind")).containsExactly("MAIN.PUBLIC.T|TABLE");
            assertThat(values(pipeline.get("tables"), "label", "targetSeconds", "rows", "suspended", "failing"))
                    .containsExactly("a'; b|120|3|false|true", "C|null|1|true|false");
            assertThat(values(pipeline.get("refreshes"), "state", "trigger", "inserted"))
                    .containsExactly("FAILED|MANUAL|null", "SUCCEEDED|MANUAL|2", "SUCCEEDED|CREATION|1");
            assertThat(get(lake, "pipeline").get("refreshes")).hasSize(4);
            assertThat(values(get(lake, "table?table=t").get("latest"), "addedRows"))
                    .containsExactly("1", "2", "1");
            assertThat(get(lake, "dynamic-table" + odd).get("storedRows").asInt())
                    .isEqualTo(3);
        }
    }

    @Test
    void badRequestsAndAReadOnlyServerChangeNothing() throws IOException {
        try (ServedLake lake = new ServedLake(dir, false, Optional.empty(), PLAIN)) {
            assertThat(lake.request("POST /console/api/suspend?table=d", ""))
                    .startsWith("HTTP/1.1 403")
                    .contains("--allow-writes");
            assertThat(lake.request("GET /console/api/suspend?table=d", "")).startsWith("HTTP/1.1 404");
            assertThat(lake.request("GET /console/api/table", ""))
                    .startsWith("HTTP/1.1 400")
                    .contains("names no table");
            assertThat(lake.request("GET /console/api/table?table=a+b", "")).startsWith("HTTP/1.1 400");
            assertThat(lake.request("GET /console/api/table?table=gone", "")).startsWith("HTTP/1.1 404");
            assertThat(lake.send("GET /", "", "Host: pages.example")).startsWith("HTTP/1.1 403");
        }
    }

    @Test
    void withoutTheTokenThereIsOnlyTheEmptyPageAndTheHealth() throws IOException {
        try (ServedLake lake = new ServedLake(dir, true, Optional.of(TOKEN), PLAIN)) {
            assertThat(lake.request("GET /", "")).startsWith("HTTP/1.1 401").contains("default-src 'none'", "Sign in");
            assertThat(lake.request("GET /health", ""))
                    .startsWith("HTTP/1.1 200")
                    .endsWith("{\"status\":\"UP\"}");
            assertThat(List.of(lake.request("GET /console/api/pipeline", ""), lake.request("GET /metrics", "")))
                    .allMatch(response -> response.startsWith("HTTP/1.1 401"));
            assertThat(lake.send("GET /", "", "Host: lake.example", "Authorization: Bearer " + TOKEN))
                    .startsWith("HTTP/1.1 200");
        }
    }

    @Test
    void theMetricsFollowTablesRefreshesAndCommits() throws IOException {
        try (ServedLake lake = new ServedLake(dir, false, Optional.empty(), PLAIN)) {
            lake.sql(
                    "CREATE TABLE t AS SELECT 1 AS n",
                    "CREATE DYNAMIC TABLE \"d\" TARGET_LAG = '2 minutes' AS SELECT * FROM t",
                    "INSERT INTO t VALUES (2), (3)",
                    "ALTER DYNAMIC TABLE \"d\" REFRESH");
            String table = "table=\"MAIN.PUBLIC.\\\"d\\\"\"";

            assertThat(lake.request("GET /metrics", ""))
                    .contains(
                            "firn_lag_seconds{" + table + "} ",
                            "firn_target_lag_seconds{" + table + "} 120.0",
                            "firn_suspended{" + table + "} 0.0",
                            "firn_refreshes_seconds_count{action=\"INCREMENTAL\"," + table + "} 2",
                            "firn_refresh_rows_total{change=\"inserted\"," + table + "} 3.0",
                            "firn_commits_total{outcome=\"refused\"} 0.0",
                            "firn_cache_gets_total{result=\"hit\"} 0.0")
                    .containsPattern("firn_commits_total\\{outcome=\"done\"} [1-9]");
            lake.sql("DROP DYNAMIC TABLE \"d\"");
            assertThat(lake.request("GET /metrics", ""))
                    .doesNotContain("firn_lag_seconds{")
                    .contains("firn_dynamic_tables 0.0");
        }
    }

    @Test
    void theServerIsDownWhileItsMetastoreIs() throws IOException {
        AtomicReference<Metastore> store = new AtomicReference<>();
        try (ServedLake lake = new ServedLake(
                dir, false, Optional.empty(), PLAIN.withMetastore(opened -> store.updateAndGet(none -> opened)))) {
            store.get().close();
            assertThat(lake.request("GET /health", ""))
                    .startsWith("HTTP/1.1 503")
                    .endsWith("{\"status\":\"DOWN\"}");
        }
    }

    private static JsonNode get(ServedLake lake, String what) throws IOException {
        String response = lake.request("GET /console/api/" + what, "");
        assertThat(response).startsWith("HTTP/1.1 200");
        return new ObjectMapper().readTree(response.substring(response.indexOf("\r\n\r\n")));
    }

    private static List<String> values(JsonNode array, String... members) {
        return array.valueStream()
                .map(each -> Stream.of(members)
                        .map(member -> each.get(member).asText())
                        .collect(Collectors.joining("|")))
                .toList();
    }
}
