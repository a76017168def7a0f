package dev.firn.dml.internal.table;

import dev.firn.api.ErrorCode;
import dev.firn.api.Name;
import dev.firn.api.Position;
import dev.firn.api.SqlType;
import dev.firn.api.spi.text.ValueText;
import dev.firn.catalog.spi.schema.PartitionTerm;
import dev.firn.catalog.spi.schema.SchemaDraft;
import dev.firn.catalog.spi.schema.TableColumn;
import dev.firn.catalog.spi.schema.TablePartitioning;
import dev.firn.catalog.spi.table.FileChange;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.dml.spi.table.TargetTable;
import dev.firn.engine.spi.iceberg.IcebergValues;
import dev.firn.engine.spi.table.FileRewriter;
import dev.firn.engine.spi.table.TableSource;
import dev.firn.sql.spi.builtin.Functions;
import dev.firn.sql.spi.parse.Parser;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import dev.firn.sql.spi.syntax.Identifier;
import dev.firn.sql.spi.syntax.Node;
import dev.firn.statement.spi.StatementContext;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.TableMetadata;

/**
 * The changes that ALTER TABLE and CREATE OR ALTER TABLE make to columns. Each is checked against the rows of one snapshot, and commits only if
 * that is still the current one.
 */
final class AlterColumns {
    private final StatementContext context;
    private IcebergTable table;
    private boolean needsRewrite;

    AlterColumns(IcebergTable table, StatementContext context) {
        this.table = table;
        this.context = context;
    }

    /** Appends a column. The syntax of its default gives the value that the rows so far get. */
    void add(TableColumn column, Optional<Node> defaultValue, Position position) {
        requireFree(new Identifier(column.name(), position));
        Optional<Object> initial = defaultValue
                .flatMap(value -> ColumnDefaults.constant(value, column, context))
                .map(value -> IcebergValues.initial(value, column.type()));
        if (!column.nullable() && initial.isEmpty() && anyRow(scan())) {
            throw ErrorCode.NULL_NOT_ALLOWED
                    .error("Column " + Name.quote(column.name())
                            + " cannot be NOT NULL without a default, as the table has rows")
                    .at(position);
        }
        stage(draft().add(column, initial));
    }

    void drop(Identifier name) {
        int ordinal = ordinal(name);
        if (table.columns().size() == 1) {
            throw ErrorCode.INVALID_STATEMENT
                    .error("The last column of a table cannot be dropped")
                    .at(name.position());
        }
        requireUnsorted(name, "dropped");
        leavePartitions(name, "dropped");
        stage(draft().drop(ordinal));
    }

    void rename(Identifier from, Identifier to) {
        int ordinal = ordinal(from);
        requireFree(to);
        requireUnsorted(from, "renamed");
        stage(draft().rename(ordinal, to.name()));
    }

    void comment(Identifier name, String text) {
        stage(draft().comment(ordinal(name), text));
    }

    void dropDefault(Identifier name) {
        stage(draft().dropDefault(ordinal(name)));
    }

    /** Tells whether the primary key has just these columns, in any order. */
    boolean hasPrimaryKey(List<String> names) {
        List<TableColumn> columns = table.columns();
        List<String> key = table.primaryKey().stream()
                .map(ordinal -> columns.get(ordinal).name())
                .toList();
        return key.size() == names.size() && names.containsAll(key);
    }

    /** Adds a primary key, or with no columns drops it. */
    void primaryKey(List<Identifier> columns) {
        boolean hasKey = !table.metadata().schema().identifierFieldIds().isEmpty();
        if (hasKey != columns.isEmpty()) {
            throw ErrorCode.INVALID_STATE.error(
                    table.owner().title() + (hasKey ? " already has a" : " has no") + " primary key");
        }
        columns.forEach(column -> nullability(column, false));
        stage(draft().primaryKey(columns.stream().map(this::ordinal).toList()));
    }

    /** Writes the files again, if the changes so far need that. */
    void finish() {
        if (needsRewrite) {
            rewrite(file -> true);
            needsRewrite = false;
        }
    }

    private void rewrite(Predicate<DataFile> wanted) {
        if (context.isDryRun()) {
            return;
        }
        FileChange rewrite = new FileRewriter(table, context.workspace()).rewriteAll(wanted);
        if (!rewrite.isEmpty()) {
            table = context.transaction().tables().change(table, rewrite);
        }
    }

    void nullability(Identifier name, boolean nullable) {
        int ordinal = ordinal(name);
        int id = table.metadata().schema().columns().get(ordinal).fieldId();
        if (nullable && table.metadata().schema().identifierFieldIds().contains(id)) {
            throw ErrorCode.INVALID_STATEMENT
                    .error("Column " + Name.quote(name.name()) + " is in the primary key, and so is NOT NULL")
                    .at(name.position())
                    .withRemedy("DROP PRIMARY KEY first.");
        }
        if (!nullable && holdsNull(name)) {
            throw ErrorCode.NULL_NOT_ALLOWED
                    .error("Column " + Name.quote(name.name()) + " holds NULL, so it cannot be made NOT NULL")
                    .at(name.position());
        }
        stage(draft().nullable(ordinal, nullable));
    }

    boolean holdsNull(Identifier name) {
        Plan rows = scan();
        return anyRow(Plans.filter(
                rows, new Expr.IsNull(rows.output().get(ordinal(name)).reference())));
    }

    void retype(Identifier name, SqlType type, boolean renamesFields) {
        int ordinal = ordinal(name);
        TableColumn column = table.columns().get(ordinal);
        if (column.type().equals(type)) {
            return;
        }
        TypeChanges.check(column, type, renamesFields);
        if (!type.isStructured() && !draft().promotes(ordinal, type)) {
            requireUnsorted(name, "given this type");
            requireFit(name, type);
            leavePartitions(name, "given this type");
        }
        TableColumn retyped = column.withType(type);
        column.defaultSql().ifPresent(sql -> ColumnDefaults.value(Parser.expression(sql), retyped, context));
        stage(type.isStructured() ? draft().restructure(ordinal, type, renamesFields) : draft().retype(ordinal, type));
        table = ColumnDefaults.publish(table, context);
    }

    private void requireFit(Identifier name, SqlType type) {
        Plan rows = scan();
        Expr value = rows.output().get(ordinal(name)).reference();
        Plan bounds = new Plan.Aggregate(
                rows,
                List.of(),
                Stream.of("MIN", "MAX")
                        .map(bound -> Assignment.of(bound, Functions.call(bound, value)))
                        .toList());
        for (Object bound : context.workspace().query(bounds).toList().get(0).values()) {
            if (bound != null && !TypeChanges.holds(type, new BigDecimal(bound.toString()))) {
                throw ErrorCode.OUT_OF_RANGE
                        .error("Column " + Name.quote(name.name()) + " holds " + ValueText.of(bound)
                                + ", which is out of range for " + type)
                        .at(name.position());
            }
        }
    }

    private void requireUnsorted(Identifier name, String verb) {
        requireNotIn(
                new TablePartitioning(table.metadata()).sorting(),
                name,
                "clustered",
                verb,
                "DROP CLUSTERING KEY first.");
    }

    /**
     * Rewrites the files that an earlier spec partitioned by a column. Once the column's field is gone, Iceberg cannot read
     * their partition values, which it needs to match deletes to files.
     */
    private void leavePartitions(Identifier name, String verb) {
        requireNotIn(
                new TablePartitioning(table.metadata()).partitioning(),
                name,
                "partitioned",
                verb,
                "DROP PARTITION BY first.");
        TableMetadata metadata = table.metadata();
        int id = metadata.schema().columns().get(ordinal(name)).fieldId();
        rewrite(file -> !metadata.spec(file.specId()).getFieldsBySourceId(id).isEmpty());
    }

    private static void requireNotIn(
            List<PartitionTerm> terms, Identifier name, String use, String verb, String remedy) {
        if (terms.stream().anyMatch(term -> term.column().equals(name.name()))) {
            throw ErrorCode.OBJECT_IN_USE
                    .error("Column " + Name.quote(name.name()) + " cannot be " + verb + ", as the table is " + use
                            + " by it")
                    .at(name.position())
                    .withRemedy(remedy);
        }
    }

    private void requireFree(Identifier name) {
        if (has(name.name())) {
            throw ErrorCode.OBJECT_EXISTS
                    .error("Column " + Name.quote(name.name()) + " already exists in " + table.name())
                    .at(name.position());
        }
    }

    boolean has(String name) {
        return table.columns().stream().anyMatch(column -> column.name().equals(name));
    }

    /** Fails if there is no such column. */
    int ordinal(Identifier name) {
        return new TargetTable(table, context).ordinals(List.of(name)).get(0);
    }

    /**
     * Returns the rows, or in a dry run none. Pending rewrites come first, since a deleted row in an old file need not fit a
     * narrower type.
     */
    private Plan scan() {
        finish();
        Plan rows = Plan.Scan.of(TableSource.of(table));
        return context.isDryRun() ? new Plan.Values(rows.output(), List.of()) : rows;
    }

    private boolean anyRow(Plan rows) {
        Plan marks = new Plan.Project(rows, List.of(Assignment.of("FOUND", Exprs.TRUE)));
        return !context.workspace()
                .query(new Plan.Sort(marks, List.of(), OptionalLong.of(1), 0))
                .toList()
                .isEmpty();
    }

    private SchemaDraft draft() {
        return new SchemaDraft(table.metadata());
    }

    private void stage(SchemaDraft draft) {
        needsRewrite |= draft.needsRewrite();
        table = context.transaction().tables().change(table, draft);
    }
}
