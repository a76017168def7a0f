package dev.firn.catalog.internal.connection;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.catalog.spi.integration.TableAddress;
import java.util.HashMap;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.RESTCatalog;

/**
 * A change to the names in an external catalog, as plain data. A catalog takes no condition with it, so it is sent once:
 * a second request could hit what has had the name since.
 *
 * @param address without a table, for a namespace
 * @param target the new name of a table that is renamed
 */
public record NameChange(Kind kind, TableAddress address, Optional<TableAddress> target) {

    /** What happens to the name. */
    public enum Kind {
        CREATE_NAMESPACE,
        DROP_NAMESPACE,
        DROP_TABLE,
        RENAME_TABLE
    }

    public NameChange(Kind kind, TableAddress address) {
        this(kind, address, Optional.empty());
    }

    /**
     * Makes the change.
     *
     * @throws FirnException with COMMIT_UNKNOWN if it may have taken effect, or may yet
     */
    public void send(CatalogConnection connection) {
        try {
            request(connection);
        } catch (FirnException failure) {
            boolean refused = CatalogErrors.isFinal(failure) || failure.code() == ErrorCode.OBJECT_EXISTS;

            // A client that tries again by itself finds the old name gone, or the new one taken.
            boolean maybeRepeated = kind == Kind.RENAME_TABLE
                    && (failure.code() == ErrorCode.OBJECT_NOT_FOUND || failure.code() == ErrorCode.OBJECT_EXISTS);
            if (refused && !maybeRepeated) {
                throw kind == Kind.DROP_TABLE && failure.remedy().isEmpty()
                        ? failure.withRemedy("Firn drops " + address + " only if its files stay, and never purges it.")
                        : failure;
            } else if (!isKnownToShow(connection)) {
                throw refused
                        ? failure
                        : ErrorCode.COMMIT_UNKNOWN
                                .error(failure.problem() + ". It cannot say whether the change to " + address
                                        + " took effect")
                                .withRemedy(
                                        "No file was deleted. Look at the catalog before running the statement again.")
                                .causedBy(failure);
            }
        }
    }

    private void request(CatalogConnection connection) {
        switch (kind) {
            case CREATE_NAMESPACE ->
                connection.namespaces(catalog -> {
                    catalog.createNamespace(address.icebergNamespace(), new HashMap<>());
                    return true;
                });
            case DROP_NAMESPACE -> connection.namespaces(catalog -> catalog.dropNamespace(address.icebergNamespace()));
            case DROP_TABLE -> connection.call(catalog -> dropKeepingFiles(catalog, address.identifier()));
            case RENAME_TABLE ->
                connection.call(catalog -> {
                    catalog.renameTable(
                            address.identifier(), target.orElseThrow().identifier());
                    return true;
                });
        }
    }

    private static boolean dropKeepingFiles(Catalog catalog, TableIdentifier table) {
        // By name, as the class cannot be loaded without Hadoop.
        if (Stream.<Class<?>>iterate(catalog.getClass(), Objects::nonNull, Class::getSuperclass)
                .anyMatch(type -> type.getName().equals("org.apache.iceberg.hadoop.HadoopCatalog"))) {
            throw ErrorCode.UNSUPPORTED
                    .error("HadoopCatalog cannot drop " + table + " without deleting its folder")
                    .withRemedy("Use CATALOG_SOURCE = OBJECT_STORE, which has the same layout.");
        }
        return catalog instanceof RESTCatalog rest ? RestCatalogs.drop(rest, table) : catalog.dropTable(table, false);
    }

    private boolean isKnownToShow(CatalogConnection connection) {
        try {
            return showsIn(connection);
        } catch (FirnException e) {
            return false;
        }
    }

    /** Tells whether the catalog's names are as this change leaves them. */
    public boolean showsIn(CatalogConnection connection) {
        return switch (kind) {
            case CREATE_NAMESPACE ->
                connection.namespaces(catalog -> catalog.namespaceExists(address.icebergNamespace()));
            case DROP_NAMESPACE ->
                !connection.namespaces(catalog -> catalog.namespaceExists(address.icebergNamespace()));
            case DROP_TABLE -> connection.load(address.identifier()).isEmpty();
            case RENAME_TABLE ->
                connection.load(address.identifier()).isEmpty()
                        && connection.load(target.orElseThrow().identifier()).isPresent();
        };
    }
}
