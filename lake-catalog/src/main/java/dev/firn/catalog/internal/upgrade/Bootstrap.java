package dev.firn.catalog.internal.upgrade;

import dev.firn.api.ErrorCode;
import dev.firn.api.Name;
import dev.firn.catalog.internal.site.FolderSite;
import dev.firn.catalog.internal.site.MetastoreSite;
import dev.firn.catalog.spi.Transaction;
import dev.firn.catalog.spi.integration.CatalogIntegration;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.object.Kinds.ExternalVolume;
import dev.firn.catalog.spi.object.UncheckedObjects;
import dev.firn.catalog.spi.ownership.LakehouseIdentity;
import dev.firn.volume.spi.location.StorageLocation;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;

/** Checks a lakehouse's format when it is opened, brings an older one up to date, and stages what a new one starts with. */
public final class Bootstrap {
    /** Raised by any change to the stored form that an older Firn would misread. */
    static final int FORMAT_VERSION = 2;

    private static final String FORMAT_KEY = "format";

    private record Format(int version, String lakehouseId) {}

    private Bootstrap() {}

    /**
     * The ids of a lakehouse that has been opened.
     *
     * @param id the id that its copies share
     */
    public record Opened(String id, LakehouseIdentity identity) {}

    public static Opened run(
            Transaction transaction,
            Function<Optional<StorageLocation>, StorageLocation> defaultVolume,
            MetastoreSite site) {
        UncheckedObjects objects = transaction.objects();
        Optional<Format> format = transaction.staging().get(FORMAT_KEY, Format.class);
        if (format.isEmpty()) {
            transaction
                    .staging()
                    .put(
                            FORMAT_KEY,
                            new Format(FORMAT_VERSION, UUID.randomUUID().toString()),
                            "The lakehouse");
            objects.create(Kinds.DATABASE, Kinds.MAIN, Kinds.Container.PLAIN);
            objects.create(Kinds.SCHEMA, Kinds.MAIN.child(Kinds.PUBLIC), Kinds.Container.PLAIN);
            objects.create(Kinds.WAREHOUSE, Kinds.DEFAULT_WAREHOUSE, new Kinds.Warehouse(Map.of(), Optional.empty()));
        } else if (format.get().version() > FORMAT_VERSION) {
            throw ErrorCode.UNSUPPORTED
                    .error("The lakehouse has storage format " + format.get().version()
                            + ", and this version of Firn reads formats up to " + FORMAT_VERSION)
                    .withRemedy("Upgrade Firn.");
        }
        site.check(transaction);
        format.filter(old -> old.version() == 1).ifPresent(old -> {
            StageFoldersUpgrade.run(
                    transaction,
                    transaction.catalog().volumes(),
                    transaction.catalog().clock().instant());
            markConvertedTables(transaction);
            TaskSecretsUpgrade.run(
                    transaction,
                    site instanceof FolderSite folder ? Optional.of(folder.metastore()) : Optional.empty());
            transaction.staging().put(FORMAT_KEY, new Format(FORMAT_VERSION, old.lakehouseId()), "The lakehouse");
        });
        IdentityCheck.establish(transaction, site, format.isEmpty());
        Optional<StorageLocation> previous = objects.find(Kinds.EXTERNAL_VOLUME, Kinds.DEFAULT_VOLUME)
                .map(volume -> volume.definition().active());
        defaultVolume(transaction, defaultVolume.apply(previous));
        return new Opened(
                transaction
                        .staging()
                        .get(FORMAT_KEY, Format.class)
                        .orElseThrow()
                        .lakehouseId(),
                LakehouseIdentity.of(transaction.staging()));
    }

    private static void defaultVolume(Transaction transaction, StorageLocation location) {
        UncheckedObjects objects = transaction.objects();
        ExternalVolume wanted = new ExternalVolume(List.of(new Kinds.NamedLocation("default", location)), true);
        Optional<CatalogObject<ExternalVolume>> found = objects.find(Kinds.EXTERNAL_VOLUME, Kinds.DEFAULT_VOLUME);
        if (found.isPresent()) {
            CatalogObject<ExternalVolume> old = found.get();
            if (old.definition().active().url().equals(location.url())) {
                if (!old.definition().equals(wanted)) {
                    objects.update(old.withDefinition(wanted));
                }
                return;
            }
            // Tables know their volume by id, so those in the old place keep it under another name.
            Name retired = Name.of(Kinds.DEFAULT_VOLUME.last() + "_" + old.version());
            objects.rename(old, retired);
            if (!transaction.tables().volumes().holdsFiles(old.id())) {
                objects.drop(objects.require(Kinds.EXTERNAL_VOLUME, retired));
            }
        }
        objects.create(Kinds.EXTERNAL_VOLUME, Kinds.DEFAULT_VOLUME, wanted);
    }

    /** Format 1 did not record which tables were converted. Any may have been, if there is a catalog integration. */
    private static void markConvertedTables(Transaction transaction) {
        Map<String, String> kinds = transaction.objects().kindsById();
        if (kinds.containsValue(CatalogIntegration.KIND.label())) {
            transaction
                    .tables()
                    .dropped()
                    .kept()
                    .forEach(table ->
                            transaction.tables().imports().mark(table.owner().id()));
        }
    }
}
