package dev.firn.dynamic.internal.statement;

import dev.firn.api.ErrorCode;
import dev.firn.catalog.internal.object.CatalogObject;
import dev.firn.catalog.internal.object.Traits;
import dev.firn.dynamic.RefreshAction;
import dev.firn.dynamic.RefreshTrigger;
import dev.firn.dynamic.internal.refresh.Graph;
import dev.firn.dynamic.internal.refresh.Outcome;
import dev.firn.dynamic.internal.refresh.RefreshRun;
import dev.firn.dynamic.internal.refresh.Region;
import dev.firn.dynamic.internal.table.Definition;
import dev.firn.dynamic.internal.table.Lag;
import dev.firn.engine.internal.statement.Listing;
import dev.firn.engine.internal.statement.Result;
import dev.firn.engine.internal.statement.StatementContext;
import dev.firn.engine.internal.statement.catalog.Definitions;
import dev.firn.engine.internal.statement.catalog.TraitOptions;
import dev.firn.sql.internal.syntax.Alteration;
import dev.firn.sql.internal.syntax.Identifier;
import dev.firn.sql.internal.syntax.Options;
import dev.firn.sql.internal.syntax.Statement;
import java.util.List;
import java.util.Optional;

/** ALTER DYNAMIC TABLE. */
final class AlterDynamicTable {
    private record Refreshed(CatalogObject<?> table, Outcome outcome, int tables) {}

    private static final Listing<Refreshed> REFRESHED = new Listing<Refreshed>()
            .text("dt_name", each -> each.table().name())
            .text("statistics", each -> statistics(each.outcome()))
            .number("refreshed_dt_count", Refreshed::tables)
            .instant("data_timestamp", each -> each.outcome().dataTimestamp());

    private AlterDynamicTable() {}

    static Result execute(Statement.Alter alter, StatementContext context) {
        List<CatalogObject<Definition>> tables = alter.names().stream()
                .flatMap(name -> Definitions.find(Definition.KIND, name, alter.ifExists(), context).stream())
                .toList();
        Alteration action = alter.action();
        if (tables.isEmpty()) {
            return Result.done();
        } else if (action.equals(new Alteration.Refresh(Optional.empty()))) {
            return refresh(tables, alter, context);
        } else if (action instanceof Alteration.Set set) {
            set(tables.get(0), new Options(set.options(), alter.position()), alter, context);
        } else if (action instanceof Alteration.Unset unset) {
            CatalogObject<Definition> table = tables.get(0);
            for (Identifier name : unset.names()) {
                table = name.name().equals(Region.OPTION)
                        ? table.withDefinition(table.definition().withFrozen(Optional.empty()))
                        : TraitOptions.unset(table, name, TraitOptions.OF_TABLE);
            }
            context.objects().update(table);
        } else if (action.equals(new Alteration.Other("SUSPEND"))) {
            new Scheduling(context).suspend(tables.get(0));
        } else if (action.equals(new Alteration.Other("RESUME"))) {
            new Scheduling(context).resume(tables.get(0));
        } else if (action instanceof Alteration.Rename rename) {
            context.objects().rename(tables.get(0), context.qualify(Definition.KIND, rename.name()));
        } else {
            String words = action instanceof Alteration.Other other ? other.words() : "with this action";
            throw ErrorCode.UNSUPPORTED
                    .error("ALTER DYNAMIC TABLE " + words + " is not supported")
                    .at(alter.position());
        }
        return Result.done();
    }

    private static Result refresh(
            List<CatalogObject<Definition>> tables, Statement.Alter alter, StatementContext context) {
        if (tables.stream().map(CatalogObject::id).distinct().count() < tables.size()) {
            throw ErrorCode.INVALID_STATEMENT.error("A table is named twice").at(alter.position());
        }
        RefreshRun run =
                new RefreshRun(context, RefreshTrigger.MANUAL, alter.name().position());
        tables.forEach(run::refresh);
        return REFRESHED.result(tables.stream()
                .map(table -> new Refreshed(table, run.refresh(table), run.size()))
                .toList());
    }

    private static String statistics(Outcome outcome) {
        return outcome.action() == RefreshAction.NO_DATA
                ? "No new data"
                : "{\"insertedRows\":" + (outcome.rowsInserted() + outcome.rowsUpdated())
                        + ",\"copiedRows\":0,\"deletedRows\":" + (outcome.rowsDeleted() + outcome.rowsUpdated()) + "}";
    }

    private static void set(
            CatalogObject<Definition> table, Options options, Statement.Alter alter, StatementContext context) {
        Definition definition = table.definition();
        Optional<Lag> lag = Lag.read(options, Optional.of(definition.lag()), context);
        Definition changed = definition
                .withSchedule(
                        lag.orElse(definition.lag()),
                        CreateDynamicTable.warehouse(options, context).or(definition::warehouse))
                .withFrozen(Region.read(options).or(definition::frozen));
        Region.of(
                table.withDefinition(changed),
                context.transaction().tables().load(table).columns(),
                context,
                options.position(Region.OPTION));
        Traits traits = TraitOptions.set(table.traits(), options, TraitOptions.OF_TABLE, context);
        String comment = options.text("COMMENT").orElse(table.comment());
        options.unsupported("CLUSTER BY");
        options.finish();
        lag.ifPresent(other -> new Graph(context, alter.name().position()).checkLag(table, other));
        context.objects()
                .update(table.withDefinition(changed).withComment(comment).withTraits(traits));
    }
}
