package dev.firn.server.internal.rest;

import dev.firn.catalog.spi.served.ServedCatalog;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.rest.CatalogHandlers;
import org.apache.iceberg.rest.Endpoint;
import org.apache.iceberg.rest.RESTCatalogProperties.SnapshotMode;
import org.apache.iceberg.rest.RESTResponse;
import org.apache.iceberg.rest.requests.CommitTransactionRequest;
import org.apache.iceberg.rest.requests.CreateNamespaceRequest;
import org.apache.iceberg.rest.requests.CreateTableRequest;
import org.apache.iceberg.rest.requests.RenameTableRequest;
import org.apache.iceberg.rest.requests.UpdateNamespacePropertiesRequest;
import org.apache.iceberg.rest.requests.UpdateTableRequest;
import org.apache.iceberg.rest.responses.ConfigResponse;
import org.apache.iceberg.rest.responses.LoadTableResponse;

/** What each endpoint of the REST catalog does. Those that use GET or HEAD change nothing. */
public final class RestEndpoints {
    private static final Endpoint CONFIG = Endpoint.create("GET", "/v1/config");

    /** Runs inside the request's transaction. */
    interface Action {
        Answer run(ServedCatalog catalog, RestCall call);
    }

    /** Gives the body of the response, if it has one, after the transaction has committed. */
    interface Answer {
        Optional<RESTResponse> body();
    }

    public static final Map<Endpoint, Action> ALL = Map.ofEntries(
            on(CONFIG, (catalog, call) -> with(config(catalog))),
            on(
                    Endpoint.V1_LIST_NAMESPACES,
                    (catalog, call) -> with(CatalogHandlers.listNamespaces(catalog.namespaces(), call.parent()))),
            on(
                    Endpoint.V1_LOAD_NAMESPACE,
                    (catalog, call) -> with(CatalogHandlers.loadNamespace(catalog.namespaces(), call.namespace()))),
            empty(
                    Endpoint.V1_NAMESPACE_EXISTS,
                    (catalog, call) -> CatalogHandlers.namespaceExists(catalog.namespaces(), call.namespace())),
            on(Endpoint.V1_CREATE_NAMESPACE, RestEndpoints::createNamespace),
            on(Endpoint.V1_UPDATE_NAMESPACE, RestEndpoints::updateNamespace),
            empty(
                    Endpoint.V1_DELETE_NAMESPACE,
                    (catalog, call) -> CatalogHandlers.dropNamespace(catalog.namespaces(), call.namespace())),
            on(Endpoint.V1_LIST_TABLES, (catalog, call) -> with(CatalogHandlers.listTables(catalog, call.namespace()))),
            on(Endpoint.V1_LOAD_TABLE, RestEndpoints::loadTable),
            empty(Endpoint.V1_TABLE_EXISTS, (catalog, call) -> CatalogHandlers.tableExists(catalog, call.table())),
            on(Endpoint.V1_CREATE_TABLE, RestEndpoints::createTable),
            on(Endpoint.V1_REGISTER_TABLE, (catalog, call) -> {
                throw new ForbiddenException(
                        "Only a warehouse's scratch tables can be registered. Use CREATE ICEBERG TABLE with METADATA_FILE_PATH in Firn.");
            }),
            on(
                    Endpoint.V1_UPDATE_TABLE,
                    (catalog, call) -> updateTable(catalog, call.table(), call.body(UpdateTableRequest.class))),
            empty(Endpoint.V1_DELETE_TABLE, (catalog, call) -> CatalogHandlers.dropTable(catalog, call.table())),
            empty(
                    Endpoint.V1_RENAME_TABLE,
                    (catalog, call) -> CatalogHandlers.renameTable(catalog, call.body(RenameTableRequest.class))),
            empty(Endpoint.V1_COMMIT_TRANSACTION, RestEndpoints::updateTables));

    private RestEndpoints() {}

    private static Map.Entry<Endpoint, Action> on(Endpoint endpoint, Action action) {
        return Map.entry(endpoint, action);
    }

    private static Map.Entry<Endpoint, Action> empty(Endpoint endpoint, BiConsumer<ServedCatalog, RestCall> work) {
        return on(endpoint, (catalog, call) -> {
            work.accept(catalog, call);
            return Optional::empty;
        });
    }

    private static Answer with(RESTResponse body) {
        return () -> Optional.of(body);
    }

    private static Answer committed(ServedCatalog catalog, TableIdentifier table) {
        return () -> Optional.of(LoadTableResponse.builder()
                .withTableMetadata(catalog.committed(table))
                .build());
    }

    /** A read-only server lists the endpoints that write too, so that a client shows its reason for refusing. */
    private static ConfigResponse config(ServedCatalog catalog) {
        return ConfigResponse.builder()
                .withOverride("prefix", RestCall.prefix(catalog.name()))
                .withEndpoints(ALL.keySet().stream()
                        .filter(endpoint -> !endpoint.equals(CONFIG))
                        .sorted(Comparator.comparing(Endpoint::toString))
                        .toList())
                .build();
    }

    private static Answer createNamespace(ServedCatalog catalog, RestCall call) {
        return with(CatalogHandlers.createNamespace(catalog.namespaces(), call.body(CreateNamespaceRequest.class)));
    }

    private static Answer updateNamespace(ServedCatalog catalog, RestCall call) {
        return with(CatalogHandlers.updateNamespaceProperties(
                catalog.namespaces(), call.namespace(), call.body(UpdateNamespacePropertiesRequest.class)));
    }

    private static Answer loadTable(ServedCatalog catalog, RestCall call) {
        // Iceberg would go on to try the name as a metadata table, which is the client's business.
        CatalogHandlers.tableExists(catalog, call.table());
        boolean refs =
                call.parameter("snapshots").filter("refs"::equalsIgnoreCase).isPresent();
        return with(CatalogHandlers.loadTable(catalog, call.table(), refs ? SnapshotMode.REFS : SnapshotMode.ALL));
    }

    /** Firn chooses the location, as the protocol allows, and the client learns it from the answer. */
    private static Answer createTable(ServedCatalog catalog, RestCall call) {
        CreateTableRequest asked = call.body(CreateTableRequest.class);
        CreateTableRequest request = CreateTableRequest.builder()
                .withName(asked.name())
                .withSchema(asked.schema())
                .withPartitionSpec(asked.spec())
                .withWriteOrder(asked.writeOrder())
                .setProperties(asked.properties())
                .build();
        if (asked.stageCreate()) {
            return with(CatalogHandlers.stageTableCreate(catalog, call.namespace(), request));
        }
        CatalogHandlers.createTable(catalog, call.namespace(), request);
        return committed(catalog, TableIdentifier.of(call.namespace(), request.name()));
    }

    private static Answer updateTable(ServedCatalog catalog, TableIdentifier table, UpdateTableRequest request) {
        catalog.update(table, request.requirements(), request.updates());

        return committed(catalog, table);
    }

    private static void updateTables(ServedCatalog catalog, RestCall call) {
        call.body(CommitTransactionRequest.class)
                .tableChanges()
                .forEach(change -> updateTable(catalog, change.identifier(), change));
    }
}
