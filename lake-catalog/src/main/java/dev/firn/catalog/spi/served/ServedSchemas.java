package dev.firn.catalog.spi.served;

import dev.firn.api.ErrorCode;
import dev.firn.api.Name;
import dev.firn.catalog.spi.access.Rights;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.CatalogObjects;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.object.Privilege;
import dev.firn.catalog.spi.object.UncheckedObjects;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.NamespaceNotEmptyException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;

/** The schemas of a database as Iceberg namespaces, each of one level. */
final class ServedSchemas implements SupportsNamespaces {
    private static final String COMMENT = "comment";

    /** Without one, Trino creates a table before it has its rows, and leaves it behind if that fails. */
    private static final String LOCATION = "location";

    private final CatalogObjects objects;
    private final UncheckedObjects unchecked;
    private final Rights rights;
    private final Name database;
    private final ClientCommits commits;

    ServedSchemas(UncheckedObjects unchecked, Rights rights, Name database, ClientCommits commits) {
        this.unchecked = unchecked;
        this.objects = unchecked.guardedBy(rights);
        this.rights = rights;
        this.database = database;
        this.commits = commits;
    }

    Optional<CatalogObject<Kinds.Container>> find(Namespace namespace) {
        if (namespace.length() != 1) {
            return Optional.empty();
        }
        return ServedNames.find(
                        namespace.level(0),
                        name -> objects.findAny(Kinds.SCHEMA, database.child(name))
                                .filter(rights::sees),
                        () -> objects.list(Kinds.SCHEMA, database))
                .map(schema -> objects.as(Kinds.SCHEMA, schema));
    }

    CatalogObject<Kinds.Container> require(Namespace namespace) {
        return find(namespace)
                .orElseThrow(() -> new NoSuchNamespaceException("Namespace does not exist: %s", namespace));
    }

    @Override
    public boolean namespaceExists(Namespace namespace) {
        return find(namespace).isPresent();
    }

    @Override
    public List<Namespace> listNamespaces(Namespace parent) {
        if (!parent.isEmpty()) {
            require(parent);
            // Iceberg asks the list whether it holds null, which List.of() does not allow.
            return new ArrayList<>();
        }
        return ServedNames.of(objects.list(Kinds.SCHEMA, database)).stream()
                .map(Namespace::of)
                .toList();
    }

    @Override
    public Map<String, String> loadNamespaceMetadata(Namespace namespace) {
        CatalogObject<Kinds.Container> schema = require(namespace);
        Map<String, String> properties = properties(schema);
        properties.put(LOCATION, commits.volumeLocation(schema));
        return properties;
    }

    @Override
    public void createNamespace(Namespace namespace, Map<String, String> properties) {
        if (namespace.length() != 1) {
            throw ErrorCode.UNSUPPORTED.error("A namespace is a schema, and so has one level, unlike " + namespace);
        }
        String name = ServedNames.stored(namespace.level(0));
        if (namespaceExists(namespace) || name.equals(Kinds.INFORMATION_SCHEMA)) {
            throw new AlreadyExistsException("Namespace already exists: %s", namespace);
        }
        objects.create(Kinds.SCHEMA, database.child(name), Kinds.Container.PLAIN);
        setProperties(namespace, properties);
    }

    @Override
    public boolean dropNamespace(Namespace namespace) {
        Optional<CatalogObject<Kinds.Container>> schema = find(namespace);
        schema.ifPresent(found -> {
            rights.checkDrop(found);
            List<CatalogObject<?>> children = unchecked.children(found);
            if (!children.isEmpty()) {
                throw new NamespaceNotEmptyException(
                        "Namespace %s is not empty. Firn has %s objects in it.", namespace, children.size());
            }
            objects.drop(found);
        });
        return schema.isPresent();
    }

    @Override
    public boolean setProperties(Namespace namespace, Map<String, String> properties) {
        return change(namespace, properties.keySet(), all -> all.putAll(properties));
    }

    @Override
    public boolean removeProperties(Namespace namespace, Set<String> keys) {
        return change(namespace, keys, all -> all.keySet().removeAll(keys));
    }

    private boolean change(Namespace namespace, Set<String> keys, Consumer<Map<String, String>> edit) {
        CatalogObject<Kinds.Container> schema = require(namespace);
        rights.require(schema, Privilege.MODIFY);
        if (keys.contains(LOCATION)) {
            throw ErrorCode.UNSUPPORTED
                    .error("The location of a namespace is that of its schema's volume")
                    .withRemedy("Set the schema's EXTERNAL_VOLUME in Firn.");
        }
        Map<String, String> properties = properties(schema);
        edit.accept(properties);
        String comment = Objects.requireNonNullElse(properties.remove(COMMENT), "");
        objects.update(schema.withComment(comment).withDefinition(new Kinds.Container(properties)));
        return true;
    }

    private static Map<String, String> properties(CatalogObject<Kinds.Container> schema) {
        Map<String, String> properties = new HashMap<>(schema.definition().properties());
        if (!schema.comment().isEmpty()) {
            properties.put(COMMENT, schema.comment());
        }
        return properties;
    }
}
