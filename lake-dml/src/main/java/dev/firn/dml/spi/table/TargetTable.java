package dev.firn.dml.spi.table;

import dev.firn.api.ErrorCode;
import dev.firn.api.Field;
import dev.firn.api.FirnException;
import dev.firn.api.Name;
import dev.firn.api.Position;
import dev.firn.api.spi.Suggestions;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.schema.TableColumn;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.engine.spi.table.TableSource;
import dev.firn.engine.spi.table.TableWriter;
import dev.firn.sql.spi.bind.Binder;
import dev.firn.sql.spi.parse.Parser;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import dev.firn.sql.spi.resolve.Scope;
import dev.firn.sql.spi.syntax.Identifier;
import dev.firn.sql.spi.syntax.ObjectName;
import dev.firn.statement.spi.Result;
import dev.firn.statement.spi.StatementContext;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.iceberg.Snapshot;

/** The table that a statement changes: its rows with their addresses, and how values become its columns. */
public final class TargetTable {
    private final StatementContext context;
    private final Binder binder;
    private final List<TableColumn> columns;
    private final TableSource source;
    private final Plan.Scan scan;
    private final Map<Integer, Expr> defaults = new HashMap<>();

    public TargetTable(IcebergTable table, StatementContext context) {
        this(TableSource.of(table), context);
    }

    private TargetTable(TableSource rows, StatementContext context) {
        this.context = context;
        this.binder = context.binder();
        this.columns = rows.table().columns();
        this.source = rows.withAddresses();
        this.scan = Plan.Scan.of(source);
    }

    /** Looks up a table that DML may change. */
    public static TargetTable named(ObjectName name, StatementContext context) {
        try {
            return new TargetTable(context.transaction().tables().load(context.require(Kinds.TABLE, name)), context);
        } catch (FirnException e) {
            throw e.code() == ErrorCode.WRONG_OBJECT_KIND ? e.withRemedy("Its rows are read-only.") : e;
        }
    }

    /** Returns the same table as a target of updates: its rows come with their {@link #identity}. */
    public TargetTable withLineage() {
        return new TargetTable(source.withOrigin().withLineage(), context);
    }

    /** Deletes the rows for which a condition holds, and returns how many. The target has no lineage. */
    public long deleteWhere(Expr condition, TableWriter writer) {
        decidedBy(Plans.filter(scan, condition));
        return writer.deleteWhere(scan, condition);
    }

    public IcebergTable table() {
        return source.table();
    }

    public TableWriter writer() {
        return new TableWriter(source, context.transaction(), context.workspace());
    }

    /** Returns a writer that computes and writes new rows on the session's warehouse. */
    public TableWriter writerOnWarehouse() {
        return new TableWriter(
                source, context.transaction(), context.onWarehouse().workspace());
    }

    /** Returns the table's rows: its columns, any lineage, and then their {@link #address}. */
    public Plan rows() {
        return scan;
    }

    public List<Column> values() {
        return scan.output().subList(0, columns.size());
    }

    public List<Column> address() {
        return scan.output().subList(scan.output().size() - 2, scan.output().size());
    }

    /** Returns what an updated row keeps; nothing unless the target is one {@linkplain #withLineage of updates}. */
    public List<Column> identity() {
        return source.identity().stream().map(scan.output()::get).toList();
    }

    /** Returns the condition that one of some snapshots inserted a row; true unless the rows come with their origins. */
    public Expr insertedBy(List<Snapshot> snapshots) {
        return source.insertedBy(scan, snapshots);
    }

    /** Notes a plan that decides the change. If it reads this table a second time, any concurrent change conflicts. */
    public void decidedBy(Plan plan) {
        Plans.walk(plan, each -> {
            if (each instanceof Plan.Scan other
                    && other.relation() instanceof TableSource read
                    && !read.equals(source)
                    && read.objectId().equals(source.objectId())) {
                source.dependOnAllRows();
            }
        });
    }

    /** Returns the ordinals of the listed columns, or of all columns if none is listed. */
    public List<Integer> ordinals(List<Identifier> listed) {
        if (listed.isEmpty()) {
            return IntStream.range(0, columns.size()).boxed().toList();
        }
        List<String> names = columns.stream().map(TableColumn::name).toList();
        List<Integer> ordinals = new ArrayList<>();
        for (Identifier column : listed) {
            int ordinal = names.indexOf(column.name());
            if (ordinal < 0) {
                throw ErrorCode.COLUMN_NOT_FOUND
                        .error("Column " + Name.quote(column.name()) + " not found in " + table().name())
                        .at(column.position())
                        .withRemedy(Suggestions.didYouMean(column.name(), names));
            } else if (ordinals.contains(ordinal)) {
                throw ErrorCode.INVALID_STATEMENT
                        .error("Column " + Name.quote(column.name()) + " is named twice")
                        .at(column.position());
            }
            ordinals.add(ordinal);
        }
        return ordinals;
    }

    /** Returns whole rows of the table, from rows that give the columns with these ordinals. */
    public Plan complete(Plan rows, List<Integer> ordinals, Position position) {
        checkCount(ordinals, rows.output().size(), position);
        List<Assignment> whole = new ArrayList<>();
        for (int ordinal = 0; ordinal < columns.size(); ordinal++) {
            int given = ordinals.indexOf(ordinal);
            whole.add(new Assignment(
                    values().get(ordinal).copy(),
                    given < 0
                            ? defaultOf(ordinal, position)
                            : assign(rows.output().get(given).reference(), ordinal, position)));
        }
        return new Plan.Project(rows, whole);
    }

    /** Returns the value that a column takes if a new row gives it none. */
    public Expr defaultOf(int ordinal, Position position) {
        return defaults.computeIfAbsent(
                ordinal,
                unused -> columns.get(ordinal)
                        .defaultSql()
                        .map(sql -> assign(binder.expression(Parser.expression(sql), Scope.EMPTY), ordinal, position))
                        .orElseGet(() -> Exprs.nullOf(values().get(ordinal).type())));
    }

    /** Converts a value to the type of a column, as an INSERT does. */
    public Expr assign(Expr value, int ordinal, Position position) {
        TableColumn column = columns.get(ordinal);
        return binder.assign(value, new Field(column.name(), column.type()), position);
    }

    /** Fails unless a new row gives one value for each of the ordinals. */
    public void checkCount(List<Integer> ordinals, int given, Position position) {
        if (given != ordinals.size()) {
            throw ErrorCode.INVALID_STATEMENT
                    .error("The insert into " + table().name() + " needs " + ordinals.size()
                            + (ordinals.size() == 1 ? " value" : " values") + " in each row, but has " + given)
                    .at(position);
        }
    }

    /** Runs the part of a statement that reads and writes rows. A dry run only checks that the table may be written. */
    public Result unlessDryRun(Supplier<Result> work) {
        context.transaction().tables().checkWritable(table());
        return context.unlessDryRun(work);
    }
}
