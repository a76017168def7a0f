package dev.firn.statement.internal.catalog;

import dev.firn.catalog.CatalogSpec;
import dev.firn.catalog.spi.integration.CatalogSources.Aws;
import java.util.Optional;
import java.util.stream.Stream;

/** The options of a catalog integration that a {@link CatalogSpec} holds by name, and where each stands in SQL. */
enum CatalogOption {
    CATALOG_NAMESPACE(Group.NONE),
    CATALOG_CLASS(Group.NONE),
    EXTERNAL_VOLUME(Group.NONE),
    BASE_LOCATION(Group.NONE),
    GLUE_CATALOG_ID(Group.NONE),
    GLUE_AWS_ROLE_ARN(Group.NONE),
    GLUE_REGION(Group.NONE),
    CATALOG_URI(Group.REST_CONFIG),
    PREFIX(Group.REST_CONFIG),
    CATALOG_NAME(Group.REST_CONFIG),
    WAREHOUSE(Group.REST_CONFIG),
    CATALOG_API_TYPE(Group.REST_CONFIG),
    ACCESS_DELEGATION_MODE(Group.REST_CONFIG),
    TYPE(Group.REST_AUTHENTICATION),
    OAUTH_TOKEN_URI(Group.REST_AUTHENTICATION),
    OAUTH_CLIENT_ID(Group.REST_AUTHENTICATION),
    OAUTH_CLIENT_SECRET(Group.REST_AUTHENTICATION, "credential"),
    OAUTH_ALLOWED_SCOPES(Group.REST_AUTHENTICATION),
    BEARER_TOKEN(Group.REST_AUTHENTICATION, "token"),
    SIGV4_IAM_ROLE(Group.REST_AUTHENTICATION),
    SIGV4_EXTERNAL_ID(Group.REST_AUTHENTICATION),
    SIGV4_SIGNING_REGION(Group.REST_AUTHENTICATION),
    AWS_KEY_ID(Group.CREDENTIALS, Aws.PROVIDER + "." + Aws.KEY_ID),
    AWS_SECRET_KEY(Group.CREDENTIALS, Aws.PROVIDER + "." + Aws.SECRET_KEY),
    AWS_TOKEN(Group.CREDENTIALS, Aws.PROVIDER + "." + Aws.TOKEN);

    /** The option in whose parentheses another stands. */
    enum Group {
        NONE,
        REST_CONFIG,
        REST_AUTHENTICATION,
        CREDENTIALS
    }

    final Group group;

    /** For a secret, the property of Iceberg's client that it is stored as; otherwise empty. */
    final String secretProperty;

    CatalogOption(Group group) {
        this(group, "");
    }

    CatalogOption(Group group, String secretProperty) {
        this.group = group;
        this.secretProperty = secretProperty;
    }

    boolean isSecret() {
        return !secretProperty.isEmpty();
    }

    Optional<String> in(CatalogSpec spec) {
        return Optional.ofNullable((isSecret() ? spec.secrets() : spec.options()).get(name()));
    }

    CatalogSpec set(CatalogSpec spec, String value) {
        return isSecret() ? spec.secret(name(), value) : spec.option(name(), value);
    }

    static boolean exists(String name) {
        return Stream.of(values()).anyMatch(option -> option.name().equals(name));
    }
}
