package dev.firn.dml.internal.describe;

import dev.firn.api.Field;
import dev.firn.api.Name;
import dev.firn.api.Position;
import dev.firn.catalog.spi.external.LinkedDatabases;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.CatalogObjects;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.object.Retention;
import dev.firn.catalog.spi.schema.TableColumn;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.dml.spi.table.TableListings;
import dev.firn.sql.spi.plan.Relation;
import dev.firn.sql.spi.resolve.Resolver;
import dev.firn.sql.spi.syntax.ObjectName;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.session.SessionState;
import dev.firn.statement.spi.travel.Clones;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * A table of any kind or a view, as listings show it.
 *
 * @param table the Iceberg table that holds its rows, if there is one
 */
record ListedRelation(CatalogObject<?> object, Optional<IcebergTable> table) {
    /** One of its columns; the first has the position 1. */
    record ListedColumn(ListedRelation relation, int position, TableColumn column) {}

    static ListedRelation of(CatalogObject<?> object, StatementContext context) {
        return new ListedRelation(
                object, TableListings.ifReachable(object, context, () -> StoredTables.of(object, context)));
    }

    /** Returns the relations that the session sees in a database or schema, or else in the account, in name order. */
    static List<ListedRelation> in(Optional<Name> container, StatementContext context) {
        CatalogObjects objects = context.objects();
        container.ifPresent(name -> LinkedDatabases.of(context.transaction()).catchUp(name, 3));
        return objects.list(Kinds.SCHEMA).stream()
                .filter(schema -> container.isEmpty()
                        || container
                                .get()
                                .parts()
                                .equals(schema.name()
                                        .parts()
                                        .subList(0, container.get().parts().size())))
                .flatMap(schema -> objects.children(schema).stream())
                .filter(child -> child.kind().endsWith("TABLE") || child.kind().endsWith("VIEW"))
                .filter(child -> !child.isTemporary()
                        || objects.findAny(Kinds.TABLE, child.name())
                                .filter(seen -> seen.id().equals(child.id()))
                                .isPresent())
                .map(child -> of(child, context))
                .toList();
    }

    String database() {
        return object.name().parts().get(0);
    }

    String schema() {
        return object.name().parts().get(1);
    }

    String name() {
        return object.name().last();
    }

    boolean isView() {
        return object.kind().endsWith("VIEW");
    }

    boolean isDynamic() {
        return table.isPresent() && !object.is(Kinds.TABLE);
    }

    boolean isIceberg(StatementContext context) {
        return Clones.isIceberg(object, context);
    }

    Optional<Integer> retentionDays(StatementContext context) {
        return table.map(unused -> Retention.of(object, context.objects()).timeTravelDays());
    }

    List<ListedColumn> columns(StatementContext context) {
        List<TableColumn> columns = table.map(IcebergTable::columns)
                .orElseGet(() -> fields(context).stream()
                        .map(field -> TableColumn.of(field.name(), field.type()))
                        .toList());
        return IntStream.range(0, columns.size())
                .mapToObj(i -> new ListedColumn(this, i + 1, columns.get(i)))
                .toList();
    }

    /** A view is not bound, so one whose tables are gone is still listed. */
    private List<Field> fields(StatementContext context) {
        if (object.is(Kinds.TABLE)) {
            return List.of();
        } else if (object.is(Kinds.VIEW)) {
            return context.objects().as(Kinds.VIEW, object).definition().columns();
        }
        Resolver lasting = context.with(context.unchecked().session().with(SessionState.Temporaries.HIDDEN))
                .resolver();
        Relation relation = ((Resolver.Table)
                        lasting.table(new ObjectName(object.name(), Position.NONE), Optional.empty()))
                .relation();
        return relation.fields().subList(0, relation.visibleFields());
    }
}
