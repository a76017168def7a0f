package dev.firn.dml.internal.describe;

import dev.firn.api.ErrorCode;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.dml.internal.describe.ListedRelation.ListedColumn;
import dev.firn.dml.spi.table.TableListings;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.spi.Listing;
import dev.firn.statement.spi.Result;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.ddl.ShowFilter;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** SHOW OBJECTS, SHOW COLUMNS and SHOW PRIMARY KEYS, which cover tables of every kind and views. */
final class ShowRelations {
    private ShowRelations() {}

    static Result objects(Statement.Show show, StatementContext context) {
        Listing<ListedRelation> terse = new Listing<ListedRelation>()
                .instant("created_on", each -> each.object().createdOn())
                .text("name", ListedRelation::name)
                .text("database_name", ListedRelation::database)
                .text("schema_name", ListedRelation::schema)
                .text("kind", each -> each.isView() ? "VIEW" : "TABLE");
        Listing<ListedRelation> full = terse.text(
                        "comment", each -> each.object().comment())
                .text(
                        "cluster_by",
                        each -> each.table().map(TableListings::clusterBy).orElse(""))
                .number("rows", each -> each.table().map(TableListings::rows))
                .number("bytes", each -> each.table().map(TableListings::bytes))
                .text("owner", each -> each.object().owner())
                .text("retention_time", each -> each.retentionDays(context))
                .text("owner_role_type", each -> "ROLE")
                .text("is_dynamic", each -> each.isDynamic() ? "Y" : "N")
                .text("is_iceberg", each -> each.isIceberg(context) ? "Y" : "N");
        Stream<ListedRelation> all = ListedRelation.in(ShowFilter.scope(Kinds.TABLE, show, context), context).stream();
        return (show.terse() ? terse : full).result(picked(all, ListedRelation::name, show));
    }

    static Result columns(Statement.Show show, StatementContext context) {
        Stream<ListedColumn> all = relations(show, context).flatMap(relation -> relation.columns(context).stream());
        return new Listing<ListedColumn>()
                .text("table_name", each -> each.relation().name())
                .text("schema_name", each -> each.relation().schema())
                .text("column_name", each -> each.column().name())
                .text(
                        "data_type",
                        each -> new ShownType(each.column().type())
                                .json(each.column().nullable()))
                .text("null?", each -> each.column().nullable() ? "true" : "NOT_NULL")
                .text("default", each -> each.column().defaultSql().orElse(""))
                .text("kind", each -> "COLUMN")
                .text("expression", each -> "")
                .text("comment", each -> each.column().comment())
                .text("database_name", each -> each.relation().database())
                .text("autoincrement", each -> "")
                .result(picked(all, each -> each.column().name(), show));
    }

    /** Iceberg keeps a key as a set, so its columns come in the table's order. */
    static Result primaryKeys(Statement.Show show, StatementContext context) {
        Stream<ListedColumn> all = relations(show, context)
                .flatMap(relation -> relation.table().stream().flatMap(table -> {
                    List<Integer> key = table.primaryKey();
                    return key.stream()
                            .map(ordinal -> new ListedColumn(
                                    relation,
                                    key.indexOf(ordinal) + 1,
                                    table.columns().get(ordinal)));
                }));
        return new Listing<ListedColumn>()
                .instant("created_on", each -> each.relation().object().createdOn())
                .text("database_name", each -> each.relation().database())
                .text("schema_name", each -> each.relation().schema())
                .text("table_name", each -> each.relation().name())
                .text("column_name", each -> each.column().name())
                .number("key_sequence", ListedColumn::position)
                .result(picked(all, each -> each.column().name(), show));
    }

    /** A bare name after IN is a table's. */
    private static Stream<ListedRelation> relations(Statement.Show show, StatementContext context) {
        boolean one = show.scopeKind()
                .map(List.of("TABLE", "VIEW")::contains)
                .orElse(show.scope().isPresent());
        return one
                ? Stream.of(ListedRelation.of(ShowFilter.relation(show, context), context))
                : ListedRelation.in(ShowFilter.scope(Kinds.TABLE, show, context), context).stream();
    }

    private static <T> List<T> picked(Stream<T> items, Function<T, String> name, Statement.Show show) {
        if (show.history()) {
            throw ErrorCode.SYNTAX_ERROR
                    .error(show.command() + "S takes no HISTORY")
                    .at(show.position());
        }
        Predicate<String> wanted = ShowFilter.names(show);
        return items.filter(item -> wanted.test(name.apply(item)))
                .limit(show.limit().orElse(Long.MAX_VALUE))
                .toList();
    }
}
