package dev.firn.statement.internal.warehouse;

import dev.firn.catalog.spi.integration.CatalogIntegration;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Cluster;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.object.Privilege;
import dev.firn.catalog.spi.staging.Secret;
import dev.firn.engine.spi.Warehouses;
import dev.firn.engine.spi.warehouse.ClusterDriver;
import dev.firn.sql.spi.syntax.Options;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.ddl.DdlWriter;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Reads the options of a warehouse that is a cluster. */
final class ClusterOptions {
    private static final String URL = "URL";
    private static final String VOLUME = "EXTERNAL_VOLUME";
    private static final String SMALL_STEP_ROWS = "SMALL_STEP_ROWS";
    private static final int DEFAULT_SMALL_STEP_ROWS = 10_000;
    private static final ClusterDriver DRIVER = Warehouses.clusters();

    private ClusterOptions() {}

    /** Returns a cluster with what the options give, and otherwise as it was. */
    static Cluster read(Options options, Optional<Cluster> old, StatementContext context) {
        String url = text(URL, options, old.map(Cluster::url));
        DRIVER.checkUrl(url, problem -> options.invalid(URL, problem));
        Map<String, Secret> secrets = new TreeMap<>(old.map(Cluster::secrets).orElse(Map.of()));
        boolean sendsSecret = !secrets.isEmpty() && !old.orElseThrow().url().equals(url);
        for (Map.Entry<String, String> option : DRIVER.secretOptions().entrySet()) {
            Optional<String> given = options.text(option.getKey());
            given.ifPresent(value ->
                    secrets.compute(option.getValue(), (key, before) -> value.isEmpty() ? null : new Secret(value)));
            sendsSecret |= given.isPresent();
        }
        if (sendsSecret) {
            // Whoever could do this could have a stored secret sent to an address of their own.
            context.rights().requireOnAccount(CatalogIntegration.KIND.creation());
            secrets.values().forEach(context.rights().process()::requireSecret);
        }
        if (!old.map(Cluster::url).equals(Optional.of(url)) && DRIVER.usesMachine(url)) {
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
        new TreeMap<>(DRIVER.secretOptions()).forEach((option, property) -> {
            if (cluster.secrets().containsKey(property)) {
                shown.put(option, "***");
            }
        });
        cluster.volume(context.transaction().objects())
                .ifPresent(volume -> shown.put(VOLUME, volume.name().toString()));
        shown.put(SMALL_STEP_ROWS, Integer.toString(cluster.smallStepRows()));
        return shown;
    }

    /** Writes the options as GET_DDL shows them. */
    static void write(Cluster cluster, DdlWriter ddl, StatementContext context) {
        shown(cluster, context).forEach((option, value) -> {
            if (DRIVER.secretOptions().containsKey(option)) {
                ddl.withheld(option);
            } else {
                ddl.option(option, option.equals(SMALL_STEP_ROWS) ? cluster.smallStepRows() : value);
            }
        });
    }
}
