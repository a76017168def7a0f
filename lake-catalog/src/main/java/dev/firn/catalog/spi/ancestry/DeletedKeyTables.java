package dev.firn.catalog.spi.ancestry;

import dev.firn.catalog.spi.Transaction;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.ObjectKind;
import dev.firn.catalog.spi.object.UncheckedObjects;
import dev.firn.catalog.spi.schema.TableColumn;
import dev.firn.catalog.spi.schema.TableLayout;
import dev.firn.catalog.spi.table.IcebergTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * The hidden tables in which a table remembers the keys that ordered upserts have deleted. Each belongs to a
 * {@linkplain UncheckedObjects#createPart part} of the table, so it is dropped, undropped and kept up with it. Rows are
 * only added; each carries the {@link Ancestry.Mark} and the generation of its upsert, which tell whether it counts.
 */
public final class DeletedKeyTables {
    private static final ObjectKind<Columns> KIND =
            ObjectKind.of("DELETED KEYS", ObjectKind.Level.SCHEMA, Columns.class);

    private final Transaction transaction;
    private final Generations generations;

    /** The field ids of the key's columns, and last that of the ordering. */
    public record Columns(List<Integer> fieldIds) {}

    private DeletedKeyTables(Transaction transaction) {
        this.transaction = transaction;
        this.generations = new Generations("deleted-keys", transaction);
    }

    /** Returns the tables of deleted keys as a transaction sees them. */
    public static DeletedKeyTables of(Transaction transaction) {
        return new DeletedKeyTables(transaction);
    }

    public Generations generations() {
        return generations;
    }

    /** Returns those of a table. The commit fails if another is made meanwhile. */
    public List<CatalogObject<Columns>> list(CatalogObject<?> table) {
        UncheckedObjects objects = transaction.objects();
        return objects.partsUntilCommit(table).stream()
                .filter(part -> part.is(KIND))
                .map(part -> objects.as(KIND, part))
                .toList();
    }

    /** Adds one. */
    public IcebergTable create(IcebergTable table, Columns columns, List<TableColumn> stored, List<String> sortedBy) {
        TableLayout layout = table.partLayout(Math.max(2, table.metadata().formatVersion()));
        return transaction.tables().create(part(table.owner(), columns), stored, layout.withSortedBy(sortedBy));
    }

    private CatalogObject<Columns> part(CatalogObject<?> table, Columns columns) {
        return transaction
                .objects()
                .createPart(KIND, table, "DELETED_KEYS_" + (list(table).size() + 1), columns);
    }

    /** Forgets a table's deleted keys, from the write that has just been staged on. */
    public void clear(CatalogObject<?> table) {
        if (!list(table).isEmpty()) {
            generations.advance(table);
        }
    }

    /** Gives a clone the deleted keys of its source, which may have been dropped, sharing their files. */
    public void copy(IcebergTable source, CatalogObject<?> clone) {
        UncheckedObjects objects = transaction.objects();
        List<CatalogObject<Columns>> parts = new ArrayList<>(list(source.owner()));
        objects.dropped().childrenOf(source.owner()).stream()
                .filter(part -> part.is(KIND))
                .forEach(part -> parts.add(objects.as(KIND, part)));
        for (CatalogObject<Columns> part : parts) {
            IcebergTable keys = transaction.tables().dropped().load(part);
            transaction.tables().clones().create(part(clone, part.definition()), keys, keys.version(), Set.of());
        }
        if (!parts.isEmpty()) {
            Ancestries.of(transaction).copy(source, clone);
            generations.copy(source.owner(), clone);
        }
    }
}
