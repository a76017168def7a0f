package dev.firn.catalog.spi.external;

import dev.firn.api.ErrorCode;
import dev.firn.api.Lifetime;
import dev.firn.api.Name;
import dev.firn.catalog.internal.connection.CatalogConnection;
import dev.firn.catalog.internal.connection.NameChange;
import dev.firn.catalog.spi.Catalog;
import dev.firn.catalog.spi.Participant;
import dev.firn.catalog.spi.Transaction;
import dev.firn.catalog.spi.integration.CatalogIntegration;
import dev.firn.catalog.spi.integration.TableAddress;
import dev.firn.catalog.spi.object.CatalogMirror;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.InheritedParameter;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.object.ObjectKind;
import dev.firn.catalog.spi.object.ObjectParameter;
import dev.firn.catalog.spi.staging.Conflicts;
import dev.firn.catalog.spi.staging.Staging;
import dev.firn.catalog.spi.table.TableOrigin;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.Namespace;

/**
 * The catalog-linked databases, as one transaction sees them. Their schemas and tables are objects like any other, so
 * that they have ids; the catalog is the truth, and what the transaction does to them is done there when it commits.
 */
public final class LinkedDatabases implements Participant, CatalogMirror {
    private static final String DATABASES = "link/database/";
    private static final String SCHEMAS = "link/schema/";

    private final Transaction transaction;
    private final Staging staging;
    private final Catalog catalog;
    private final Set<String> caughtUp = new HashSet<>();

    /** The changes to make in the external catalog at the commit, by the namespace or table that each acts on. */
    private final Map<Object, NameChange> nameChanges = new LinkedHashMap<>();

    private long caughtUpIn;
    private boolean reflecting;
    private boolean behind;

    /** A linked database. */
    public record Linked(CatalogObject<?> database, CatalogLink link) {}

    private record StoredNamespace(List<String> levels) {}

    public LinkedDatabases(Transaction transaction) {
        this.transaction = transaction;
        this.staging = transaction.staging();
        this.catalog = transaction.catalog();
    }

    /** Returns the catalog-linked databases as a transaction sees them. */
    public static LinkedDatabases of(Transaction transaction) {
        return transaction.participant(LinkedDatabases.class);
    }

    /** Links a database to a catalog, or changes the link's settings. It fails unless the catalog answers. */
    public void link(CatalogObject<?> database, CatalogLink link) {
        transaction.objects().requireUnchanged(CatalogIntegration.enabled(link.integration(), transaction.objects()));
        connect(new Linked(database, link)).namespaces(namespaces -> namespaces.listNamespaces());
        staging.put(DATABASES + database.id(), link, database.title());
    }

    /** Returns the linked database that a name is, or is in. */
    public Optional<Linked> find(Name name) {
        return transaction
                .objects()
                .find(Kinds.DATABASE, Name.of(name.parts().get(0)))
                .flatMap(this::linked);
    }

    private Optional<Linked> linked(CatalogObject<?> database) {
        return staging.get(DATABASES + database.id(), CatalogLink.class).map(link -> new Linked(database, link));
    }

    public List<Linked> all() {
        return staging.view().scan(DATABASES).stream()
                .flatMap(entry -> transaction.objects().byId(entry.key().substring(DATABASES.length())).stream())
                .flatMap(database -> linked(database).stream())
                .toList();
    }

    CatalogConnection connect(Linked linked) {
        return ExternallyManagedTables.of(transaction).connect(address(linked, List.of()));
    }

    private TableAddress address(Linked linked, List<String> namespace) {
        Name volume = Name.parse(
                InheritedParameter.of(ObjectParameter.EXTERNAL_VOLUME, linked.database(), transaction.objects())
                        .value());
        String volumeId =
                transaction.objects().require(Kinds.EXTERNAL_VOLUME, volume).id();
        return new TableAddress(linked.link().integration(), volumeId, namespace, "");
    }

    List<String> namespace(CatalogObject<?> schema) {
        return staging.get(SCHEMAS + schema.id(), StoredNamespace.class)
                .orElseThrow()
                .levels();
    }

    void setNamespace(CatalogObject<?> schema, List<String> levels) {
        staging.put(SCHEMAS + schema.id(), new StoredNamespace(levels), schema.title());
    }

    static Namespace iceberg(List<String> levels) {
        return Namespace.of(levels.toArray(String[]::new));
    }

    /** From here on, the transaction changes objects to match the catalog, and not the other way round. */
    void reflect() {
        reflecting = true;
    }

    /** A statement that found the mirror behind its catalog starts again, as the mirror has been brought up to date. */
    @Override
    public boolean repeatsStatement() {
        boolean was = behind;
        behind = false;
        return was;
    }

    @Override
    public void catchUp(Name name) {
        List<String> parts = name.parts();
        if (parts.size() > 1 && !reflecting) {
            find(name).ifPresent(linked -> {
                Optional<CatalogObject<?>> schema = child(linked.database(), parts.get(1))
                        .or(() -> child(linked.database(), linked.link().sqlName(parts.get(1))));
                catchUp(parts.size() == 2 || schema.isEmpty() ? linked.database() : schema.get());
            });
        }
    }

    private Optional<CatalogObject<?>> child(CatalogObject<?> database, String name) {
        return transaction.objects().children(database).stream()
                .filter(child -> child.is(Kinds.SCHEMA) && child.name().last().equals(name))
                .findFirst();
    }

    @Override
    public void catchUp(Name container, int nameParts) {
        Optional<Linked> linked = reflecting ? Optional.empty() : find(container);
        if (linked.isEmpty()) {
            return;
        }
        CatalogObject<?> database = linked.get().database();
        catchUp(database);
        if (nameParts == 3) {
            catchUpAll(transaction.objects().children(database).stream()
                    .filter(child -> child.is(Kinds.SCHEMA)
                            && (container.parts().size() == 1 || child.name().equals(container)))
                    .toList());
        }
    }

    private void catchUp(CatalogObject<?> container) {
        catchUpAll(List.of(container));
    }

    private void catchUpAll(List<CatalogObject<?>> containers) {
        // A statement that has begun to change names has caught up before.
        if (staging.writtenKeys().stream().anyMatch(key -> key.startsWith("name/"))) {
            return;
        }
        if (staging.viewNumber() != caughtUpIn) {
            caughtUp.clear();
            caughtUpIn = staging.viewNumber();
        }
        for (CatalogObject<?> container : containers) {
            if (caughtUp.add(container.id())) {
                behind |= !LinkDiscovery.run(catalog, container)
                        .equals(LinkDiscovery.names(container, transaction.objects()));
            }
        }
        if (behind) {
            throw Conflicts.on(containers.get(0).title());
        }
    }

    @Override
    public Optional<Name> otherSpelling(Name name) {
        if (name.parts().size() == 1) {
            return Optional.empty();
        }
        return find(name)
                .map(linked -> new Name(Stream.concat(
                                name.parts().stream().limit(1),
                                name.parts().stream().skip(1).map(linked.link()::sqlName))
                        .toList()))
                .filter(other -> !other.equals(name));
    }

    /** Fails if the name is in a database that does not let its catalog be changed. */
    void checkWritable(Name name) {
        find(name).filter(linked -> !linked.link().writable()).ifPresent(linked -> {
            throw linked.database().error(ErrorCode.INVALID_STATE, "has ALLOWED_WRITE_OPERATIONS = NONE");
        });
    }

    @Override
    public void refuse(Name name, String action) {
        if (name.parts().size() > 1 && find(name).isPresent()) {
            throw ErrorCode.INVALID_STATEMENT
                    .error("A catalog-linked database does not allow " + action)
                    .on(name)
                    .withRemedy("It holds only what its catalog can: schemas, Iceberg tables and dynamic tables.");
        }
    }

    private Optional<Linked> acting(CatalogObject<?> object) {
        boolean mirrored = object.name().parts().size() == 3 || object.is(Kinds.SCHEMA);
        Optional<Linked> linked = reflecting || !mirrored ? Optional.empty() : find(object.name());
        linked.ifPresent(found -> checkWritable(object.name()));
        return linked;
    }

    @Override
    public void created(CatalogObject<?> object) {
        acting(object).ifPresent(linked -> {
            if (object.traits().lifetime() != Lifetime.PERMANENT) {
                refuse(object.name(), "TEMPORARY or TRANSIENT");
            } else if (object.is(Kinds.SCHEMA)) {
                createNamespace(linked, object);
            } else if (!catalog.kinds().has(object, ObjectKind.Flag.STORED_ROWS)) {
                refuse(object.name(), "CREATE " + object.kind());
            }
        });
    }

    private void createNamespace(Linked linked, CatalogObject<?> schema) {
        List<String> levels = linked.link().namespace(schema.name().last());
        if (!linked.link().shows(levels)) {
            throw ErrorCode.INVALID_STATE
                    .error("The namespace " + iceberg(levels) + " is not among those that "
                            + linked.database().name() + " allows")
                    .on(schema.name());
        }
        setNamespace(schema, levels);
        // OR REPLACE has asked for an empty namespace to be dropped, which may as well stay.
        if (nameChanges.remove(levels) == null) {
            nameChanges.put(levels, new NameChange(NameChange.Kind.CREATE_NAMESPACE, address(linked, levels)));
        }
    }

    /** Returns where a table with this name would be in the catalog; nothing outside a linked database. */
    Optional<TableOrigin> origin(Name table) {
        return find(table)
                .map(linked -> TableOrigin.inCatalog(
                        linked.link().integration(),
                        namespace(transaction.objects().containerOf(table).orElseThrow()),
                        linked.link().remoteName(table.last()),
                        true));
    }

    @Override
    public boolean dropped(CatalogObject<?> object, CatalogObject<?> root) {
        boolean inDatabase = object.name().parts().size() > 1 || object.is(Kinds.DATABASE);
        if (!inDatabase || find(object.name()).isEmpty()) {
            return false;
        }
        // Dropping the database only unlinks it.
        if (!root.is(Kinds.DATABASE)) {
            acting(object).ifPresent(linked -> dropInCatalog(linked, object, root));
        }
        if (object.is(Kinds.DATABASE) || object.is(Kinds.SCHEMA)) {
            staging.delete((object.is(Kinds.SCHEMA) ? SCHEMAS : DATABASES) + object.id(), object.title());
        }
        return true;
    }

    private void dropInCatalog(Linked linked, CatalogObject<?> object, CatalogObject<?> root) {
        if (!object.id().equals(root.id())) {
            throw root.error(ErrorCode.OBJECT_IN_USE, "still holds " + object.name())
                    .withRemedy("In a catalog-linked database, drop the tables first.");
        } else if (object.is(Kinds.SCHEMA)) {
            List<String> levels = namespace(object);
            nameChanges.put(levels, new NameChange(NameChange.Kind.DROP_NAMESPACE, address(linked, levels)));
        } else {
            TableAddress address = TableRegistrations.of(transaction).address(object);
            nameChanges.put(address.identifier(), new NameChange(NameChange.Kind.DROP_TABLE, address));
        }
    }

    /** Tells whether the transaction was to drop a table of the catalog, which the caller now replaces instead. */
    boolean takeOver(TableAddress address) {
        return nameChanges.remove(address.identifier()) != null;
    }

    @Override
    public void renamed(CatalogObject<?> object, Name to) {
        if (!to.parts().get(0).equals(object.name().parts().get(0)) || object.is(Kinds.SCHEMA)) {
            refuse(object.name(), "this rename");
            refuse(to, "this rename");
            return;
        }
        acting(object).ifPresent(linked -> {
            TableAddress from = TableRegistrations.of(transaction).address(object);
            TableRegistrations.of(transaction).rename(object, origin(to).orElseThrow());
            TableAddress next = TableRegistrations.of(transaction).address(object);
            nameChanges.put(from.identifier(), new NameChange(NameChange.Kind.RENAME_TABLE, from, Optional.of(next)));
        });
    }

    /** Returns the requests to the catalog that the commit must make. */
    List<NameChange> nameChanges() {
        return List.copyOf(nameChanges.values());
    }
}
