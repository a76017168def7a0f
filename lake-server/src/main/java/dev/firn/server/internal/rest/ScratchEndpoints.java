package dev.firn.server.internal.rest;

import dev.firn.catalog.spi.served.ServedScratch;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.Endpoint;
import org.apache.iceberg.rest.RESTResponse;
import org.apache.iceberg.rest.requests.RegisterTableRequest;
import org.apache.iceberg.rest.requests.UpdateTableRequest;
import org.apache.iceberg.rest.responses.GetNamespaceResponse;
import org.apache.iceberg.rest.responses.LoadTableResponse;

/** The requests about a warehouse's scratch tables. They change no table of the lakehouse, so a read-only server answers. */
final class ScratchEndpoints {
    private static final Set<Endpoint> ON_TABLES = Set.of(
            Endpoint.V1_LOAD_TABLE, Endpoint.V1_TABLE_EXISTS, Endpoint.V1_UPDATE_TABLE, Endpoint.V1_DELETE_TABLE);
    private static final Set<Endpoint> ON_NAMESPACE =
            Set.of(Endpoint.V1_NAMESPACE_EXISTS, Endpoint.V1_LOAD_NAMESPACE, Endpoint.V1_REGISTER_TABLE);

    private ScratchEndpoints() {}

    static boolean takes(Endpoint endpoint, RestCall call) {
        return ON_TABLES.contains(endpoint)
                ? ServedScratch.is(call.table())
                : ON_NAMESPACE.contains(endpoint) && ServedScratch.is(call.namespace());
    }

    static Optional<RESTResponse> answer(Endpoint endpoint, RestCall call, ServedScratch tables) {
        if (endpoint.equals(Endpoint.V1_LOAD_NAMESPACE)) {
            return Optional.of(GetNamespaceResponse.builder()
                    .withNamespace(call.namespace())
                    .build());
        } else if (endpoint.equals(Endpoint.V1_REGISTER_TABLE)) {
            String name = call.body(RegisterTableRequest.class).name();
            return loaded(tables.load(TableIdentifier.of(call.namespace(), name)));
        } else if (endpoint.equals(Endpoint.V1_UPDATE_TABLE)) {
            UpdateTableRequest change = call.body(UpdateTableRequest.class);
            return loaded(tables.commit(call.table(), change.requirements(), change.updates()));
        } else if (endpoint.equals(Endpoint.V1_LOAD_TABLE)) {
            return loaded(tables.load(call.table()));
        } else if (endpoint.equals(Endpoint.V1_TABLE_EXISTS)) {
            tables.load(call.table());
        }
        return Optional.empty();
    }

    private static Optional<RESTResponse> loaded(TableMetadata table) {
        return Optional.of(LoadTableResponse.builder().withTableMetadata(table).build());
    }
}
