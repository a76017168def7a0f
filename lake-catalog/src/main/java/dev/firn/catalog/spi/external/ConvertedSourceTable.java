package dev.firn.catalog.spi.external;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.catalog.internal.connection.CatalogConnection;
import dev.firn.catalog.internal.connection.CommitProposal;
import dev.firn.catalog.internal.source.CheckedDrop;
import dev.firn.catalog.spi.Transaction;
import dev.firn.catalog.spi.integration.TableAddress;
import dev.firn.catalog.spi.object.CatalogObject;
import java.util.Optional;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.UpdateProperties;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A table in its old catalog, once it has been converted to a managed one that shares its files. */
public final class ConvertedSourceTable {
    private final CatalogConnection connection;
    private final TableAddress address;

    /** Takes the object while its table is still externally managed. */
    public ConvertedSourceTable(Transaction transaction, CatalogObject<?> owner) {
        this.address = TableRegistrations.of(transaction).address(owner);
        this.connection = ExternallyManagedTables.of(transaction).connect(address);
    }

    private static final Logger LOG = LoggerFactory.getLogger(ConvertedSourceTable.class);

    /** Drops it, unless it has had a commit since the state that was converted. */
    public void drop(TableMetadata converted) {
        Optional<CatalogConnection.Loaded> left;
        try {
            left = connection
                    .load(address.identifier())
                    .flatMap(now -> CommitProposal.Base.of(now.metadata()).equals(CommitProposal.Base.of(converted))
                            ? CheckedDrop.run(connection, address, now, later -> false)
                            : Optional.of(now));
        } catch (FirnException e) {
            keepFiles();
            throw e.withRemedy(
                    "The table is managed now. Drop " + address + " in its old catalog, without purging it.");
        }
        if (left.isPresent()) {
            keepFiles();
            throw ErrorCode.INVALID_STATE
                    .error("Another engine committed to " + address
                            + " while it was converted, so it stays in its catalog")
                    .withRemedy("The table is managed now, without that commit. Copy what it lacks, and then drop "
                            + address + " in its old catalog, without purging it.");
        }
    }

    /** Has Iceberg refuse to expire, sweep or purge its files. A catalog that Firn may only read is left as it is. */
    public void keepFiles() {
        try {
            connection.call(catalog -> {
                UpdateProperties update =
                        catalog.loadTable(address.identifier()).updateProperties();
                update.set(TableProperties.GC_ENABLED, "false").commit();
                return true;
            });
        } catch (FirnException e) {
            LOG.warn(
                    "Cannot set gc.enabled to false on {}, whose upkeep may delete files of the converted table: {}",
                    address,
                    e.problem());
        }
    }
}
