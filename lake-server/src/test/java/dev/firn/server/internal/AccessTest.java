package dev.firn.server.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.runtime.internal.lake.Instruments;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AccessTest {
    private static final String TOKEN = "0123456789abcdef";
    private static final String CONFIG = "GET /v1/config";

    @TempDir
    Path dir;

    private ServedLake serve(Optional<String> token) throws IOException {
        return new ServedLake(dir, false, token, Instruments.of(Clock.systemUTC()));
    }

    @Test
    void anAddressBeyondLoopbackNeedsATokenBeforeAnythingIsBound() throws IOException {
        for (String literal : List.of("0.0.0.0", "::", "192.0.2.1")) {
            InetAddress address = InetAddress.getByName(literal);
            assertThatThrownBy(() -> new Authenticator(address, Optional.empty()))
                    .hasMessageContaining("needs a token");
            assertThatThrownBy(() -> new Authenticator(address, Optional.of("")))
                    .hasMessageContaining("at least 16");
            assertThat(new Authenticator(address, Optional.of(TOKEN)).address()).isEqualTo(address);
        }
    }

    @Test
    void withoutATokenOtherSitesAndOtherNamesAreRefused() throws IOException {
        try (ServedLake lake = serve(Optional.empty())) {
            String host = "Host: " + lake.host();
            assertThat(List.of(
                            lake.send(CONFIG, "", host),
                            lake.send(CONFIG, "", "Host: localhost:9000"),
                            lake.send(
                                    CONFIG, "", host, "Origin: http://" + lake.host(), "Sec-Fetch-Site: same-origin")))
                    .allMatch(response -> response.startsWith("HTTP/1.1 200"));
            assertThat(List.of(
                            lake.send(CONFIG, "", "Host: pages.example"),
                            lake.send(CONFIG, "", "Host: 127.0.0.1.pages.example"),
                            lake.send(CONFIG, "", host, "Origin: http://pages.example"),
                            lake.send(CONFIG, "", host, "Origin: http://127.0.0.1:1"),
                            lake.send(CONFIG, "", host, "Origin: null"),
                            lake.send(CONFIG, "", host, "Sec-Fetch-Site: cross-site")))
                    .allSatisfy(response ->
                            assertThat(response).startsWith("HTTP/1.1 403").contains("Without a token"));
        }
    }

    @Test
    void withATokenEveryRequestMustShowIt() throws IOException {
        try (ServedLake lake = serve(Optional.of(TOKEN))) {
            assertThat(lake.client(Map.of("token", TOKEN)).listNamespaces()).hasToString("[public]");
            assertThat(lake.send(CONFIG, "", "Host: lake.example", "Authorization: bearer " + TOKEN))
                    .startsWith("HTTP/1.1 200");
            assertThatThrownBy(() -> lake.client(Map.of("token", TOKEN + "0")))
                    .hasMessageContaining("no valid bearer token");
            assertThat(List.of(lake.request(CONFIG, ""), lake.request("GET /nothing", "")))
                    .allSatisfy(response ->
                            assertThat(response).startsWith("HTTP/1.1 401").contains("WWW-Authenticate: Bearer"));
        }
    }

    @Test
    void aReadOnlyServerRefusesEveryEndpointThatWrites() throws IOException {
        try (ServedLake lake = serve(Optional.empty())) {
            lake.sql("CREATE TABLE t (n INT)");
            for (String target : List.of(
                    "POST /v1/namespaces",
                    "POST /v1/namespaces/public/properties",
                    "DELETE /v1/namespaces/public",
                    "POST /v1/namespaces/public/tables",
                    "POST /v1/MAIN/namespaces/public/tables/t",
                    "DELETE /v1/namespaces/public/tables/t",
                    "POST /v1/tables/rename",
                    "POST /v1/transactions/commit")) {
                assertThat(lake.request(target, "{}"))
                        .as(target)
                        .startsWith("HTTP/1.1 403")
                        .contains("--allow-writes");
            }
            assertThat(lake.request("HEAD /v1/namespaces/public/tables/t", "")).startsWith("HTTP/1.1 204");
        }
    }
}
