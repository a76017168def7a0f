package dev.firn.statement.internal.catalog;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.catalog.internal.connection.CatalogConnections;
import dev.firn.catalog.internal.connection.CatalogStorage;
import dev.firn.catalog.internal.source.AwsKeys;
import dev.firn.catalog.internal.source.ClassSource;
import dev.firn.catalog.internal.source.FolderSource;
import dev.firn.catalog.internal.source.RestSource;
import dev.firn.catalog.spi.integration.CatalogIntegration;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.schema.NewTable;
import dev.firn.catalog.spi.staging.Secret;
import dev.firn.sql.spi.syntax.Options;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.ddl.StorageOptions;
import dev.firn.volume.spi.location.AssumedRole;
import dev.firn.volume.spi.location.Urls;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Turns the options of a catalog integration into the properties that Iceberg's catalogs take. */
final class IntegrationOptions {
    private static final String SOURCE = "CATALOG_SOURCE";
    private static final String CONFIG = "REST_CONFIG";
    private static final String AUTHENTICATION = "REST_AUTHENTICATION";
    private static final String AWS = AwsKeys.PROVIDER + ".";
    private static final Pattern SECRET = Pattern.compile("(?i)secret|password|token$|credential$|key|authorization|@");
    private static final Pattern OWN_PROPERTY = Pattern.compile("io-impl|catalog-impl|firn\\..*");

    private final Options options;
    private final Map<String, String> properties = new HashMap<>();
    private final Map<String, Secret> secrets = new HashMap<>();
    private final Map<String, String> shown = new TreeMap<>();

    private enum Format {
        ICEBERG,
        DELTA,
        HIVE,
        NONE
    }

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

    private IntegrationOptions(Options options) {
        this.options = options;
    }

    /** Reads all but COMMENT. The caller finishes. */
    static CatalogIntegration read(Options options, StatementContext context) {
        return new IntegrationOptions(options).read(context);
    }

    /** Returns an integration with what ALTER may set. */
    static CatalogIntegration alter(CatalogIntegration old, Options options) {
        IntegrationOptions changed = new IntegrationOptions(options);
        changed.properties.putAll(old.properties());
        changed.secrets.putAll(old.secrets());
        changed.shown.putAll(old.shown());
        options.group(AUTHENTICATION).ifPresent(group -> {
            changed.rotate(group, "OAUTH_CLIENT_SECRET", "credential");
            changed.rotate(group, "BEARER_TOKEN", "token");
            group.finish();
        });
        return changed.finish(old.source(), old.namespace(), old.volumeId(), old.enabled(), old.refreshSeconds());
    }

    private void rotate(Options group, String option, String key) {
        group.text(option).ifPresent(value -> {
            if (secrets.put(key, new Secret(value)) == null) {
                throw group.invalid(option, "does not fit the integration's type of authentication");
            }
        });
    }

    static Optional<Integer> seconds(Options options, String name) {
        return options.integer(name, 30, 86_400);
    }

    private CatalogIntegration read(StatementContext context) {
        String source = options.keyword(SOURCE).orElseThrow(() -> options.missing(SOURCE));
        Format format = options.choice("TABLE_FORMAT", Format.class).orElseThrow(() -> options.missing("TABLE_FORMAT"));
        if (format != Format.ICEBERG) {
            throw ErrorCode.UNSUPPORTED
                    .error("TABLE_FORMAT = " + format + " is not supported")
                    .at(options.position("TABLE_FORMAT"));
        } else if (!options.remaining().contains("ENABLED")) {
            throw options.missing("ENABLED");
        }
        try {
            CatalogConnections.source(source);
        } catch (FirnException e) {
            throw e.at(options.position(SOURCE));
        }
        Optional<String> volumeId = Optional.empty();
        switch (source) {
            case CatalogIntegration.OBJECT_STORE -> volumeId = folder(context);
            case "ICEBERG_REST", "POLARIS" -> rest(source.equals("POLARIS"));
            case "GLUE" -> glue();
            case ClassSource.NAME ->
                properties.put(
                        "catalog-impl",
                        ClassSource.find(required(options, "CATALOG_CLASS")).getName());
            default -> {}
        }
        if (!source.equals(CatalogIntegration.OBJECT_STORE)) {
            options.group("PROPERTIES").ifPresent(given -> given.remaining().forEach(key -> property(given, key)));
        }
        return finish(
                source,
                text(options, "CATALOG_NAMESPACE")
                        .map(IntegrationOptions::namespace)
                        .orElse(List.of()),
                volumeId,
                true,
                30);
    }

    private CatalogIntegration finish(
            String source, List<String> namespace, Optional<String> volumeId, boolean enabled, int seconds) {
        return new CatalogIntegration(
                source,
                properties,
                secrets,
                namespace,
                volumeId,
                shown,
                options.flag("ENABLED").orElse(enabled),
                seconds(options, "REFRESH_INTERVAL_SECONDS").orElse(seconds));
    }

    static List<String> namespace(String text) {
        List<String> levels = List.of(text.split("\\.", -1));
        if (levels.contains("")) {
            throw ErrorCode.INVALID_OPTION.error("'" + text + "' is not the name of a namespace");
        }
        return levels;
    }

    private Optional<String> folder(StatementContext context) {
        return options.name("EXTERNAL_VOLUME").map(name -> {
            CatalogObject<Kinds.ExternalVolume> volume = context.require(Kinds.EXTERNAL_VOLUME, name);
            shown.put("EXTERNAL_VOLUME", volume.name().toString());
            text(options, "BASE_LOCATION")
                    .map(NewTable::checked)
                    .ifPresent(folder -> properties.put(FolderSource.FOLDER, folder));
            return volume.id();
        });
    }

    private void rest(boolean polaris) {
        Options config = options.group(CONFIG).orElseThrow(() -> options.missing(CONFIG));
        properties.put("uri", url(config, "CATALOG_URI").orElseThrow(() -> config.missing("CATALOG_URI")));
        text(config, "PREFIX").ifPresent(prefix -> properties.put("prefix", prefix));
        text(config, "CATALOG_NAME")
                .or(() -> text(config, "WAREHOUSE"))
                .ifPresent(name -> properties.put("warehouse", name));
        if (polaris && !properties.containsKey("warehouse")) {
            throw config.missing("CATALOG_NAME");
        }
        Api api = choice(config, "CATALOG_API_TYPE", Api.class).orElse(Api.PUBLIC);
        choice(config, "ACCESS_DELEGATION_MODE", Delegation.class)
                .filter(Delegation.VENDED_CREDENTIALS::equals)
                .ifPresent(mode -> properties.put(CatalogStorage.DELEGATION, "vended-credentials"));
        config.finish();
        options.group(AUTHENTICATION).ifPresent(group -> authentication(group, api));
    }

    private void authentication(Options group, Api api) {
        switch (choice(group, "TYPE", Authentication.class).orElse(Authentication.OAUTH)) {
            case OAUTH -> {
                properties.put("rest.auth.type", "oauth2");
                properties.put(
                        "oauth2-server-uri",
                        url(group, "OAUTH_TOKEN_URI")
                                .orElse(Urls.asFolder(properties.getOrDefault("uri", "")) + "v1/oauth/tokens"));
                properties.put(RestSource.CLIENT_ID, required(group, "OAUTH_CLIENT_ID"));
                secret(group, "OAUTH_CLIENT_SECRET", "credential");
                group.texts("OAUTH_ALLOWED_SCOPES")
                        .map(scopes -> String.join(" ", scopes))
                        .ifPresent(scopes -> {
                            shown.put("OAUTH_ALLOWED_SCOPES", scopes);
                            properties.put("scope", scopes);
                        });
            }
            case BEARER -> {
                properties.put("rest.auth.type", "oauth2");
                properties.put(
                        "oauth2-server-uri", Urls.asFolder(properties.getOrDefault("uri", "")) + "v1/oauth/tokens");
                secret(group, "BEARER_TOKEN", "token");
            }
            case SIGV4 -> {
                properties.put("rest.auth.type", "sigv4");
                properties.put("rest.auth.sigv4.delegate-auth-type", "none");
                properties.put("rest.signing-name", api.signingName());
                signer(group, "SIGV4_IAM_ROLE", "SIGV4_SIGNING_REGION", "rest.signing-region");
            }
            case NONE -> {}
        }
        group.finish();
    }

    private void glue() {
        Optional<Options> config = options.group(CONFIG);
        if (config.isEmpty()) {
            text(options, "GLUE_CATALOG_ID").ifPresent(id -> properties.put("glue.id", id));
            signer(options, "GLUE_AWS_ROLE_ARN", "GLUE_REGION", "client.region");
            return;
        }
        text(config.get(), "CATALOG_NAME").ifPresent(id -> properties.put("glue.id", id));
        if (choice(config.get(), "CATALOG_API_TYPE", Api.class)
                .filter(api -> !api.signingName().equals("glue"))
                .isPresent()) {
            throw config.get().invalid("CATALOG_API_TYPE", "must be AWS_GLUE");
        }
        config.get().finish();
        Options group = options.group(AUTHENTICATION).orElseThrow(() -> options.missing(AUTHENTICATION));
        if (!choice(group, "TYPE", Authentication.class).equals(Optional.of(Authentication.SIGV4))) {
            throw group.invalid("TYPE", "must be SIGV4");
        }
        signer(group, "SIGV4_IAM_ROLE", "SIGV4_SIGNING_REGION", "client.region");
        group.finish();
    }

    private void signer(Options group, String roleOption, String regionOption, String regionKey) {
        properties.put(AwsKeys.PROVIDER, AwsKeys.class.getName());
        text(group, roleOption).ifPresent(arn -> {
            properties.put(AWS + AwsKeys.ROLE, new AssumedRole(arn, null).arn());
            text(group, "SIGV4_EXTERNAL_ID").ifPresent(id -> properties.put(AWS + AwsKeys.EXTERNAL_ID, id));
        });
        text(group, regionOption).ifPresent(region -> {
            properties.put(regionKey, region);
            properties.put(AWS + AwsKeys.REGION, region);
        });
        StorageOptions.credentials(options).ifPresent(keys -> {
            secrets.put(AWS + AwsKeys.KEY_ID, new Secret(keys.keyId()));
            secrets.put(AWS + AwsKeys.SECRET_KEY, new Secret(keys.secretKey()));
            Optional.ofNullable(keys.token()).ifPresent(token -> secrets.put(AWS + AwsKeys.TOKEN, new Secret(token)));
        });
    }

    private void property(Options given, String key) {
        String value = given.text(key).orElseThrow();
        if (OWN_PROPERTY.matcher(key).matches()) {
            throw given.invalid(key, "is a property that Firn sets itself");
        }
        boolean hidden = SECRET.matcher(key).find() || SECRET.matcher(value).find();
        shown.put(key, hidden ? "****" : value);
        if (hidden) {
            secrets.put(key, new Secret(value));
        } else {
            properties.put(key, value);
        }
    }

    private void secret(Options group, String option, String key) {
        secrets.put(
                key,
                new Secret(
                        group.text(option).filter(value -> !value.isBlank()).orElseThrow(() -> group.missing(option))));
    }

    private Optional<String> url(Options group, String name) {
        return text(group, name).map(url -> {
            if (!url.matches("(?i)https?://[^/@?#\\s]+(/[^?#\\s]*)?")) {
                throw group.invalid(name, "must be http[s]://host[:port][/path], with no user name or password");
            }
            return url;
        });
    }

    private String required(Options group, String name) {
        return text(group, name).orElseThrow(() -> group.missing(name));
    }

    private Optional<String> text(Options group, String name) {
        Optional<String> value = group.text(name);
        value.ifPresent(text -> shown.put(name, text));
        return value;
    }

    private <E extends Enum<E>> Optional<E> choice(Options group, String name, Class<E> choices) {
        Optional<E> value = group.choice(name, choices);
        value.ifPresent(chosen -> shown.put(name, chosen.name()));
        return value;
    }
}
