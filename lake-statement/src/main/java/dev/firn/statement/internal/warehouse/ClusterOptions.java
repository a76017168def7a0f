package dev.firn.statement.internal.warehouse;

import dev.firn.catalog.internal.access.Privilege;
import dev.firn.catalog.internal.cluster.Cluster;
import dev.firn.catalog.internal.object.CatalogObject;
import dev.firn.catalog.internal.object.Kinds;
import dev.firn.catalog.internal.staging.Secret;
import dev.firn.sql.spi.syntax.Options;
import dev.firn.statement.spi.StatementContext;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the options of a warehouse of type TRINO. */
final class ClusterOptions {
    private static final String URL = "URL";
    private static final String VOLUME = "EXTERNAL_VOLUME";
    private static final String SMALL_STEP_ROWS = "SMALL_STEP_ROWS";
    private static final int DEFAULT_SMALL_STEP_ROWS = 10_000;
    private static final Pattern ADDRESS =
            Pattern.compile("jdbc:trino://[^/?@\\s]+(/[^?\\s]*)?(\\?(?<parameters>\\S*))?");
    private static final Pattern NOT_IN_URL =
            Pattern.compile("(?i)(^|&)(user|source|timezone|accessToken|extraCredentials|extraHeaders|\\w*password)=");

    /** The driver's property for each option that is a secret. */
    /** The driver's parameters that have it read a file, or sign in as the machine. */
    private static final Pattern USES_MACHINE =
            Pattern.compile("(?i)[?&](\\w*Path|Kerberos\\w*|SSLUseSystemKeyStore|externalAuthentication\\w*)=");

    private static final Map<String, String> SECRETS = Map.of(
            "PASSWORD", "password",
            "ACCESS_TOKEN", "accessToken",
            "SSL_KEY_STORE_PASSWORD", "SSLKeyStorePassword",
            "SSL_TRUST_STORE_PASSWORD", "SSLTrustStorePassword");

    private ClusterOptions() {}

    /** Returns a cluster with what the options give, and otherwise as it was. */
    static Cluster read(Options options, Optional<Cluster> old, StatementContext context) {
        String url = text(URL, options, old.map(Cluster::url));
        Matcher address = ADDRESS.matcher(url);
        if (!address.matches()) {
            throw options.invalid(URL, "must be like jdbc:trino://host:8080");
        } else if (NOT_IN_URL
                .matcher(Objects.toString(address.group("parameters"), ""))
                .find()) {
            throw options.invalid(URL, "cannot hold a user, a secret, a source or a time zone")
                    .withRemedy("Use the options USER, PASSWORD and ACCESS_TOKEN.");
        }
        Map<String, Secret> secrets = new TreeMap<>(old.map(Cluster::secrets).orElse(Map.of()));
        boolean sendsSecret = !secrets.isEmpty() && !old.orElseThrow().url().equals(url);
        for (Map.Entry<String, String> option : SECRETS.entrySet()) {
            Optional<String> given = options.text(option.getKey());
            given.ifPresent(value ->
                    secrets.compute(option.getValue(), (key, before) -> value.isEmpty() ? null : new Secret(value)));
            sendsSecret |= given.isPresent();
        }
        if (sendsSecret) {
            // Whoever could do this could have a stored secret sent to an address of their own.
            context.rights().requireOnAccount(Privilege.CREATE_INTEGRATION);
            secrets.values().forEach(context.rights().process()::requireSecret);
        }
        if (!old.map(Cluster::url).equals(Optional.of(url))
                && USES_MACHINE.matcher(url).find()) {
            context.rights().process().requireLocalFiles();
        }
        return new Cluster(
                url,
                text("CATALOG", options, old.map(Cluster::catalog)),
                text("USER", options, old.map(Cluster::user).or(() -> Optional.of("firn"))),
                secrets,
                volumeId(options, context).or(() -> old.flatMap(Cluster::volumeId)),
                options.integer(SMALL_STEP_ROWS, 0, Integer.MAX_VALUE)
                        .or(() -> old.map(Cluster::smallStepRows))
                        .orElse(DEFAULT_SMALL_STEP_ROWS));
    }

    private static String text(String name, Options options, Optional<String> otherwise) {
        String value = options.text(name).or(() -> otherwise).orElseThrow(() -> options.missing(name));
        if (value.isBlank()) {
            throw options.invalid(name, "cannot be empty");
        }
        return value;
    }

    private static Optional<String> volumeId(Options options, StatementContext context) {
        return options.name(VOLUME).map(name -> {
            CatalogObject<Kinds.ExternalVolume> volume = context.require(Kinds.EXTERNAL_VOLUME, name, Privilege.USAGE);
            if (!volume.definition().allowWrites()) {
                throw options.invalid(VOLUME, "must allow writes");
            }
            return volume.id();
        });
    }

    /** Returns the options as DESCRIBE shows them. */
    static Map<String, String> shown(Cluster cluster, StatementContext context) {
        Map<String, String> shown = new LinkedHashMap<>();
        shown.put(URL, cluster.url());
        shown.put("CATALOG", cluster.catalog());
        shown.put("USER", cluster.user());
        new TreeMap<>(SECRETS).forEach((option, property) -> {
            if (cluster.secrets().containsKey(property)) {
                shown.put(option, "***");
            }
        });
        cluster.volume(context.transaction().objects())
                .ifPresent(volume -> shown.put(VOLUME, volume.name().toString()));
        shown.put(SMALL_STEP_ROWS, Integer.toString(cluster.smallStepRows()));
        return shown;
    }
}
