package dev.firn.it.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.api.ErrorCode;
import dev.firn.it.catalog.FakeCatalog.Reply;
import dev.firn.it.peer.Moto;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RestFaultsIT extends CommitFaults<FakeRest> {
    private int users;

    @Override
    FakeRest newCatalog() throws IOException {
        return new FakeRest(folder, volume + "/catalog");
    }

    @Override
    List<Reply> lostAnswers() {
        return List.of(
                FakeRest.error(503, "ServiceUnavailableException", "The proxy gave up"),
                FakeRest.error(409, "CommitFailedException", "The proxy's second try was refused"),
                new Reply(0, ""));
    }

    private CatalogUser user(String options) {
        return CatalogUser.of(folder.resolve("user" + ++users), volume, options);
    }

    private String oauth(String secret) {
        return """
                CATALOG_SOURCE = POLARIS REST_CONFIG = (CATALOG_URI = '%s' CATALOG_NAME = 'sales')
                REST_AUTHENTICATION = (TYPE = OAUTH OAUTH_CLIENT_ID = 'firn' OAUTH_CLIENT_SECRET = '%s'
                  OAUTH_ALLOWED_SCOPES = ('PRINCIPAL_ROLE:ALL'))""".formatted(catalog.uri(), secret);
    }

    @Test
    void refreshesOutliveManyTokens() {
        catalog.expireTokens();
        try (CatalogUser user = user(oauth(FakeRest.SECRET)).linked("s")) {
            user.run(
                    "CREATE TABLE t (n INT); CREATE DYNAMIC TABLE total TARGET_LAG = DOWNSTREAM AS SELECT SUM(n) n FROM t");
            for (int round = 1; round <= 6; round++) {
                catalog.expireTokens();
                user.run("INSERT INTO t VALUES (1)");
                catalog.onNextCommit(commit -> {
                    catalog.expireTokens();
                    return commit.get();
                });
                user.run("ALTER DYNAMIC TABLE total REFRESH");
            }
            assertThat(user.rows("SELECT n FROM total")).containsExactly("6");
        }
    }

    @Test
    void aWrongSecretIsNeverShownAndCanBeReplaced() {
        catalog.expireTokens();
        try (CatalogUser user = user(oauth("hunter2"))) {
            assertThatThrownBy(() -> user.linked("s"))
                    .hasMessageContaining("Check the integration's credentials")
                    .hasMessageNotContaining("hunter2");
            assertThat(user.rows("DESCRIBE CATALOG INTEGRATION outside")).noneMatch(row -> row.contains("hunter2"));
            user.run("ALTER CATALOG INTEGRATION outside SET REST_AUTHENTICATION = (OAUTH_CLIENT_SECRET = '"
                    + FakeRest.SECRET + "')");
            assertThat(user.linked("s").rows("SELECT CURRENT_SCHEMA()")).containsExactly("S");
        }
    }

    @Test
    void requestsCarryABearerTokenOrASignature() throws IOException {
        firn.run("CREATE TABLE t (n INT)");
        catalog.admit("Bearer abc"::equals);
        try (CatalogUser user =
                user(catalog.integration() + " REST_AUTHENTICATION = (TYPE = BEARER BEARER_TOKEN = 'abc')")) {
            user.linked("s").run("INSERT INTO t VALUES (1)");
        }
        // The keys are those that STS gave for the role, and so not the ones in the variables.
        catalog.admit(
                header -> header.matches("AWS4-HMAC-SHA256 Credential=ASIA\\w+/\\d+/eu-west-1/glue/aws4_request.*"));
        try (CatalogUser user = user("""
                CATALOG_SOURCE = ICEBERG_REST REST_CONFIG = (CATALOG_URI = '%s' CATALOG_API_TYPE = AWS_GLUE)
                REST_AUTHENTICATION = (TYPE = SIGV4 SIGV4_IAM_ROLE = 'arn:aws:iam::123456789012:role/lake' SIGV4_SIGNING_REGION = 'eu-west-1')
                PROPERTIES = ('client.credentials-provider.sts-endpoint' = '%s')""".formatted(catalog.uri(), Moto.endpoint()))) {
            user.linked("s").run("INSERT INTO t VALUES (2)");
            assertThat(user.rows("SELECT SUM(n) FROM t")).containsExactly("3");
        }
    }

    @Test
    void vendedKeysOpenFilesThatTheVolumesOwnCannot() {
        firn.run("CREATE TABLE t AS SELECT 1 n");
        try (CatalogUser user = user(catalog.integration())) {
            user.run("""
                    CREATE EXTERNAL VOLUME locked STORAGE_LOCATIONS = ((NAME = 'l' STORAGE_PROVIDER = 'S3' STORAGE_BASE_URL = '%s'
                      CREDENTIALS = (AWS_KEY_ID = 'nobody' AWS_SECRET_KEY = 'nothing')));
                    CREATE CATALOG INTEGRATION vending CATALOG_SOURCE = ICEBERG_REST TABLE_FORMAT = ICEBERG ENABLED = TRUE
                      REST_CONFIG = (CATALOG_URI = '%s' ACCESS_DELEGATION_MODE = VENDED_CREDENTIALS);
                    CREATE DATABASE plain LINKED_CATALOG = (CATALOG = 'outside') EXTERNAL_VOLUME = 'locked';
                    CREATE DATABASE vended LINKED_CATALOG = (CATALOG = 'vending') EXTERNAL_VOLUME = 'locked'""".formatted(volume, catalog.uri()));
            user.assertFails(ErrorCode.STORAGE_FAILURE, "SELECT n FROM plain.s.t");
            user.run("CREATE TABLE vended.s.u AS SELECT n + 1 n FROM vended.s.t; INSERT INTO vended.s.u VALUES (3)");
        }
        assertThat(firn.rows("SELECT SUM(n) FROM u")).containsExactly("5");
    }

    @Test
    void aForbiddenRefreshChangesNothingAndBlocksNothing() {
        firn.run(
                "CREATE TABLE t (n INT); CREATE DYNAMIC TABLE copy TARGET_LAG = DOWNSTREAM AS SELECT n FROM t; INSERT INTO t VALUES (1)");
        IntStream.range(0, 3)
                .forEach(i -> catalog.onNextCommit(commit -> FakeRest.error(403, "ForbiddenException", "Read only")));
        firn.assertFails(ErrorCode.STORAGE_FAILURE, "ALTER DYNAMIC TABLE copy REFRESH");
        firn.run("ALTER DYNAMIC TABLE copy SUSPEND");
        assertThat(other.rows("SELECT n FROM copy")).isEmpty();
    }
}
