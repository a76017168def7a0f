package dev.firn.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.Lakehouse;
import dev.firn.api.FirnException;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LakehouseServerTest {
    private static final String TOKEN = "0123456789abcdef";
    private static final String SCHEMAS = "/v1/namespaces";
    private static final String NEW_SCHEMA = "{\"namespace\": [\"fresh\"]}";

    private final HttpClient client = HttpClient.newHttpClient();
    private Lakehouse lake;

    @BeforeEach
    void open(@TempDir Path dir) {
        lake = Lakehouse.open(dir.toString());
    }

    @AfterEach
    void close() {
        lake.close();
    }

    private HttpResponse<String> send(URI server, String body, String token) throws IOException, InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(server.resolve(SCHEMAS))
                .header("Authorization", "Bearer " + token)
                .method(body.isEmpty() ? "GET" : "POST", HttpRequest.BodyPublishers.ofString(body))
                .build();
        return client.send(request, HttpResponse.BodyHandlers.ofString());
    }

    @Test
    void byDefaultItIsReadOnlyOnLoopbackAndLeavesTheLakehouseOpen() throws IOException, InterruptedException {
        LakehouseServer server = LakehouseServer.builder().port(0).start(lake);
        URI uri = server.uri();
        try (server) {
            assertThat(uri).hasHost("127.0.0.1");
            assertThat(send(uri, "", "none").body()).contains("public");
            assertThat(send(uri, NEW_SCHEMA, "none").body()).contains("read-only", "allowWrites");
        }

        server.join();
        server.close();
        assertThat(server.uri()).isEqualTo(uri);
        assertThat(lake.session().query("SHOW SCHEMAS LIKE 'fresh'").toList()).isEmpty();
    }

    @Test
    void withATokenAndWritesOnlyItsHolderWrites() throws IOException, InterruptedException {
        try (LakehouseServer server =
                LakehouseServer.builder().port(0).token(TOKEN).allowWrites(true).start(lake)) {
            assertThat(send(server.uri(), NEW_SCHEMA, "wrong").statusCode()).isEqualTo(401);
            assertThat(send(server.uri(), NEW_SCHEMA, TOKEN).statusCode()).isEqualTo(200);
        }

        assertThat(lake.session().query("SHOW SCHEMAS LIKE 'fresh'").toList()).hasSize(1);
    }

    /** These are only validated, so nothing would listen even if one were let through. */
    @Test
    void unsafeOrBadOptionsAreRefused() {
        Map.of(
                        "needs a token", LakehouseServer.builder().host("0.0.0.0"),
                        "at least 16", LakehouseServer.builder().token(null),
                        "no spaces", LakehouseServer.builder().token("hunter2"),
                        "from 0 to 65535", LakehouseServer.builder().port(65536),
                        "allows writes", LakehouseServer.builder().allowFilesIn("/imports"),
                        "absolute path",
                                LakehouseServer.builder().allowWrites(true).allowFilesIn("imports"))
                .forEach((message, builder) -> assertThatThrownBy(builder::validate)
                        .isInstanceOf(FirnException.class)
                        .hasMessageContaining(message)
                        .hasMessageNotContaining("hunter2"));
    }

    @Test
    void startRefusesBadOptionsATakenPortAndAClosedLakehouse() {
        assertThatThrownBy(
                        () -> LakehouseServer.builder().port(0).token("short").start(lake))
                .hasMessageContaining("at least 16");
        try (LakehouseServer first = LakehouseServer.builder().port(0).start(lake)) {
            assertThatThrownBy(() -> LakehouseServer.builder()
                            .port(first.uri().getPort())
                            .start(lake))
                    .hasMessageContaining("Cannot listen");
        }
        lake.close();
        assertThatThrownBy(() -> LakehouseServer.builder().port(0).start(lake)).hasMessageContaining("closed");
    }
}
