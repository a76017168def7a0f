package dev.firn.dml.internal.define;

import dev.firn.api.ErrorCode;
import dev.firn.api.Field;
import dev.firn.api.Name;
import dev.firn.api.SqlType;
import dev.firn.api.spi.text.ValueText;
import dev.firn.catalog.spi.schema.PartitionTerm;
import dev.firn.catalog.spi.schema.SchemaDraft;
import dev.firn.catalog.spi.schema.TableColumn;
import dev.firn.catalog.spi.schema.TablePartitioning;
import dev.firn.catalog.spi.table.FileChange;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.dml.internal.write.Target;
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
import dev.firn.sql.spi.syntax.ColumnDefinition;
import dev.firn.sql.spi.syntax.Fragment;
import dev.firn.sql.spi.syntax.Identifier;
import dev.firn.sql.spi.syntax.TableAlteration;
import dev.firn.sql.spi.syntax.TableAlteration.ColumnChange;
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
 * The changes that ALTER TABLE makes to columns. Each is checked against the rows of one snapshot, and commits only if
 * that is still the current one.
 */
final class AlterColumns {
    private final StatementContext context;
    private final boolean iceberg;
    private IcebergTable table;
    private boolean needsRewrite;

    AlterColumns(IcebergTable table, boolean iceberg, StatementContext context) {
        this.table = table;
        this.iceberg = iceberg;
        this.context = context;
    }

    void add(TableAlteration.NewColumn added) {
        ColumnDefinition definition = iceberg ? added.icebergDefinition() : added.definition();
        if (added.ifNotExists() && has(definition.name())) {
            return;
        }
        requireFree(definition.name());
        TableColumn column = CreateTable.column(definition, Optional.empty(), false);
        Optional<Object> initial = definition
                .defaultValue()
                .flatMap(value -> ColumnDefaults.constant(value, new Field(column.name(), column.type()), context))
                .map(value -> IcebergValues.initial(value, column.type()));
        if (!column.nullable() && initial.isEmpty() && anyRow(scan())) {
            throw ErrorCode.NULL_NOT_ALLOWED
                    .error("Column " + Name.quote(column.name())
                            + " cannot be NOT NULL without a default, as the table has rows")
                    .at(definition.name().position());
        }
        stage(draft().add(column, initial));
    }

    void drop(Identifier name, boolean ifExists) {
        if (ifExists && !has(name)) {
            return;
        }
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

    void change(ColumnChange change) {
        int ordinal = ordinal(change.column());
        if (change instanceof TableAlteration.Retype retype) {
            retype(retype.column(), iceberg ? retype.icebergType() : retype.type(), retype.renamesFields());
        } else if (change instanceof TableAlteration.Nullability nullability) {
            nullability(nullability.column(), nullability.nullable());
        } else if (change instanceof TableAlteration.Comment comment) {
            stage(draft().comment(ordinal, comment.text()));
        } else {
            stage(draft().dropDefault(ordinal));
        }
    }

    /** No columns drop the key. */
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
        FileChange rewrite = new FileRewriter(table, context.workspace()).rewriteAll(wanted);
        if (!rewrite.isEmpty()) {
            table = context.transaction().tables().change(table, rewrite);
        }
    }

    private void nullability(Identifier name, boolean nullable) {
        int ordinal = ordinal(name);
        int id = table.metadata().schema().columns().get(ordinal).fieldId();
        if (nullable && table.metadata().schema().identifierFieldIds().contains(id)) {
            throw ErrorCode.INVALID_STATEMENT
                    .error("Column " + Name.quote(name.name()) + " is in the primary key, and so is NOT NULL")
                    .at(name.position())
                    .withRemedy("DROP PRIMARY KEY first.");
        }
        Plan rows = scan();
        if (!nullable
                && anyRow(Plans.filter(
                        rows, new Expr.IsNull(rows.output().get(ordinal).reference())))) {
            throw ErrorCode.NULL_NOT_ALLOWED
                    .error("Column " + Name.quote(name.name()) + " holds NULL, so it cannot be made NOT NULL")
                    .at(name.position());
        }
        stage(draft().nullable(ordinal, nullable));
    }

    private void retype(Identifier name, SqlType type, boolean renamesFields) {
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
        column.defaultSql()
                .ifPresent(sql -> ColumnDefaults.value(
                        new Fragment<>(Parser.expression(sql), sql), new Field(column.name(), type), context));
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

    /** Once a field is gone, Iceberg loses its partition values, and with them which deletes belong to which files. */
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
        if (has(name)) {
            throw ErrorCode.OBJECT_EXISTS
                    .error("Column " + Name.quote(name.name()) + " already exists in " + table.name())
                    .at(name.position());
        }
    }

    private boolean has(Identifier name) {
        return table.columns().stream().anyMatch(column -> column.name().equals(name.name()));
    }

    /** Fails if there is no such column. */
    int ordinal(Identifier name) {
        return new Target(table, context).ordinals(List.of(name)).get(0);
    }

    /** Files are brought up to date first, as the rows that are deleted from them need not fit a narrower type. */
    private Plan scan() {
        finish();
        return Plan.Scan.of(TableSource.of(table));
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
