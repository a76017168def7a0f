package dev.firn.dynamic.internal.table;

import dev.firn.api.ErrorCode;
import dev.firn.api.Field;
import dev.firn.api.Lifetime;
import dev.firn.api.Position;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.UncheckedObjects;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.catalog.spi.table.IcebergTables;
import dev.firn.dml.internal.define.Storage;
import dev.firn.dynamic.RefreshTrigger;
import dev.firn.dynamic.internal.definition.DynamicTableDefinition;
import dev.firn.dynamic.internal.definition.GraphRevision;
import dev.firn.dynamic.internal.refresh.ColumnEvolution;
import dev.firn.dynamic.internal.refresh.FrozenRegion;
import dev.firn.dynamic.internal.refresh.RefreshRun;
import dev.firn.dynamic.internal.refresh.RefreshWarehouses;
import dev.firn.engine.spi.table.TableSource;
import dev.firn.statement.spi.Result;
import dev.firn.statement.spi.StatementContext;
import java.util.List;
import java.util.Optional;

/**
 * CREATE OR ALTER of a table that exists. The object and its Iceberg table stay. Other columns commit with their rows;
 * otherwise the old rows stay until the next refresh sees that the query means something else.
 */
final class Redefinition {
    private Redefinition() {}

    static Result apply(
            CatalogObject<DynamicTableDefinition> old,
            CreateDynamicTable.Wanted wanted,
            Position name,
            Position region,
            StatementContext context) {
        DynamicTableDefinition before = old.definition();
        if (before.iceberg() != wanted.definition().iceberg()
                || lifetime(old, wanted, context) != old.traits().lifetime()) {
            throw ErrorCode.INVALID_STATEMENT
                    .error("CREATE OR ALTER cannot change whether " + old.name() + " is TRANSIENT or ICEBERG")
                    .on(old.name())
                    .withRemedy("Use CREATE OR REPLACE.");
        }
        GraphRevision revision = before.status().revision();
        DynamicTableDefinition after = wanted.definition()
                .withStatus(before.status())
                .withRevision(new GraphRevision(
                        revision.validFrom(),
                        revision.triggers(),
                        wanted.definition().status().revision().inputs()));
        CatalogObject<DynamicTableDefinition> changed = old.withDefinition(after)
                .withComment(wanted.comment())
                .withTraits(wanted.traits().withLifetime(old.traits().lifetime()));
        FrozenRegion.of(changed, wanted.columns(), context, region);

        IcebergTables tables = context.transaction().tables();
        List<Field> fields = TableSource.of(tables.load(old)).fields();
        new Storage(old, context).conform(wanted.layout(), () -> {
            IcebergTable table = tables.load(old);
            ColumnEvolution.change(
                            table,
                            wanted.columns(),
                            before.frozen().isPresent() && after.frozen().isPresent())
                    .ifPresent(draft -> tables.change(table, draft));
        });
        if (!tables.hasChanges() && meaning(old).equals(meaning(changed))) {
            return Result.status("Dynamic table " + old.name().last() + " is unchanged.");
        }
        GraphRevision.update(old, changed, context.transaction(), context.now());
        RefreshWarehouses.check(changed, context, region);
        if (before.frontier().isPresent()
                && !fields.equals(TableSource.of(tables.load(old)).fields())) {
            fill(old.id(), before.frozen().isPresent(), name, context);
        }
        return Result.status(
                "Dynamic table " + old.name().last() + " successfully altered." + CreateDynamicTable.notes(wanted));
    }

    /** A region that comes with the new columns freezes their rows, and not the ones before them. */
    private static void fill(String id, boolean wasFrozen, Position position, StatementContext context) {
        UncheckedObjects objects = context.transaction().objects();
        CatalogObject<DynamicTableDefinition> table =
                objects.byId(DynamicTableDefinition.KIND, id).orElseThrow();
        Optional<String> frozen = table.definition().frozen();
        new RefreshRun(context, RefreshTrigger.MANUAL, position)
                .initialize(
                        table.withDefinition(table.definition().withFrozen(frozen.filter(unused -> wasFrozen))),
                        Optional.empty());
        CatalogObject<DynamicTableDefinition> filled =
                objects.byId(DynamicTableDefinition.KIND, id).orElseThrow();
        objects.update(filled.withDefinition(filled.definition().withFrozen(frozen)));
    }

    /** What is created in a transient schema is transient, whatever the statement says. */
    private static Lifetime lifetime(
            CatalogObject<DynamicTableDefinition> table, CreateDynamicTable.Wanted wanted, StatementContext context) {
        Lifetime inherited = context.objects()
                .containerOf(table.name())
                .orElseThrow()
                .traits()
                .lifetime();
        return inherited == Lifetime.TRANSIENT
                ? table.traits().lifetime()
                : wanted.traits().lifetime();
    }

    /** The statement's own text is no part of it, as it may be laid out otherwise, or have begun CREATE OR REPLACE. */
    private static List<Object> meaning(CatalogObject<DynamicTableDefinition> table) {
        DynamicTableDefinition definition = table.definition();
        return List.of(
                definition.query(),
                definition.schedule(),
                definition.mode(),
                definition.fullReason(),
                definition.frozen(),
                table.comment(),
                table.traits());
    }
}
