package dev.firn.catalog.spi.open;

import dev.firn.api.ErrorCode;
import dev.firn.catalog.spi.iceberg.FileNames;
import dev.firn.catalog.spi.metastore.Metastore;
import dev.firn.volume.spi.Volume;
import java.util.function.BooleanSupplier;

/** Keeps a lakehouse whose metastore has been deleted or emptied from opening as a new one, beside its own tables. */
final class LostMetastoreCheck {
    private LostMetastoreCheck() {}

    /** Returns the metastore, or closes it and fails. */
    static Metastore refuse(Metastore metastore, String location, Volume tables) {
        try {
            refuse(() -> isEmpty(metastore), location, tables);
            return metastore;
        } catch (RuntimeException e) {
            metastore.close();
            throw e;
        }
    }

    /** The metastore is asked again after the listing, as another process may be making the lakehouse just now. */
    static void refuse(BooleanSupplier empty, String location, Volume tables) {
        if (empty.getAsBoolean() && holdsTable(tables) && empty.getAsBoolean()) {
            throw ErrorCode.STORAGE_FAILURE
                    .error("The metastore " + location + " is missing or empty, but its tables are in " + tables.root())
                    .on(location)
                    .withRemedy(
                            "Restore it from a backup. To start anew, move those tables away, or use another location.");
        }
    }

    private static boolean isEmpty(Metastore metastore) {
        try (Metastore.View view = metastore.view()) {
            return view.version() == 0;
        }
    }

    private static boolean holdsTable(Volume tables) {
        return tables.list(tables.root()).stream().anyMatch(file -> FileNames.isOwnMetadata(file.location()));
    }
}
