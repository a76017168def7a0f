package dev.firn.dml.internal.table;

import dev.firn.api.ErrorCode;
import dev.firn.api.SqlType;
import dev.firn.catalog.spi.iceberg.TableChange;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.dml.ColumnTransform;
import dev.firn.dml.spi.table.StorageSql;
import dev.firn.dml.spi.table.TableStorage;
import dev.firn.sql.spi.syntax.Alteration;
import dev.firn.sql.spi.syntax.ColumnDefinition;
import dev.firn.sql.spi.syntax.Fragment;
import dev.firn.sql.spi.syntax.Identifier;
import dev.firn.sql.spi.syntax.Node;
import dev.firn.sql.spi.syntax.Options;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.sql.spi.syntax.TableAlteration;
import dev.firn.statement.spi.Result;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.ddl.AlterStatements;
import dev.firn.statement.spi.ddl.ParameterOptions;
import dev.firn.statement.spi.ddl.ParameterValues;
import dev.firn.statement.spi.ddl.SqlAdapter;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.TableProperties;

/** ALTER TABLE. */
final class AlterTable {
    private final CatalogObject<Kinds.Table> object;
    private final Statement.Alter alter;
    private final StatementContext context;
    private final TableStorage storage;

    private AlterTable(CatalogObject<Kinds.Table> object, Statement.Alter alter, StatementContext context) {
        this.object = object;
        this.alter = alter;
        this.context = context;
        this.storage = new TableStorage(object, context);
    }

    static Result execute(Statement.Alter alter, StatementContext context) {
        return AlterStatements.alter(Kinds.TABLE, alter, context, table -> new AlterTable(table, alter, context).run());
    }

    private void run() {
        Alteration action = alter.action();
        if (action instanceof Alteration.Refresh refresh) {
            ExternalManagement.refresh(object, refresh.path(), context);
        } else if (action instanceof Alteration.Convert convert) {
            ExternalManagement.convert(object, new Options(convert.options(), alter.position()), context);
        } else if (action instanceof Alteration.OfTable own) {
            evolve(own.action());
        } else if (action instanceof Alteration.Set set) {
            set(new Options(set.options(), alter.position()));
        } else if (action instanceof Alteration.Unset unset) {
            unset(unset.names());
        } else {
            AlterStatements.move(Kinds.TABLE, object, alter, context);
        }
    }

    private void evolve(TableAlteration action) {
        if (action instanceof TableAlteration.Repartition repartition) {
            repartition(repartition);
        } else if (action instanceof TableAlteration.DropClustering) {
            storage.clusterBy(List.of());
        } else if (action instanceof TableAlteration.Upgrade upgrade) {
            upgrade(storage.table(), upgrade.version(), context);
        } else {
            AlterColumns columns = new AlterColumns(storage.table(), context);
            alterColumns(action, columns);
            columns.finish();
        }
    }

    private void alterColumns(TableAlteration action, AlterColumns columns) {
        if (action instanceof TableAlteration.AddColumns add) {
            add.columns().forEach(added -> add(added, columns));
        } else if (action instanceof TableAlteration.DropColumns drop) {
            for (Identifier name : drop.names()) {
                if (!drop.ifExists() || columns.has(name.name())) {
                    columns.drop(name);
                }
            }
        } else if (action instanceof TableAlteration.RenameColumn rename) {
            columns.rename(rename.from(), rename.to());
        } else if (action instanceof TableAlteration.ChangeColumns change) {
            change.changes().forEach(each -> change(each, columns));
        } else if (action instanceof TableAlteration.PrimaryKey key) {
            columns.primaryKey(key.columns());
        } else {
            ((TableAlteration.Informational) action).columns().forEach(columns::ordinal);
        }
    }

    private void add(TableAlteration.NewColumn added, AlterColumns columns) {
        ColumnDefinition definition = object.definition().iceberg() ? added.icebergDefinition() : added.definition();
        Identifier name = definition.name();
        if (!added.ifNotExists() || !columns.has(name.name())) {
            columns.add(
                    NewColumns.stored(SqlAdapter.column(definition), name.position()),
                    definition.defaultValue().map(Fragment::syntax),
                    name.position());
        }
    }

    private void change(TableAlteration.ColumnChange change, AlterColumns columns) {
        if (change instanceof TableAlteration.Retype retype) {
            SqlType type = object.definition().iceberg() ? retype.icebergType() : retype.type();
            columns.retype(change.column(), type, retype.renamesFields());
        } else if (change instanceof TableAlteration.Nullability nullability) {
            columns.nullability(change.column(), nullability.nullable());
        } else if (change instanceof TableAlteration.Comment comment) {
            columns.comment(change.column(), comment.text());
        } else {
            columns.dropDefault(change.column());
        }
    }

    private void repartition(TableAlteration.Repartition action) {
        List<ColumnTransform> terms = new ArrayList<>(
                action.dropped().isEmpty()
                        ? List.of()
                        : TableStorage.partitioning(storage.table().metadata()));
        for (Fragment<Node> dropped : action.dropped().orElse(List.of())) {
            if (!terms.remove(StorageSql.partitionTerms(List.of(dropped)).get(0))) {
                throw ErrorCode.INVALID_STATEMENT
                        .error(object.title() + " is not partitioned by " + dropped.text())
                        .at(dropped.syntax().position());
            }
        }
        terms.addAll(StorageSql.partitionTerms(action.added()));
        storage.partitionBy(terms);
    }

    /** No file changes: columns of JSON text stay text, and position delete files stay until their data file next changes. */
    static void upgrade(IcebergTable table, int version, StatementContext context) {
        int current = table.metadata().formatVersion();
        if (version < current || version > 3) {
            throw ErrorCode.INVALID_OPTION.error(table.owner().title() + " has Iceberg version " + current
                    + ", and cannot be upgraded to " + version);
        }
        TableChange upgrade = iceberg -> iceberg.updateProperties()
                .set(TableProperties.FORMAT_VERSION, String.valueOf(version))
                .commit();
        ColumnDefaults.publish(context.transaction().tables().change(table, upgrade), context);
    }

    private void set(Options options) {
        CatalogObject<Kinds.Table> changed = AlterStatements.set(object, options, ParameterValues.OF_TABLE, context);
        options.flag(TableRegistration.AUTO_REFRESH)
                .ifPresent(on -> ExternalManagement.setAutoRefresh(changed, on, context));
        TableRegistration.requireSyncable(changed, options::invalid, context);
        StorageSql.set(options, storage);
        options.unsupported("DEFAULT_DDL_COLLATION");
        options.finish();
        update(changed);
    }

    private void unset(List<Identifier> names) {
        CatalogObject<Kinds.Table> changed = object;
        for (Identifier name : names) {
            if (!StorageSql.unset(name.name(), storage)) {
                changed = ParameterOptions.unset(changed, name, ParameterValues.OF_TABLE);
            }
        }
        update(changed);
    }

    private void update(CatalogObject<Kinds.Table> changed) {
        context.objects().update(changed);
        if (!changed.traits().equals(object.traits())) {
            storage.publishRetention(changed.traits());
        }
    }
}
