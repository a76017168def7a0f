package dev.firn.dml.internal.table;

import dev.firn.api.ErrorCode;
import dev.firn.api.Name;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.schema.TableColumn;
import dev.firn.dml.TableSpec;
import dev.firn.dml.spi.table.StorageProperties;
import dev.firn.dml.spi.table.TableStorage;
import dev.firn.sql.spi.syntax.Identifier;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.ddl.Declaration;
import dev.firn.statement.spi.ddl.SourceMap;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Gives an existing table the columns and primary key of a spec, by the steps that ALTER TABLE has. */
final class ColumnConformance {
    private final Declaration<Kinds.Table, TableSpec> declaration;
    private final TableSpec spec;
    private final SourceMap source;
    private final StatementContext context;
    private final TableStorage storage;

    ColumnConformance(Declaration<Kinds.Table, TableSpec> declaration, TableStorage storage) {
        this.declaration = declaration;
        this.spec = declaration.spec();
        this.source = declaration.source();
        this.context = declaration.context();
        this.storage = storage;
    }

    void apply() {
        if (spec.columns().isEmpty()) {
            throw ErrorCode.INVALID_STATEMENT.error("A table needs at least one column");
        }
        ColumnDiff diff = ColumnDiff.of(storage.table().columns(), NewColumns.listed(spec, source, List.of()), spec);
        List<String> dropped = spec.dropUnlistedColumns() ? diff.unlisted() : List.of();
        requireOrder(diff);
        releasePartitionSources(dropped, diff);

        AlterColumns columns = new AlterColumns(storage.table(), context);
        List<Identifier> key = NewColumns.primaryKey(spec, source);
        boolean sameKey = columns.hasPrimaryKey(spec.primaryKey());
        if (!sameKey && !columns.hasPrimaryKey(List.of())) {
            columns.primaryKey(List.of());
        }
        diff.added()
                .forEach(column ->
                        columns.add(column, column.defaultSql().map(source::expression), source.column(column.name())));
        dropped.forEach(name -> columns.drop(named(name)));
        diff.changed().forEach(change -> change(change.from(), change.to(), columns));
        if (!sameKey && !key.isEmpty()) {
            columns.primaryKey(key);
        }
        columns.finish();

        declaration.note(TableStorage.warnings(diff.added()));
        if (!diff.unlisted().isEmpty()) {
            declaration.note(diff.unlisted().stream()
                    .map(Name::quote)
                    .collect(Collectors.joining(
                            ", ", dropped.isEmpty() ? " Columns kept: " : " Columns dropped: ", ".")));
        }
    }

    /** A spec that lists all columns also says in which order an INSERT gives them, which cannot change. */
    private void requireOrder(ColumnDiff diff) {
        if (!diff.inOrder()
                && spec.dropUnlistedColumns()
                && spec.columns().stream().noneMatch(spec::isInferred)) {
            throw TableService.cannotChange(declaration, "the order of the columns of")
                    .withRemedy("Keep the columns in their order, and put new ones last.");
        }
    }

    /** A column can be dropped or retyped only once the table is not partitioned by it. */
    private void releasePartitionSources(List<String> dropped, ColumnDiff diff) {
        Set<String> altered = new HashSet<>(dropped);
        diff.changed().forEach(change -> altered.add(change.from().name()));
        storage.partitionBy(TableStorage.partitioning(storage.table().metadata()).stream()
                .filter(term ->
                        !altered.contains(term.column()) || spec.partitionBy().contains(term))
                .toList());
    }

    private void change(TableColumn from, TableColumn to, AlterColumns columns) {
        Identifier name = named(from.name());
        if (from.defaultSql().isPresent() && to.defaultSql().isEmpty()) {
            columns.dropDefault(name);
        }
        columns.retype(name, to.type(), false);
        if (to.defaultSql().isPresent() && !hasDefault(from, to)) {
            throw TableService.cannotChange(declaration, "the default of column " + Name.quote(from.name()) + " of")
                    .at(name.position())
                    .withRemedy("A default can be dropped, but neither added nor changed.");
        }
        if (from.nullable() != to.nullable() && !wasRelaxedByLoad(to, columns)) {
            columns.nullability(name, to.nullable());
        }
        if (!from.comment().equals(to.comment())) {
            columns.comment(name, to.comment());
        }
    }

    private boolean hasDefault(TableColumn from, TableColumn to) {
        String wanted = to.defaultSql().orElseThrow();
        return from.defaultSql()
                .filter(sql -> ColumnDefaults.isSame(sql, wanted, source.expression(wanted), to, context))
                .isPresent();
    }

    /** Schema evolution drops NOT NULL from a column that loaded data lacks, which must not fail every later deploy. */
    private boolean wasRelaxedByLoad(TableColumn wanted, AlterColumns columns) {
        boolean relaxed = !wanted.nullable()
                && spec.schemaEvolution().orElse(false)
                && StorageProperties.evolvesSchema(storage.table().metadata())
                && columns.holdsNull(named(wanted.name()));
        if (relaxed) {
            declaration.note(" Column " + Name.quote(wanted.name()) + " stays nullable, as it holds NULL.");
        }
        return relaxed;
    }

    private Identifier named(String column) {
        return new Identifier(column, source.column(column));
    }
}
