package dev.firn.catalog;

import dev.firn.api.ErrorCode;
import dev.firn.api.Name;
import dev.firn.api.ObjectSpec;
import dev.firn.api.spi.annotation.Internal;
import java.net.URI;
import java.time.Duration;
import java.util.Collections;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/**
 * A catalog integration: how to reach an external Iceberg catalog. Creating one fails if the spec has a setting that its
 * kind of catalog has no use for. A secret is a literal, which is stored encrypted, or {@code env:NAME}.
 *
 * <pre>{@code
 * session.catalogs().createOrAlter(CatalogSpec.rest("corp", URI.create("https://catalog.example.com"))
 *         .warehouse("analytics")
 *         .bearerToken("env:CATALOG_TOKEN"));
 * }</pre>
 */
public final class CatalogSpec extends ObjectSpec<CatalogSpec> {
    private static final Duration USUAL_INTERVAL = Duration.ofSeconds(30);
    private static final Key<String> SOURCE = new Key<>("source");
    private static final Key<Map<String, String>> OPTIONS = new Key<>("options");
    private static final Key<Hidden> SECRETS = new Key<>("secrets");
    private static final Key<Hidden> PROPERTIES = new Key<>("properties");
    private static final Key<Boolean> ENABLED = new Key<>("enabled");
    private static final Key<Duration> REFRESH_INTERVAL = new Key<>("refreshInterval");

    /** Values that may be secrets. */
    private record Hidden(Map<String, String> values) {
        @Override
        public String toString() {
            return values.keySet().toString();
        }
    }

    private CatalogSpec(Values values) {
        super(values, CatalogSpec::new);
    }

    /** Returns the spec of an Iceberg REST catalog that asks for no authentication. */
    public static CatalogSpec rest(String name, URI uri) {
        if (uri.getRawUserInfo() != null) {
            throw ErrorCode.INVALID_OPTION.error("The URI of a catalog cannot hold a user name or password");
        }
        return of(name, "ICEBERG_REST").option("CATALOG_URI", uri.toString());
    }

    /** Returns the spec of the AWS Glue catalog that the AWS default chain leads to. */
    public static CatalogSpec glue(String name) {
        return of(name, "GLUE");
    }

    /** Returns the spec of a file-based catalog, whose namespaces and tables are the folders of an external volume. */
    public static CatalogSpec folder(String name, String volume) {
        return of(name, "OBJECT_STORE")
                .option("EXTERNAL_VOLUME", Name.parse(volume).toString());
    }

    /** Returns the spec of an integration without a catalog, for tables that each name their metadata file. */
    public static CatalogSpec metadataFiles(String name) {
        return of(name, "OBJECT_STORE");
    }

    /** Returns the spec of a catalog that the {@link CatalogSource} of this name opens, from its {@link #property} values. */
    public static CatalogSpec of(String name, String source) {
        return new CatalogSpec(Values.named(Name.parse(name))).with(SOURCE, source.toUpperCase(Locale.ROOT));
    }

    /** Returns the CATALOG_SOURCE, such as {@code ICEBERG_REST}. */
    public String source() {
        return get(SOURCE).orElseThrow();
    }

    /** Sets the warehouse that a REST catalog is asked for. */
    public CatalogSpec warehouse(String warehouse) {
        return option("CATALOG_NAME", warehouse);
    }

    /** Sets the namespace, with dots between its levels, of tables that name none. */
    public CatalogSpec namespace(String namespace) {
        return option("CATALOG_NAMESPACE", namespace);
    }

    /** Puts a file-based catalog in a folder of its volume. */
    public CatalogSpec baseLocation(String folder) {
        return option("BASE_LOCATION", folder);
    }

    /** Reaches a table's files with the keys that a REST catalog hands out, and not with the volume's. */
    public CatalogSpec vendedCredentials() {
        return option("ACCESS_DELEGATION_MODE", "VENDED_CREDENTIALS");
    }

    /** Signs in to a REST catalog with a token. */
    public CatalogSpec bearerToken(String token) {
        return option("TYPE", "BEARER").secret("BEARER_TOKEN", token);
    }

    /** Signs in to a REST catalog with OAuth's client credentials. */
    public CatalogSpec oauth(String clientId, String clientSecret, String... scopes) {
        CatalogSpec spec =
                option("TYPE", "OAUTH").option("OAUTH_CLIENT_ID", clientId).secret("OAUTH_CLIENT_SECRET", clientSecret);
        return scopes.length == 0 ? spec : spec.option("OAUTH_ALLOWED_SCOPES", String.join(" ", scopes));
    }

    /** Asks another server than the catalog for OAuth tokens. */
    public CatalogSpec oauthTokenUri(URI uri) {
        return option("OAUTH_TOKEN_URI", uri.toString());
    }

    /** Signs the requests to a REST catalog on AWS, whose API type is AWS_GLUE, AWS_S3TABLES or AWS_API_GATEWAY. */
    public CatalogSpec sigV4(String apiType) {
        return option("TYPE", "SIGV4").option("CATALOG_API_TYPE", apiType.toUpperCase(Locale.ROOT));
    }

    /** Sets the region of Glue, or of a catalog that takes {@link #sigV4}. */
    public CatalogSpec region(String region) {
        return option(isPlainGlue() ? "GLUE_REGION" : "SIGV4_SIGNING_REGION", region);
    }

    /** Signs as an AWS role. */
    public CatalogSpec assumeRole(String arn) {
        return option(isPlainGlue() ? "GLUE_AWS_ROLE_ARN" : "SIGV4_IAM_ROLE", arn);
    }

    /** Signs with these AWS keys, in place of the default chain. */
    public CatalogSpec credentials(String keyId, String secretKey) {
        return secret("AWS_KEY_ID", keyId).secret("AWS_SECRET_KEY", secretKey);
    }

    private boolean isPlainGlue() {
        return source().equals("GLUE") && !options().containsKey("TYPE");
    }

    /** Returns all the options that are no secrets, by their names in SQL, such as {@code CATALOG_URI}. */
    public Map<String, String> options() {
        return get(OPTIONS).orElse(Map.of());
    }

    /** Sets an option by its name in SQL, such as {@code PREFIX} or {@code GLUE_CATALOG_ID}. It is not for secrets. */
    public CatalogSpec option(String name, String value) {
        return with(OPTIONS, plus(options(), name.toUpperCase(Locale.ROOT), value));
    }

    /** Sets a property of Iceberg's catalog client, such as {@code glue.endpoint}. */
    public CatalogSpec property(String key, String value) {
        return with(PROPERTIES, new Hidden(plus(properties(), key, value)));
    }

    /** Tells whether the integration may be used, as it may by default. */
    public boolean enabled() {
        return get(ENABLED).orElse(true);
    }

    /** Says whether the integration may be used. */
    public CatalogSpec enabled(boolean enabled) {
        return with(ENABLED, enabled ? null : false);
    }

    /** Returns how often tables with AUTO_REFRESH are looked at: by default every 30 seconds. */
    public Duration refreshInterval() {
        return get(REFRESH_INTERVAL).orElse(USUAL_INTERVAL);
    }

    /** Sets how often tables with AUTO_REFRESH are looked at, from 30 seconds to a day. */
    public CatalogSpec refreshInterval(Duration interval) {
        return with(REFRESH_INTERVAL, interval.equals(USUAL_INTERVAL) ? null : interval);
    }

    @Internal
    public Map<String, String> properties() {
        return get(PROPERTIES).map(Hidden::values).orElse(Map.of());
    }

    /** Returns the options that are secrets, by their names in SQL. */
    @Internal
    public Map<String, String> secrets() {
        return get(SECRETS).map(Hidden::values).orElse(Map.of());
    }

    @Internal
    public CatalogSpec secret(String name, String value) {
        return with(SECRETS, new Hidden(plus(secrets(), name, value)));
    }

    private static Map<String, String> plus(Map<String, String> map, String key, String value) {
        Map<String, String> more = new TreeMap<>(map);
        more.put(key, Objects.requireNonNull(value, key));
        return Collections.unmodifiableMap(more);
    }
}
