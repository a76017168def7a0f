package dev.firn.dynamic.internal.state;

import dev.firn.catalog.spi.Transaction;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.ObjectKind;
import dev.firn.catalog.spi.schema.TableColumn;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.dml.spi.InlineUpkeep;
import dev.firn.dynamic.internal.definition.KeptState;
import dev.firn.sql.spi.plan.Column;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * The hidden tables that hold a dynamic table's {@linkplain OperatorState state}. Each belongs to a part of the table, so
 * it is dropped, undropped and kept up with it, and no statement or other engine can name it.
 */
public final class StateTables {
    private static final ObjectKind<Definition> KIND =
            ObjectKind.of("OPERATOR STATE", ObjectKind.Level.SCHEMA, Definition.class);

    private final IcebergTable owner;
    private final Transaction transaction;
    private final Map<String, CatalogObject<?>> parts = new HashMap<>();

    /** A part's name says all there is to know of it. */
    record Definition() {}

    public StateTables(IcebergTable owner, Transaction transaction) {
        this.owner = owner;
        this.transaction = transaction;
        transaction.objects().partsUntilCommit(owner.owner()).stream()
                .filter(part -> part.is(KIND))
                .forEach(part -> parts.put(part.name().last(), part));
    }

    /** Returns a table of some state, if it still has the rows that it had then. */
    public Optional<IcebergTable> at(String name, KeptState state) {
        Long snapshot = state.snapshots().get(name);
        return snapshot == null
                ? Optional.empty()
                : Optional.ofNullable(parts.get(name))
                        .flatMap(transaction.tables()::find)
                        .filter(table -> table.version() == snapshot || InlineUpkeep.isUntouchedSince(table, snapshot));
    }

    /** Returns a table with these columns, whose rows are to be replaced. */
    IcebergTable forWriting(String name, List<Column> columns) {
        return transaction.tables().load(parts.computeIfAbsent(name, unused -> create(name, columns)));
    }

    private CatalogObject<?> create(String name, List<Column> columns) {
        CatalogObject<?> part = part(name);
        List<TableColumn> stored = IntStream.range(0, columns.size())
                .mapToObj(i -> TableColumn.of("C" + i, columns.get(i).type().widened()))
                .toList();
        transaction.tables().create(part, stored, owner.partLayout(2));
        return part;
    }

    private CatalogObject<?> part(String name) {
        return transaction.objects().createPart(KIND, owner.owner(), name, new Definition());
    }

    /** Drops all the tables but those of some state. */
    void keepOnly(KeptState state) {
        parts.forEach((name, part) -> {
            if (!state.snapshots().containsKey(name)) {
                transaction.objects().drop(part);
            }
        });
    }

    /** Gives this table, which is a new clone, the state that its original has. The two share its files. */
    public KeptState share(IcebergTable original, KeptState state) {
        StateTables theirs = new StateTables(original, transaction);
        Map<String, Long> shared = new HashMap<>();
        state.snapshots()
                .keySet()
                .forEach(name -> theirs.at(name, state).ifPresent(table -> {
                    transaction.tables().clones().create(part(name), table, table.version(), Set.of());
                    shared.put(name, table.version());
                }));
        return new KeptState(shared, state.declined());
    }
}
