package dev.firn.server.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.runtime.internal.lake.Instruments;
import dev.firn.server.internal.console.ConsoleApi;
import dev.firn.server.internal.monitoring.MetricsHandler;
import dev.firn.server.internal.rest.RestCatalogHandler;
import dev.firn.server.internal.rest.RestEndpoints;
import dev.firn.server.internal.webhook.WebhookHandler;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.rest.Endpoint;
import org.apache.iceberg.rest.RESTCatalog;
import org.eclipse.jetty.server.Handler;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The server holds the bearer of a user's token to that user's privileges. */
class UserTokensTest {
    private static final String NAMESPACE = "{\"namespace\": [\"public\"], \"name\": \"secret\"}";
    private static final String CHANGE =
            "\"requirements\": [], \"updates\": [{\"action\": \"set-properties\", \"updates\": {\"a\": \"b\"}}]";

    private static final Map<Endpoint, String> BODIES = Map.of(
            Endpoint.V1_CREATE_NAMESPACE,
            "{\"namespace\": [\"other\"]}",
            Endpoint.V1_UPDATE_NAMESPACE,
            "{\"updates\": {\"a\": \"b\"}}",
            Endpoint.V1_CREATE_TABLE,
            "{\"name\": \"other\", \"stage-create\": true, \"schema\": {\"type\": \"struct\", \"fields\": [{\"id\": 1, \"name\": \"n\", \"type\": \"int\", \"required\": false}]}}",
            Endpoint.V1_UPDATE_TABLE,
            "{" + CHANGE + "}",
            Endpoint.V1_RENAME_TABLE,
            "{\"source\": " + NAMESPACE + ", \"destination\": " + NAMESPACE.replace("secret", "other") + "}",
            Endpoint.V1_COMMIT_TRANSACTION,
            "{\"table-changes\": [{\"identifier\": " + NAMESPACE + ", " + CHANGE + "}]}");

    /** The requests of each handler beside the REST catalog's. A new handler fails the test until it is here. */
    private static final Map<Class<?>, List<String>> OTHERS = Map.of(
            RestCatalogHandler.class, List.of(),
            WebhookHandler.class, List.of("POST /notifications/hook"),
            MetricsHandler.class, List.of("GET /metrics"),
            ConsoleApi.class,
                    List.of(
                            "GET /console/api/table?table=secret",
                            "GET /console/api/dynamic-table?table=secret_sum",
                            "POST /console/api/refresh?table=secret_sum",
                            "POST /console/api/suspend?table=secret_sum",
                            "POST /console/api/resume?table=secret_sum"));

    private Duration elapsed = Duration.ZERO;
    private ServedLake lake;
    private String token;

    @BeforeEach
    void start(@TempDir Path folder) throws IOException {
        Clock clock = ((java.time.InstantSource) () -> Instant.now().plus(elapsed)).withZone(ZoneOffset.UTC);
        lake = new ServedLake(folder, true, Optional.of("the-token-of-the-opener"), Instruments.of(clock));
        lake.sql("CREATE TABLE secret (n INT)", "CREATE ROLE r", "CREATE USER ann", "GRANT ROLE r TO USER ann");
        token = newToken("bi");
    }

    @AfterEach
    void stop() throws IOException {
        lake.close();
        assertThat(lake.faults).isEmpty();
    }

    @Test
    void everyRouteRefusesAUserWithNoGrantsAndShowsNothingToOneWhoMayOnlyEnter() throws IOException {
        lake.sql(
                "CREATE DYNAMIC TABLE secret_sum TARGET_LAG = DOWNSTREAM AS SELECT n FROM secret",
                "CREATE NOTIFICATION INTEGRATION hook NOTIFICATION_PROVIDER = WEBHOOK");
        assertThat(((Handler.Sequence) lake.routes.guarded()).getHandlers())
                .allSatisfy(handler -> assertThat(OTHERS).containsKey(handler.getClass()));
        assertRefusedBut(Set.of());

        enter();
        assertRefusedBut(Set.of(
                Endpoint.create("GET", "/v1/config"),
                Endpoint.V1_LIST_NAMESPACES,
                Endpoint.V1_LOAD_NAMESPACE,
                Endpoint.V1_NAMESPACE_EXISTS,
                Endpoint.V1_LIST_TABLES));
        assertThat(send("GET /console/api/pipeline", "", token))
                .startsWith("HTTP/1.1 200")
                .doesNotContainIgnoringCase("secret");
    }

    private void assertRefusedBut(Set<Endpoint> listings) throws IOException {
        for (Endpoint endpoint : RestEndpoints.ALL.keySet()) {
            String path = endpoint.path()
                    .replace("/{prefix}", "")
                    .replace("{namespace}", "public")
                    .replace("{table}", "secret");
            String answer = send(endpoint.httpMethod() + " " + path, BODIES.getOrDefault(endpoint, ""), token);
            if (listings.contains(endpoint)) {
                assertThat(answer).as("%s", endpoint).startsWith("HTTP/1.1 20").doesNotContain("secret");
            } else {
                assertThat(answer).as("%s", endpoint).matches("(?s)HTTP/1.1 40[34].*");
            }
        }
        for (String target : OTHERS.values().stream().flatMap(List::stream).toList()) {
            assertThat(send(target, "{\"Records\": []}", token))
                    .as(target)
                    .matches("(?s)HTTP/1.1 40[34].*(not authorized|MONITOR EXECUTION).*");
        }
    }

    @Test
    void loadingCommittingAndEvolvingEachTakeMore() {
        enter();
        RESTCatalog client = lake.client(Map.of("token", token));
        TableIdentifier name = TableIdentifier.of("public", "secret");
        lake.sql("GRANT INSERT ON TABLE secret TO r");
        assertThatThrownBy(() -> client.loadTable(name))
                .isInstanceOf(ForbiddenException.class)
                .hasMessageContaining("lacks SELECT");

        lake.sql("GRANT SELECT ON TABLE secret TO r");
        assertThatThrownBy(() -> client.loadTable(name).newAppend().commit()).hasMessageContaining("lacks UPDATE");

        lake.sql("GRANT UPDATE, DELETE ON TABLE secret TO r");
        Table table = client.loadTable(name);
        table.newAppend().commit();
        assertThatThrownBy(() -> table.updateSchema().renameColumn("n", "m").commit())
                .hasMessageContaining("lacks OWNERSHIP");
        assertThat(lake.session.table("secret").iceberg().snapshots()).hasSize(1);
    }

    @Test
    void aTokenEndsWithItsTermItsRemovalItsRoleOrItsUser() throws IOException {
        enter();
        String restricted = newToken("narrow ROLE_RESTRICTION = 'r' DAYS_TO_EXPIRY = 30");
        String removed = newToken("gone");
        lake.sql("ALTER USER ann REMOVE PAT gone");
        assertThat(statuses(token, restricted, removed)).containsExactly("200", "200", "401");

        lake.sql("ALTER USER ann SET DISABLED = TRUE");
        assertThat(statuses(token, restricted)).containsOnly("401");

        lake.sql("ALTER USER ann SET DISABLED = FALSE");
        elapsed = Duration.ofDays(16);
        assertThat(statuses(token, restricted)).containsExactly("401", "200");

        lake.sql("REVOKE ROLE r FROM USER ann");
        assertThat(statuses(restricted)).containsOnly("401");
    }

    private List<String> statuses(String... tokens) throws IOException {
        List<String> statuses = new ArrayList<>();
        for (String each : tokens) {
            statuses.add(send("GET /v1/config", "", each).substring(9, 12));
        }
        return statuses;
    }

    private void enter() {
        lake.sql("GRANT USAGE ON DATABASE main TO r", "GRANT USAGE ON SCHEMA main.public TO r");
    }

    private String newToken(String rest) {
        return lake.session
                .query("ALTER USER ann ADD PAT " + rest)
                .toList()
                .get(0)
                .text("token_secret");
    }

    private String send(String target, String body, String bearer) throws IOException {
        return lake.send(target, body, "Host: " + lake.host(), "Authorization: Bearer " + bearer);
    }
}
