package dev.firn.catalog.spi.integration;

import dev.firn.api.Name;
import java.util.List;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;

/**
 * A table or a namespace in an external catalog, and the way to it. It is stored.
 *
 * @param volumeId the volume through which its files are reached
 * @param table empty for a namespace
 */
public record TableAddress(Name integration, String volumeId, List<String> namespace, String table) {
    public TableIdentifier identifier() {
        return TableIdentifier.of(icebergNamespace(), table);
    }

    public Namespace icebergNamespace() {
        return Namespace.of(namespace.toArray(String[]::new));
    }

    @Override
    public String toString() {
        return table.isEmpty() ? icebergNamespace().toString() : identifier().toString();
    }
}
