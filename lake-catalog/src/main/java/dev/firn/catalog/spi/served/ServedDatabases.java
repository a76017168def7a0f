package dev.firn.catalog.spi.served;

import dev.firn.api.ErrorCode;
import dev.firn.api.Name;
import dev.firn.catalog.spi.Catalog;
import dev.firn.catalog.spi.Transaction;
import dev.firn.catalog.spi.access.Actor;
import dev.firn.catalog.spi.access.Rights;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.CatalogObjects;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.volume.spi.location.Urls;
import java.util.List;
import java.util.function.Function;

/**
 * A lakehouse as other engines see it: each database is an Iceberg catalog.
 * @param allowedFolders the folders, beside a table's own, in which the data files that others commit may be
 */
public record ServedDatabases(Catalog catalog, List<String> allowedFolders) {
    public ServedDatabases allowingFilesIn(List<String> folders) {
        return new ServedDatabases(catalog, folders.stream().map(Urls::asFolder).toList());
    }

    /** Runs work on the scratch tables, which are the same in every database. */
    public <T> T withScratch(Actor actor, Function<ServedScratch, T> work) {
        try (Transaction transaction = catalog.begin(actor.role())) {
            return work.apply(new ServedScratch(transaction.objects(), catalog.volumes()));
        }
    }

    /** Runs work on a database in a transaction of its own, and commits it. After a conflict it runs again. */
    public <T> T autocommit(Actor actor, String database, Function<ServedCatalog, T> work) {
        return catalog.autocommit(actor.role(), transaction -> {
            Rights rights = Rights.of(transaction, actor);
            CatalogObjects objects = transaction.objects().guardedBy(rights);
            CatalogObject<?> found = ServedNames.find(
                            database,
                            name -> objects.findAny(Kinds.DATABASE, Name.of(name))
                                    .filter(rights::sees),
                            () -> objects.list(Kinds.DATABASE))
                    .orElseThrow(() -> ErrorCode.OBJECT_NOT_FOUND
                            .error("Database " + database + " does not exist")
                            .withRemedy(
                                    "Set the client's warehouse to the name of a database, or leave it out for MAIN."));
            return work.apply(new ServedCatalog(transaction, rights, found.name(), allowedFolders));
        });
    }
}
