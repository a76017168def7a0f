package dev.firn.catalog.spi.open;

import dev.firn.api.spi.Lists;
import dev.firn.catalog.internal.upgrade.Bootstrap;
import dev.firn.catalog.spi.Catalog;
import dev.firn.catalog.spi.Participant;
import dev.firn.catalog.spi.Transaction;
import dev.firn.catalog.spi.access.Grants;
import dev.firn.catalog.spi.access.Roles;
import dev.firn.catalog.spi.access.User;
import dev.firn.catalog.spi.ancestry.Ancestries;
import dev.firn.catalog.spi.external.CommitIntents;
import dev.firn.catalog.spi.external.ExternallyManagedTables;
import dev.firn.catalog.spi.external.LinkedDatabases;
import dev.firn.catalog.spi.integration.CatalogIntegration;
import dev.firn.catalog.spi.metastore.Metastore;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.object.ObjectKind;
import dev.firn.catalog.spi.object.ObjectKinds;
import dev.firn.catalog.spi.session.QueryIds;
import dev.firn.catalog.spi.session.StreamConsumption;
import dev.firn.catalog.spi.staging.Secrets;
import dev.firn.catalog.spi.sync.CatalogSync;
import dev.firn.catalog.spi.upkeep.OrphanGracePeriod;
import dev.firn.catalog.spi.upkeep.Pins;
import dev.firn.volume.spi.OpenVolumes;
import dev.firn.volume.spi.location.StorageLocation;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Opens the catalog of a lakehouse, and says which features take part in its transactions. */
public final class CatalogOpener {
    private static final List<ObjectKind<?>> BUILT_IN = List.of(
            Kinds.DATABASE,
            Kinds.SCHEMA,
            Kinds.WAREHOUSE,
            Kinds.EXTERNAL_VOLUME,
            Kinds.TABLE,
            Kinds.ICEBERG_TABLE,
            Kinds.VIEW,
            CatalogIntegration.KIND,
            Roles.KIND,
            User.KIND);

    private CatalogOpener() {}

    /** Opens a lakehouse that has only the built-in kinds of object, and a metastore that cannot be copied. */
    public static Catalog open(
            Metastore metastore, OpenVolumes volumes, Clock clock, Secrets secrets, StorageLocation defaultVolume) {
        return open(OpenMetastore.fixed(metastore), volumes, clock, secrets, previous -> defaultVolume, List.of());
    }

    /**
     * Opens a lakehouse. An empty one gets its first objects, and one of an older storage format is upgraded.
     * @param defaultVolume where new tables go that have no volume, given where they have gone so far
     * @param kinds the kinds of object that other modules declare
     */
    public static Catalog open(
            OpenMetastore metastore,
            OpenVolumes volumes,
            Clock clock,
            Secrets secrets,
            Function<Optional<StorageLocation>, StorageLocation> defaultVolume,
            List<ObjectKind<?>> kinds) {
        ObjectKinds all = new ObjectKinds(Lists.concat(BUILT_IN, kinds));
        Catalog catalog = new Catalog(metastore.store(), volumes, clock, secrets, all, CatalogOpener::participants);
        Bootstrap.Opened opened = catalog.autocommit(
                Kinds.SYSADMIN, transaction -> Bootstrap.run(transaction, defaultVolume, metastore.site()));
        catalog.identify(opened.id(), opened.identity().id());
        metastore.noteProgress();
        return catalog;
    }

    /** The grace period comes first, so that a transaction which is too old says so, and not that a snapshot has gone. */
    private static List<Participant> participants(Transaction transaction) {
        return List.of(
                new OrphanGracePeriod(transaction),
                new Pins(transaction),
                new QueryIds(transaction),
                new Ancestries(transaction),
                new StreamConsumption(),
                new Grants(transaction),
                new LinkedDatabases(transaction),
                new ExternallyManagedTables(transaction),
                CatalogSync.participant(transaction),
                new CommitIntents(transaction));
    }
}
