package dev.firn.dml.internal.describe;

import dev.firn.api.Lifetime;
import dev.firn.api.Name;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.object.Retention;
import dev.firn.dml.internal.describe.ListedRelation.ListedColumn;
import dev.firn.dml.spi.table.TableListings;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.statement.spi.Listing;
import dev.firn.statement.spi.Registry;
import dev.firn.statement.spi.StatementContext;
import java.util.Optional;
import java.util.function.Function;

/** The views of INFORMATION_SCHEMA that describe databases, schemas, tables and views. */
final class InformationSchema {
    private InformationSchema() {}

    static void install(Registry registry) {
        registry.systemView(
                "DATABASES",
                (database, context) -> containers(
                                new Listing<CatalogObject<?>>()
                                        .text(
                                                "DATABASE_NAME",
                                                each -> each.name().last())
                                        .text("DATABASE_OWNER", CatalogObject::owner),
                                context)
                        .plan(context.objects().list(Kinds.DATABASE)));
        registry.systemView(
                "SCHEMATA",
                (database, context) -> containers(
                                new Listing<CatalogObject<?>>()
                                        .text("CATALOG_NAME", each -> database.last())
                                        .text("SCHEMA_NAME", each -> each.name().last())
                                        .text("SCHEMA_OWNER", CatalogObject::owner),
                                context)
                        .plan(context.objects().list(Kinds.SCHEMA, database)));
        registry.systemView("TABLES", InformationSchema::tables);
        registry.systemView("VIEWS", InformationSchema::views);
        registry.systemView("COLUMNS", InformationSchema::columns);
    }

    private static Listing<CatalogObject<?>> containers(Listing<CatalogObject<?>> names, StatementContext context) {
        return names.text("IS_TRANSIENT", each -> yesOrNo(each.traits().lifetime() == Lifetime.TRANSIENT))
                .number(
                        "RETENTION_TIME",
                        each -> Retention.of(each, context.objects()).timeTravelDays())
                .instant("CREATED", CatalogObject::createdOn)
                .text("COMMENT", each -> comment(each.comment()));
    }

    private static <T> Listing<T> names(Function<T, ListedRelation> relation) {
        return new Listing<T>()
                .text("TABLE_CATALOG", each -> relation.apply(each).database())
                .text("TABLE_SCHEMA", each -> relation.apply(each).schema())
                .text("TABLE_NAME", each -> relation.apply(each).name());
    }

    private static Plan tables(Name database, StatementContext context) {
        return names(Function.<ListedRelation>identity())
                .text("TABLE_OWNER", each -> each.object().owner())
                .text("TABLE_TYPE", InformationSchema::tableType)
                .text(
                        "IS_TRANSIENT",
                        each -> each.table()
                                .map(unused -> yesOrNo(each.object().traits().lifetime() == Lifetime.TRANSIENT)))
                .text(
                        "CLUSTERING_KEY",
                        each -> each.table().map(TableListings::clusterBy).filter(key -> !key.isEmpty()))
                .number("ROW_COUNT", each -> each.table().flatMap(TableListings::knownRows))
                .number("BYTES", each -> each.table().map(TableListings::bytes))
                .number("RETENTION_TIME", each -> each.retentionDays(context))
                .instant("CREATED", each -> each.object().createdOn())
                .text("COMMENT", each -> comment(each.object().comment()))
                .text("IS_TEMPORARY", each -> yesOrNo(each.object().isTemporary()))
                .text("IS_ICEBERG", each -> yesOrNo(each.isIceberg(context)))
                .text("IS_DYNAMIC", each -> yesOrNo(each.isDynamic()))
                .plan(ListedRelation.in(Optional.of(database), context));
    }

    private static String tableType(ListedRelation relation) {
        if (relation.table().isEmpty() && !relation.object().is(Kinds.TABLE)) {
            return relation.object().kind();
        }
        return relation.object().isTemporary() ? "TEMPORARY TABLE" : "BASE TABLE";
    }

    private static Plan views(Name database, StatementContext context) {
        return names(Function.<ListedRelation>identity())
                .text("TABLE_OWNER", each -> each.object().owner())
                .text(
                        "VIEW_DEFINITION",
                        each -> context.objects()
                                .as(Kinds.VIEW, each.object())
                                .definition()
                                .text())
                .instant("CREATED", each -> each.object().createdOn())
                .text("COMMENT", each -> comment(each.object().comment()))
                .plan(context.objects().list(Kinds.VIEW, database).stream()
                        .map(view -> ListedRelation.of(view, context))
                        .toList());
    }

    private static Plan columns(Name database, StatementContext context) {
        Function<ListedColumn, ShownType> type =
                each -> new ShownType(each.column().type());
        return names(ListedColumn::relation)
                .text("COLUMN_NAME", each -> each.column().name())
                .number("ORDINAL_POSITION", ListedColumn::position)
                .text("COLUMN_DEFAULT", each -> each.column().defaultSql())
                .text("IS_NULLABLE", each -> yesOrNo(each.column().nullable()))
                .text("DATA_TYPE", each -> type.apply(each).name())
                .number("CHARACTER_MAXIMUM_LENGTH", each -> type.apply(each).length())
                .number("NUMERIC_PRECISION", each -> type.apply(each).precision())
                .number("NUMERIC_SCALE", each -> type.apply(each).scale())
                .number("DATETIME_PRECISION", each -> type.apply(each).fractionDigits())
                .text("COMMENT", each -> comment(each.column().comment()))
                .plan(ListedRelation.in(Optional.of(database), context).stream()
                        .flatMap(relation -> relation.columns(context).stream())
                        .toList());
    }

    private static Optional<String> comment(String text) {
        return Optional.of(text).filter(each -> !each.isEmpty());
    }

    private static String yesOrNo(boolean yes) {
        return yes ? "YES" : "NO";
    }
}
