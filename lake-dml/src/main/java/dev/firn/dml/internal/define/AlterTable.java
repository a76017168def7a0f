package dev.firn.dml.internal.define;

import dev.firn.api.ErrorCode;
import dev.firn.catalog.spi.iceberg.TableChange;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.schema.PartitionTerm;
import dev.firn.catalog.spi.schema.TablePartitioning;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.sql.spi.syntax.Alteration;
import dev.firn.sql.spi.syntax.Fragment;
import dev.firn.sql.spi.syntax.Identifier;
import dev.firn.sql.spi.syntax.Node;
import dev.firn.sql.spi.syntax.Options;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.sql.spi.syntax.TableAlteration;
import dev.firn.statement.internal.catalog.OutsideTableStatements;
import dev.firn.statement.spi.Result;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.ddl.Alterations;
import dev.firn.statement.spi.ddl.ParameterValues;
import dev.firn.statement.spi.ddl.TraitOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.TableProperties;

/** ALTER TABLE. */
public final class AlterTable {
    private final CatalogObject<Kinds.Table> object;
    private final Statement.Alter alter;
    private final StatementContext context;

    private AlterTable(CatalogObject<Kinds.Table> object, Statement.Alter alter, StatementContext context) {
        this.object = object;
        this.alter = alter;
        this.context = context;
    }

    public static Result execute(Statement.Alter alter, StatementContext context) {
        return Alterations.alter(Kinds.TABLE, alter, context, table -> new AlterTable(table, alter, context).run());
    }

    private void run() {
        Alteration action = alter.action();
        if (action instanceof Alteration.Refresh refresh) {
            OutsideTableStatements.refresh(object, refresh.path(), context);
        } else if (action instanceof Alteration.Convert convert) {
            OutsideTableStatements.convert(object, new Options(convert.options(), alter.position()), context);
        } else if (action instanceof Alteration.OfTable own) {
            evolve(own.action());
        } else if (action instanceof Alteration.Set set) {
            set(new Options(set.options(), alter.position()));
        } else if (action instanceof Alteration.Unset unset) {
            unset(unset.names());
        } else {
            Alterations.move(Kinds.TABLE, object, alter, context);
        }
    }

    private void evolve(TableAlteration action) {
        if (action instanceof TableAlteration.Repartition repartition) {
            repartition(repartition);
        } else if (action instanceof TableAlteration.DropClustering) {
            stage(arrangement().sortedBy(List.of()));
        } else if (action instanceof TableAlteration.Upgrade upgrade) {
            upgrade(upgrade.version());
            ColumnDefaults.publish(table(), context);
        } else {
            AlterColumns columns = new AlterColumns(table(), object.definition().iceberg(), context);
            alterColumns(action, columns);
            columns.finish();
        }
    }

    private static void alterColumns(TableAlteration action, AlterColumns columns) {
        if (action instanceof TableAlteration.AddColumns add) {
            add.columns().forEach(columns::add);
        } else if (action instanceof TableAlteration.DropColumns drop) {
            drop.names().forEach(name -> columns.drop(name, drop.ifExists()));
        } else if (action instanceof TableAlteration.RenameColumn rename) {
            columns.rename(rename.from(), rename.to());
        } else if (action instanceof TableAlteration.ChangeColumns change) {
            change.changes().forEach(columns::change);
        } else if (action instanceof TableAlteration.PrimaryKey key) {
            columns.primaryKey(key.columns());
        } else {
            ((TableAlteration.Informational) action).columns().forEach(columns::ordinal);
        }
    }

    private void repartition(TableAlteration.Repartition action) {
        List<PartitionTerm> terms = new ArrayList<>(
                action.dropped().isEmpty() ? List.of() : arrangement().partitioning());
        for (Fragment<Node> dropped : action.dropped().orElse(List.of())) {
            if (!terms.remove(LayoutOptions.partitionTerm(dropped))) {
                throw ErrorCode.INVALID_STATEMENT
                        .error(object.title() + " is not partitioned by " + dropped.text())
                        .at(dropped.syntax().position());
            }
        }
        action.added().forEach(added -> terms.add(LayoutOptions.partitionTerm(added)));
        stage(arrangement().partitionedBy(terms));
    }

    /** Columns of JSON text stay that, and position delete files stay until their data file is next changed. */
    private void upgrade(int version) {
        int current = table().metadata().formatVersion();
        if (version < current || version > 3) {
            throw ErrorCode.INVALID_OPTION.error(
                    object.title() + " has Iceberg version " + current + ", and cannot be upgraded to " + version);
        }
        stage(table -> table.updateProperties()
                .set(TableProperties.FORMAT_VERSION, String.valueOf(version))
                .commit());
    }

    private void set(Options options) {
        CatalogObject<Kinds.Table> changed = Alterations.set(object, options, ParameterValues.OF_TABLE, context);
        Map<String, String> properties = TableOptions.read(options);
        Optional<List<Fragment<Node>>> keys = options.expressions("CLUSTER BY");
        OutsideTableStatements.set(changed, options, context);
        options.unsupported("DEFAULT_DDL_COLLATION");
        options.finish();
        if (!properties.isEmpty()) {
            stage(TableOptions.change(properties, Set.of()));
        }
        keys.ifPresent(written -> stage(
                arrangement().sortedBy(written.stream().map(Clustering::term).toList())));
        update(changed);
    }

    private void unset(List<Identifier> names) {
        CatalogObject<Kinds.Table> changed = object;
        for (Identifier name : names) {
            Optional<TableChange> property = TableOptions.unset(name.name(), table().metadata());
            property.ifPresent(this::stage);
            changed = property.isPresent() ? changed : TraitOptions.unset(changed, name, ParameterValues.OF_TABLE);
        }
        update(changed);
    }

    private void update(CatalogObject<Kinds.Table> changed) {
        context.objects().update(changed);
        if (!changed.traits().equals(object.traits())) {
            stage(TableOptions.retention(changed.traits()));
        }
    }

    private TablePartitioning arrangement() {
        return new TablePartitioning(table().metadata());
    }

    private IcebergTable table() {
        return context.transaction().tables().load(object);
    }

    private void stage(TableChange change) {
        context.transaction().tables().change(table(), change);
    }
}
