package dev.firn.catalog.spi.external;

import dev.firn.api.FirnException;
import dev.firn.api.Name;
import dev.firn.catalog.internal.connection.CatalogConnection;
import dev.firn.catalog.spi.Catalog;
import dev.firn.catalog.spi.Transaction;
import dev.firn.catalog.spi.access.Actor;
import dev.firn.catalog.spi.access.Rights;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.CatalogObjects;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.object.ObjectLookup;
import dev.firn.catalog.spi.table.TableOrigin;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;

/**
 * Gives a linked database the schemas, or a schema the tables, that its catalog lists. The catalog is asked after the
 * view is taken, so an object that it does not list is gone, and not merely new.
 */
public final class LinkDiscovery {
    private final Transaction transaction;
    private final CatalogObjects objects;
    private final LinkedDatabases links;
    private final CatalogLink link;
    private final CatalogConnection connection;
    private final CatalogObject<?> container;

    private LinkDiscovery(Transaction transaction, CatalogObject<?> container, LinkedDatabases.Linked linked) {
        this.transaction = transaction;
        // The guard is what gives a new object its future grants.
        this.objects =
                transaction.objects().guardedBy(Rights.of(transaction, Actor.SYSTEM.withRole(container.owner())));
        this.links = LinkedDatabases.of(transaction);
        this.link = linked.link();
        this.connection = links.connect(linked);
        this.container = container;
    }

    /** Brings a whole database up to date. */
    public static void runAll(Catalog catalog, CatalogObject<?> database) {
        run(catalog, database);
        catalog
                .autocommit(
                        database.owner(), transaction -> transaction.objects().children(database))
                .stream()
                .filter(child -> child.is(Kinds.SCHEMA))
                .forEach(schema -> run(catalog, schema));
    }

    /** Commits what has changed, and returns the {@link #names} that the container then has. */
    static Map<String, String> run(Catalog catalog, CatalogObject<?> container) {
        return catalog.autocommit(container.owner(), transaction -> {
            LinkedDatabases.of(transaction).reflect();
            transaction
                    .objects()
                    .byId(container.id())
                    .ifPresent(current -> LinkedDatabases.of(transaction)
                            .find(current.name())
                            .ifPresent(linked -> {
                                LinkDiscovery discovery = new LinkDiscovery(transaction, current, linked);
                                if (current.is(Kinds.DATABASE)) {
                                    discovery.schemas();
                                } else {
                                    discovery.tables();
                                }
                            }));
            return names(container, transaction.objects());
        });
    }

    /** Returns the names of what a container holds, by id. */
    static Map<String, String> names(CatalogObject<?> container, ObjectLookup objects) {
        return objects.children(container).stream()
                .collect(Collectors.toMap(
                        CatalogObject::id, child -> child.name().last()));
    }

    private void schemas() {
        Set<List<String>> listed = namespaces(Namespace.empty())
                .map(namespace -> List.of(namespace.levels()))
                .filter(link::shows)
                .collect(Collectors.toCollection(HashSet::new));
        for (CatalogObject<?> schema : objects.children(container)) {
            if (schema.is(Kinds.SCHEMA)
                    && !listed.remove(links.namespace(schema))
                    && objects.children(schema).stream().allMatch(child -> child.is(Kinds.TABLE))) {
                objects.drop(schema);
            }
        }
        add(listed, levels -> String.join(link.delimiter().orElse(""), levels), (name, levels) -> {
            if (!name.last().equals(Kinds.INFORMATION_SCHEMA)) {
                links.setNamespace(objects.create(Kinds.SCHEMA, name, Kinds.Container.PLAIN), levels);
            }
        });
    }

    private Stream<Namespace> namespaces(Namespace parent) {
        return orNone(() -> connection.namespaces(catalog -> catalog.listNamespaces(parent))).stream()
                .filter(child -> child.length() == parent.length() + 1)
                .flatMap(child -> link.delimiter().isPresent()
                        ? Stream.concat(Stream.of(child), namespaces(child))
                        : Stream.of(child));
    }

    private static <T> List<T> orNone(Supplier<List<T>> listing) {
        try {
            return listing.get();
        } catch (FirnException e) {
            if (e.getCause() instanceof NoSuchNamespaceException) {
                return List.of();
            }
            throw e;
        }
    }

    /** A dynamic table stays even if its table is gone, as only the lakehouse has its definition. */
    private void tables() {
        List<String> namespace = links.namespace(container);
        Set<String> listed =
                orNone(() -> connection.call(catalog -> catalog.listTables(LinkedDatabases.iceberg(namespace))))
                        .stream()
                        .map(TableIdentifier::name)
                        .collect(Collectors.toCollection(HashSet::new));
        for (CatalogObject<?> table : objects.children(container)) {
            if (!listed.remove(ExternallyManagedTables.of(transaction)
                            .origin(table)
                            .orElseThrow()
                            .table())
                    && table.is(Kinds.TABLE)) {
                objects.drop(table);
            }
        }
        add(
                listed,
                name -> name,
                (name, remote) -> TableRegistrations.of(transaction)
                        .register(
                                objects.create(Kinds.TABLE, name, new Kinds.Table(true)),
                                Optional.empty(),
                                TableOrigin.inCatalog(link.integration(), namespace, remote, true)));
    }

    /** Of names that differ only in case, the lower-case one comes first, and the others must be quoted as they are. */
    private <T> void add(Set<T> found, Function<T, String> remoteName, BiConsumer<Name, T> create) {
        Set<String> taken = new HashSet<>(names(container, objects).values());
        found.stream()
                .sorted(Comparator.comparing(remoteName).reversed())
                .forEach(each -> Stream.of(link.sqlName(remoteName.apply(each)), remoteName.apply(each))
                        .filter(name -> !name.isEmpty() && !taken.contains(name))
                        .findFirst()
                        .ifPresent(name -> {
                            taken.add(name);
                            create.accept(container.name().child(name), each);
                        }));
    }
}
