package dev.firn.statement.spi.travel;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Name;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.ObjectKind;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.catalog.spi.table.Rollback;
import dev.firn.engine.spi.table.FileRewriter;
import dev.firn.engine.spi.table.TableSource;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.sql.spi.syntax.VersionAction;
import dev.firn.statement.spi.Registry;
import dev.firn.statement.spi.Result;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.StatementHandler;
import dev.firn.statement.spi.ddl.DdlStatements;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.iceberg.types.Types.NestedField;

/** ALTER TABLE's CREATE TAG, DROP TAG and ROLLBACK, for one kind of table. */
public final class VersionStatements<T> {
    private final ObjectKind<T> kind;
    private final BeforeRollback<T> beforeRollback;

    /** Resets the object's own state to match the snapshot that its table is rolled back to, or refuses the rollback. */
    @FunctionalInterface
    public interface BeforeRollback<T> {
        void prepare(CatalogObject<T> object, IcebergTable table, long snapshot, StatementContext context);
    }

    private VersionStatements(ObjectKind<T> kind, BeforeRollback<T> beforeRollback) {
        this.kind = kind;
        this.beforeRollback = beforeRollback;
    }

    /** Adds the statements under each spelling of the kind. */
    public static <T> void install(
            Registry registry, ObjectKind<T> kind, List<String> spellings, BeforeRollback<T> beforeRollback) {
        VersionStatements<T> statements = new VersionStatements<>(kind, beforeRollback);
        for (String spelling : spellings) {
            registry.statement(
                    Statement.AlterVersions.class,
                    StatementHandler.Effect.DEFINE,
                    statements::alter,
                    "ALTER VERSIONS OF " + spelling);
        }
    }

    private Result alter(Statement.AlterVersions alter, StatementContext context) {
        try {
            DdlStatements.find(kind, alter.name(), alter.ifExists(), context)
                    .ifPresent(object -> alter(object, alter.action(), context));
        } catch (FirnException e) {
            throw e.at(alter.name().position());
        }
        return Result.done();
    }

    private void alter(CatalogObject<T> object, VersionAction action, StatementContext context) {
        IcebergTable table = context.transaction().tables().load(object);
        if (action instanceof VersionAction.CreateTag tag) {
            VersionTags.create(table, tag, context);
        } else if (action instanceof VersionAction.DropTag tag) {
            VersionTags.drop(table, tag, context);
        } else {
            long snapshot =
                    new TimeTravel(context).snapshot(table, Optional.of(((VersionAction.RollBack) action).travel()));
            if (snapshot != table.version()) {
                table.requireRestorable(snapshot);
                beforeRollback.prepare(object, table, snapshot, context);
                if (context.isDryRun()) {
                    return;
                }
                requireNoNulls(table, snapshot, context);
                IcebergTable restored = context.transaction().tables().change(table, new Rollback(snapshot));
                FileRewriter.catchUp(restored, context.transaction(), context.workspace());
            }
        }
    }

    /** The columns stay as they are today, so the old rows must meet the NOT NULL constraints that came after them. */
    private static void requireNoNulls(IcebergTable table, long snapshot, StatementContext context) {
        List<NestedField> now = table.metadata().schema().columns();
        List<NestedField> then = table.metadataAt(snapshot).schema().columns();
        for (int i = 0; i < now.size(); i++) {
            if (now.get(i).isOptional() || then.get(i).isRequired()) {
                continue;
            }
            Plan rows = Plan.Scan.of(TableSource.of(table).atSnapshot(snapshot).orElseThrow());
            Column column = rows.output().get(i);
            Plan nulls = Plans.select(Plans.filter(rows, new Expr.IsNull(column.reference())), List.of(column));
            if (!context.resolver()
                    .evaluate(new Plan.Sort(nulls, List.of(), OptionalLong.of(1), 0))
                    .isEmpty()) {
                throw ErrorCode.NULL_NOT_ALLOWED
                        .error("Column " + Name.quote(column.name()) + " is NOT NULL, but held NULL at that point")
                        .on(table.name())
                        .withRemedy("DROP NOT NULL first.");
            }
        }
    }
}
