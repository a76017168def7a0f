package dev.firn.catalog.internal.connection;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Name;
import dev.firn.catalog.CatalogSource;
import dev.firn.volume.spi.Volume;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.iceberg.BaseMetadataTable;
import org.apache.iceberg.BaseTransaction;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One external catalog. It connects at first use, and signs in again when its token is turned down, so no thread has to
 * keep a token alive. Thread-safe.
 */
public final class CatalogConnection {
    private static final Logger LOG = LoggerFactory.getLogger(CatalogConnection.class);

    /** Replaced clients are not closed at once, as other threads may be in the middle of a request. */
    private static final int KEPT_CLIENTS = 4;

    private static final TableIdentifier PROBED = TableIdentifier.of("firn", "probe");

    private final Name integration;
    private final CatalogSource source;
    private final CatalogStorage storage;
    private final CatalogErrors refusals;
    private final CatalogTimeouts timeouts;
    private final Map<String, String> properties;
    private final Deque<Catalog> clients = new ArrayDeque<>();
    private @Nullable Catalog current;
    private boolean closed;

    /**
     * A table as the catalog showed it.
     *
     * @param operations which commit on top of this state
     */
    public record Loaded(TableMetadata metadata, TableOperations operations) {}

    CatalogConnection(
            Name integration,
            CatalogSource source,
            Map<String, String> given,
            CatalogStorage storage,
            CatalogErrors refusals) {
        this.integration = integration;
        this.source = source;
        this.storage = storage;
        this.refusals = refusals;
        this.timeouts = new CatalogTimeouts(integration, () -> client().tableExists(PROBED));
        this.properties = new HashMap<>(given);
        properties.putAll(CatalogFileIO.lend(storage));
    }

    public Name integration() {
        return integration;
    }

    CatalogErrors refusals() {
        return refusals;
    }

    /** Tells whether a failure is the whole catalog's, which has stopped answering, and not that of one request. */
    public static boolean isSilence(FirnException failure) {
        return CatalogTimeouts.isSilence(failure);
    }

    /** Makes a request, and explains its failure. */
    public <T> T call(Function<Catalog, T> request) {
        timeouts.requireAnswering();
        try {
            Catalog client = client();
            try {
                return request.apply(client);
            } catch (RuntimeException e) {
                if (!CatalogErrors.isAboutSignIn(e)) {
                    throw e;
                }
                retire(client);
                return request.apply(client());
            }
        } catch (RuntimeException | LinkageError e) {
            timeouts.failed(e);
            throw refusals.explain(e);
        }
    }

    /** As {@link #call}, for a request about namespaces. */
    public <T> T namespaces(Function<SupportsNamespaces, T> request) {
        return call(catalog -> {
            if (catalog instanceof SupportsNamespaces namespaces) {
                return request.apply(namespaces);
            }
            throw ErrorCode.UNSUPPORTED.error("The catalog of " + integration + " has no namespaces");
        });
    }

    public Optional<Loaded> load(TableIdentifier identifier) {
        return call(catalog -> {
            try {
                return catalog.loadTable(identifier) instanceof HasTableOperations table
                                && !(table instanceof BaseMetadataTable)
                        ? Optional.of(new Loaded(table.operations().current(), table.operations()))
                        : Optional.empty();
            } catch (NoSuchTableException e) {
                return Optional.empty();
            }
        });
    }

    /** Asks where and how a table would be created. It exists once the operations have committed with no base. */
    public Loaded stage(TableIdentifier identifier, TableMetadata wanted, Optional<String> location) {
        return call(catalog -> {
            Catalog.TableBuilder builder = catalog.buildTable(identifier, wanted.schema())
                    .withPartitionSpec(wanted.spec())
                    .withSortOrder(wanted.sortOrder())
                    .withProperties(wanted.properties())
                    .withProperty(TableProperties.FORMAT_VERSION, String.valueOf(wanted.formatVersion()));
            location.ifPresent(builder::withLocation);
            if (!(builder.createTransaction() instanceof BaseTransaction staged)
                    || !staged.currentMetadata()
                            .schema()
                            .asStruct()
                            .equals(wanted.schema().asStruct())
                    || staged.currentMetadata().formatVersion() != wanted.formatVersion()) {
                throw ErrorCode.UNSUPPORTED.error(
                        "The catalog of " + integration + " cannot create " + identifier + " as it is declared");
            }
            return new Loaded(
                    TableMetadata.buildFrom(staged.currentMetadata())
                            .discardChanges()
                            .build(),
                    staged.underlyingOps());
        });
    }

    /** Returns the volume that reaches a table's files, with any keys that came with it. */
    public Volume volume(Loaded table) {
        String folder = table.metadata().location();
        return table.operations().io() instanceof CatalogFileIO io ? io.volume(folder) : volume(folder);
    }

    public Volume volume(String folder) {
        return storage.at(folder, properties);
    }

    /** Opening one asks the catalog, and so holds no lock: callers would wait for each other's timeouts. */
    private Catalog client() {
        return current().orElseGet(() -> adopt(source.open(integration.last(), Map.copyOf(properties))));
    }

    private synchronized Optional<Catalog> current() {
        return Optional.ofNullable(current);
    }

    private synchronized Catalog adopt(Catalog opened) {
        if (closed) {
            close(opened);
            throw ErrorCode.INVALID_STATE.error("The lakehouse is closed");
        } else if (current != null) {
            close(opened);
        } else {
            current = opened;
            clients.add(current);
            if (clients.size() > KEPT_CLIENTS) {
                close(clients.remove());
            }
        }
        return current;
    }

    private synchronized void retire(Catalog client) {
        if (client.equals(current)) {
            current = null;
        }
    }

    synchronized void close() {
        closed = true;
        clients.forEach(this::close);
        CatalogFileIO.release(properties);
    }

    private void close(Catalog client) {
        try {
            if (client instanceof AutoCloseable closeable) {
                closeable.close();
            }
        } catch (Exception e) {
            LOG.warn("Cannot close the catalog of {}", integration, e);
        }
    }
}
