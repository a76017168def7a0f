package dev.firn.engine.internal.trino;

import dev.firn.api.FirnException;
import dev.firn.catalog.spi.Catalog;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.object.UncheckedObjects;
import dev.firn.engine.spi.warehouse.ClusterDriver;
import dev.firn.engine.spi.warehouse.RemoteWarehouse;
import dev.firn.volume.spi.OpenVolumes;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The driver for warehouses of type TRINO. */
public final class TrinoClusterDriver implements ClusterDriver {
    private static final Pattern ADDRESS =
            Pattern.compile("jdbc:trino://[^/?@\\s]+(/[^?\\s]*)?(\\?(?<parameters>\\S*))?");
    private static final Pattern NOT_IN_URL =
            Pattern.compile("(?i)(^|&)(user|source|timezone|accessToken|extraCredentials|extraHeaders|\\w*password)=");
    private static final Pattern USES_MACHINE =
            Pattern.compile("(?i)[?&](\\w*Path|Kerberos\\w*|SSLUseSystemKeyStore|externalAuthentication\\w*)=");

    /** A secret is stored under the name of the JDBC driver's property. */
    private static final Map<String, String> SECRETS = Map.of(
            "PASSWORD", "password",
            "ACCESS_TOKEN", "accessToken",
            "SSL_KEY_STORE_PASSWORD", "SSLKeyStorePassword",
            "SSL_TRUST_STORE_PASSWORD", "SSLTrustStorePassword");

    @Override
    public void requireInstalled() {
        TrinoLink.driver();
    }

    @Override
    public void checkUrl(String url, Function<String, FirnException> invalid) {
        Matcher address = ADDRESS.matcher(url);
        if (!address.matches()) {
            throw invalid.apply("must be like jdbc:trino://host:8080");
        } else if (NOT_IN_URL
                .matcher(Objects.toString(address.group("parameters"), ""))
                .find()) {
            throw invalid.apply("cannot hold a user, a secret, a source or a time zone")
                    .withRemedy("Use the options USER, PASSWORD and ACCESS_TOKEN.");
        }
    }

    @Override
    public boolean usesMachine(String url) {
        return USES_MACHINE.matcher(url).find();
    }

    @Override
    public Map<String, String> secretOptions() {
        return SECRETS;
    }

    @Override
    public Optional<RemoteWarehouse> open(
            CatalogObject<Kinds.Warehouse> warehouse, UncheckedObjects objects, OpenVolumes volumes) {
        return TrinoWarehouse.of(warehouse, objects, volumes).map(trino -> trino);
    }

    @Override
    public List<AbandonedTables> removeAbandoned(Catalog catalog, UncheckedObjects objects, boolean dryRun) {
        return AbandonedScratch.sweep(catalog, objects, dryRun);
    }
}
