package dev.firn.statement.internal.catalog;

import static dev.firn.statement.internal.catalog.CatalogOption.ACCESS_DELEGATION_MODE;
import static dev.firn.statement.internal.catalog.CatalogOption.AWS_KEY_ID;
import static dev.firn.statement.internal.catalog.CatalogOption.AWS_SECRET_KEY;
import static dev.firn.statement.internal.catalog.CatalogOption.AWS_TOKEN;
import static dev.firn.statement.internal.catalog.CatalogOption.BASE_LOCATION;
import static dev.firn.statement.internal.catalog.CatalogOption.BEARER_TOKEN;
import static dev.firn.statement.internal.catalog.CatalogOption.CATALOG_API_TYPE;
import static dev.firn.statement.internal.catalog.CatalogOption.CATALOG_CLASS;
import static dev.firn.statement.internal.catalog.CatalogOption.CATALOG_NAME;
import static dev.firn.statement.internal.catalog.CatalogOption.CATALOG_NAMESPACE;
import static dev.firn.statement.internal.catalog.CatalogOption.CATALOG_URI;
import static dev.firn.statement.internal.catalog.CatalogOption.EXTERNAL_VOLUME;
import static dev.firn.statement.internal.catalog.CatalogOption.GLUE_AWS_ROLE_ARN;
import static dev.firn.statement.internal.catalog.CatalogOption.GLUE_CATALOG_ID;
import static dev.firn.statement.internal.catalog.CatalogOption.GLUE_REGION;
import static dev.firn.statement.internal.catalog.CatalogOption.OAUTH_ALLOWED_SCOPES;
import static dev.firn.statement.internal.catalog.CatalogOption.OAUTH_CLIENT_ID;
import static dev.firn.statement.internal.catalog.CatalogOption.OAUTH_CLIENT_SECRET;
import static dev.firn.statement.internal.catalog.CatalogOption.OAUTH_TOKEN_URI;
import static dev.firn.statement.internal.catalog.CatalogOption.PREFIX;
import static dev.firn.statement.internal.catalog.CatalogOption.SIGV4_EXTERNAL_ID;
import static dev.firn.statement.internal.catalog.CatalogOption.SIGV4_IAM_ROLE;
import static dev.firn.statement.internal.catalog.CatalogOption.SIGV4_SIGNING_REGION;
import static dev.firn.statement.internal.catalog.CatalogOption.TYPE;
import static dev.firn.statement.internal.catalog.CatalogOption.WAREHOUSE;

import dev.firn.api.FirnException;
import dev.firn.api.Name;
import dev.firn.catalog.CatalogSpec;
import dev.firn.catalog.spi.integration.CatalogIntegration;
import dev.firn.catalog.spi.integration.CatalogSources;
import dev.firn.catalog.spi.integration.CatalogSources.Aws;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.schema.NewTable;
import dev.firn.catalog.spi.staging.Secret;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.ddl.SourceMap;
import dev.firn.volume.spi.location.AssumedRole;
import dev.firn.volume.spi.location.Urls;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Turns the spec of a catalog integration into the properties that Iceberg's catalogs take, and checks it on the way. */
final class CatalogProperties {
    private static final String AWS = Aws.PROVIDER + ".";
    private static final Pattern SECRET = Pattern.compile("(?i)secret|password|token$|credential$|key|authorization|@");
    private static final Pattern OWN_PROPERTY = Pattern.compile("io-impl|catalog-impl|firn\\..*");

    private final CatalogSpec spec;
    private final SourceMap source;
    private final Set<String> unused = new TreeSet<>();
    private final Map<String, String> properties = new HashMap<>();
    private final Map<String, Secret> secrets = new HashMap<>();
    private final Map<String, String> shown = new TreeMap<>();

    private enum Authentication {
        OAUTH,
        BEARER,
        SIGV4,
        NONE
    }

    private enum Delegation {
        EXTERNAL_VOLUME_CREDENTIALS,
        VENDED_CREDENTIALS
    }

    private enum Api {
        PUBLIC,
        PRIVATE,
        AWS_GLUE,
        AWS_PRIVATE_GLUE,
        AWS_S3TABLES,
        AWS_PRIVATE_S3TABLES,
        AWS_API_GATEWAY,
        AWS_PRIVATE_API_GATEWAY;

        String signingName() {
            return name().endsWith("GLUE") ? "glue" : name().endsWith("S3TABLES") ? "s3tables" : "execute-api";
        }
    }

    private CatalogProperties(CatalogSpec spec, SourceMap source) {
        this.spec = spec;
        this.source = source;
        unused.addAll(spec.options().keySet());
        unused.addAll(spec.secrets().keySet());
    }

    static CatalogIntegration of(CatalogSpec spec, SourceMap source, StatementContext context) {
        return new CatalogProperties(spec, source).integration(context);
    }

    /** Tells whether one of the PROPERTIES is stored and shown as a secret. */
    static boolean isSecret(String key, String value) {
        return SECRET.matcher(key).find() || SECRET.matcher(value).find();
    }

    private CatalogIntegration integration(StatementContext context) {
        source.option(CatalogSql.SOURCE).locate(() -> CatalogSources.named(spec.source()));
        Optional<String> volumeId = Optional.empty();
        switch (spec.source()) {
            case CatalogIntegration.OBJECT_STORE -> volumeId = folder(context);
            case "ICEBERG_REST", "POLARIS" -> rest();
            case "GLUE" -> glue();
            case CatalogSources.ANY_CLASS ->
                properties.put(
                        "catalog-impl",
                        CatalogSources.catalogClass(required(CATALOG_CLASS)).getName());
            default -> {}
        }
        spec.properties().forEach(this::property);
        List<String> namespace =
                text(CATALOG_NAMESPACE).map(CatalogIntegration::levels).orElse(List.of());
        for (String option : unused) {
            throw source.invalid(option, "does not go with this " + CatalogSql.SOURCE + " and type of authentication");
        }
        int seconds = PollInterval.seconds(CatalogSql.INTERVAL, spec.refreshInterval());
        return new CatalogIntegration(
                spec.source(), properties, secrets, namespace, volumeId, shown, spec.enabled(), seconds);
    }

    private Optional<String> folder(StatementContext context) {
        if (!spec.properties().isEmpty()) {
            unused.add("PROPERTIES");
        }
        return text(EXTERNAL_VOLUME).map(name -> {
            text(BASE_LOCATION)
                    .map(NewTable::checked)
                    .ifPresent(folder -> properties.put(CatalogSources.FOLDER, folder));
            return source.option(EXTERNAL_VOLUME.name())
                    .locate(() -> context.require(Kinds.EXTERNAL_VOLUME, Name.parse(name))
                            .id());
        });
    }

    private void rest() {
        properties.put("uri", url(CATALOG_URI).orElseThrow(() -> missing(CATALOG_URI)));
        text(PREFIX).ifPresent(prefix -> properties.put("prefix", prefix));
        text(CATALOG_NAME).or(() -> text(WAREHOUSE)).ifPresent(name -> properties.put("warehouse", name));
        if (spec.source().equals("POLARIS") && !properties.containsKey("warehouse")) {
            throw missing(CATALOG_NAME);
        }
        Api api = choice(CATALOG_API_TYPE, Api.class).orElse(Api.PUBLIC);
        choice(ACCESS_DELEGATION_MODE, Delegation.class)
                .filter(Delegation.VENDED_CREDENTIALS::equals)
                .ifPresent(mode -> properties.put(CatalogSources.DELEGATION, "vended-credentials"));
        authentication(api, Urls.asFolder(required(CATALOG_URI)) + "v1/oauth/tokens");
    }

    private void authentication(Api api, String usualTokenUri) {
        switch (choice(TYPE, Authentication.class).orElse(Authentication.NONE)) {
            case OAUTH -> {
                properties.put("rest.auth.type", "oauth2");
                properties.put("oauth2-server-uri", url(OAUTH_TOKEN_URI).orElse(usualTokenUri));
                properties.put(CatalogSources.OAUTH_CLIENT_ID, required(OAUTH_CLIENT_ID));
                secret(OAUTH_CLIENT_SECRET);
                text(OAUTH_ALLOWED_SCOPES).ifPresent(scopes -> properties.put("scope", scopes));
            }
            case BEARER -> {
                properties.put("rest.auth.type", "oauth2");
                properties.put("oauth2-server-uri", usualTokenUri);
                secret(BEARER_TOKEN);
            }
            case SIGV4 -> {
                properties.put("rest.auth.type", "sigv4");
                properties.put("rest.auth.sigv4.delegate-auth-type", "none");
                properties.put("rest.signing-name", api.signingName());
                signer(SIGV4_IAM_ROLE, SIGV4_SIGNING_REGION, "rest.signing-region");
            }
            case NONE -> {}
        }
    }

    /** Snowflake has two forms for Glue: with options of its own, and with those of a REST catalog. */
    private void glue() {
        if (Stream.of(TYPE, CATALOG_NAME, CATALOG_API_TYPE)
                .allMatch(option -> option.in(spec).isEmpty())) {
            text(GLUE_CATALOG_ID).ifPresent(id -> properties.put("glue.id", id));
            signer(GLUE_AWS_ROLE_ARN, GLUE_REGION, "client.region");
            return;
        }
        text(CATALOG_NAME).ifPresent(id -> properties.put("glue.id", id));
        if (choice(CATALOG_API_TYPE, Api.class)
                .filter(api -> !api.signingName().equals("glue"))
                .isPresent()) {
            throw source.invalid(CATALOG_API_TYPE.name(), "must be AWS_GLUE");
        } else if (!choice(TYPE, Authentication.class).equals(Optional.of(Authentication.SIGV4))) {
            throw source.invalid(TYPE.name(), "must be SIGV4");
        }
        signer(SIGV4_IAM_ROLE, SIGV4_SIGNING_REGION, "client.region");
    }

    private void signer(CatalogOption role, CatalogOption region, String regionProperty) {
        properties.put(Aws.PROVIDER, Aws.PROVIDER_CLASS);
        text(role).ifPresent(arn -> {
            properties.put(AWS + Aws.ROLE, new AssumedRole(arn, null).arn());
            text(SIGV4_EXTERNAL_ID).ifPresent(id -> properties.put(AWS + Aws.EXTERNAL_ID, id));
        });
        text(region).ifPresent(name -> {
            properties.put(regionProperty, name);
            properties.put(AWS + Aws.REGION, name);
        });
        if (Stream.of(AWS_KEY_ID, AWS_SECRET_KEY, AWS_TOKEN)
                .anyMatch(key -> key.in(spec).isPresent())) {
            secret(AWS_KEY_ID);
            secret(AWS_SECRET_KEY);
            AWS_TOKEN.in(spec).ifPresent(token -> secret(AWS_TOKEN));
        }
    }

    private void property(String key, String value) {
        if (OWN_PROPERTY.matcher(key).matches()) {
            throw source.invalid(key, "is a property that Firn sets itself");
        }
        shown.put(key, isSecret(key, value) ? "****" : value);
        if (isSecret(key, value)) {
            secrets.put(key, new Secret(value));
        } else {
            properties.put(key, value);
        }
    }

    private void secret(CatalogOption option) {
        unused.remove(option.name());
        String value = option.in(spec).filter(text -> !text.isBlank()).orElseThrow(() -> missing(option));
        secrets.put(option.secretProperty, new Secret(value));
    }

    private Optional<String> url(CatalogOption option) {
        return text(option).map(url -> {
            if (!url.matches("(?i)https?://[^/@?#\\s]+(/[^?#\\s]*)?")) {
                throw source.invalid(
                        option.name(), "must be http[s]://host[:port][/path], with no user name or password");
            }
            return url;
        });
    }

    private String required(CatalogOption option) {
        return text(option).orElseThrow(() -> missing(option));
    }

    private FirnException missing(CatalogOption option) {
        return source.invalid(option.name(), "is required");
    }

    private Optional<String> text(CatalogOption option) {
        unused.remove(option.name());
        option.in(spec).ifPresent(value -> shown.put(option.name(), value));
        return option.in(spec);
    }

    private <E extends Enum<E>> Optional<E> choice(CatalogOption option, Class<E> choices) {
        return text(option)
                .map(word -> Stream.of(choices.getEnumConstants())
                        .filter(choice -> choice.name().equals(word))
                        .findFirst()
                        .orElseThrow(() -> source.invalid(
                                option.name(), "must be one of " + Arrays.toString(choices.getEnumConstants()))));
    }
}
