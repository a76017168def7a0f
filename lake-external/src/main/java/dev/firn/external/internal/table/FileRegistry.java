package dev.firn.external.internal.table;

import dev.firn.api.Field;
import dev.firn.api.Row;
import dev.firn.api.SqlType;
import dev.firn.catalog.internal.object.CatalogObject;
import dev.firn.catalog.internal.table.TableColumn;
import dev.firn.catalog.internal.table.TableLayout;
import dev.firn.engine.internal.statement.StatementContext;
import dev.firn.engine.internal.table.TableSource;
import dev.firn.engine.internal.table.TableWriter;
import dev.firn.external.RegisteredFile;
import dev.firn.external.internal.read.FileColumns;
import dev.firn.sql.internal.plan.Assignment;
import dev.firn.sql.internal.plan.Column;
import dev.firn.sql.internal.plan.Expr;
import dev.firn.sql.internal.plan.Exprs;
import dev.firn.sql.internal.plan.Plan;
import dev.firn.sql.internal.plan.Plans;
import dev.firn.sql.internal.plan.Relation;
import dev.firn.volume.internal.StoredFile;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * The files of an external table, in the Iceberg table that it owns. A row is the {@link FileColumns}, the value of
 * each partition column, and the time of registration.
 */
final class FileRegistry {
    private static final List<String> FILE_COLUMNS = List.of("FILE_NAME", "FILE_SIZE", "ETAG", "LAST_MODIFIED");
    private static final Field REGISTERED_ON = new Field("REGISTERED_ON", SqlType.TIMESTAMP_LTZ);

    private final TableSource source;
    private final StatementContext context;

    FileRegistry(CatalogObject<TableDefinition> table, StatementContext context) {
        this.source = TableSource.of(context.transaction().tables().load(table)).withAddresses();
        this.context = context;
    }

    static void create(CatalogObject<TableDefinition> table, List<SqlType> partitions, StatementContext context) {
        List<TableColumn> columns = new ArrayList<>();
        for (Field field : FileColumns.ALL) {
            columns.add(TableColumn.of(FILE_COLUMNS.get(columns.size()), field.type()));
        }
        for (int i = 0; i < partitions.size(); i++) {
            columns.add(TableColumn.of("PARTITION_" + (i + 1), partitions.get(i)));
        }
        columns.add(TableColumn.of(REGISTERED_ON.name(), REGISTERED_ON.type()));
        context.transaction()
                .tables()
                .create(table, columns, TableLayout.DEFAULT.withSortedBy(FILE_COLUMNS.subList(0, 1)));
    }

    /** Reads a registry, or a part of its changes, without the times of registration. */
    static Plan files(Relation registry) {
        Plan scan = Plan.Scan.of(registry);
        return Plans.select(scan, scan.output().subList(0, scan.output().size() - 1));
    }

    /** Returns the ETag of each file by its name. After this, a concurrent change to the registry is a conflict. */
    Map<String, String> versions() {
        Plan scan = Plan.Scan.of(source);
        List<Column> wanted = List.of(
                FileColumns.find(scan.output(), FileColumns.NAME), FileColumns.find(scan.output(), FileColumns.ETAG));
        Map<String, String> versions = new HashMap<>();
        for (Row row : context.workspace().query(Plans.select(scan, wanted)).toList()) {
            versions.put(FileColumns.name(row), Objects.requireNonNull(row.text(1)));
        }
        source.dependOnAllRows();
        return versions;
    }

    List<RegisteredFile> list() {
        return context.workspace().query(Plan.Scan.of(source)).toList().stream()
                .map(row -> {
                    StoredFile file = FileColumns.file(row, "");
                    OffsetDateTime on = (OffsetDateTime) Objects.requireNonNull(row.get(REGISTERED_ON.name()));
                    return new RegisteredFile(
                            file.location(), file.size(), file.etag(), file.modified(), on.toInstant());
                })
                .sorted(Comparator.comparing(RegisteredFile::name))
                .toList();
    }

    /**
     * Stages one snapshot.
     *
     * @param added rows without their time of registration
     */
    void change(List<String> removed, Plan added) {
        TableWriter writer = new TableWriter(source, context.transaction(), context.workspace());
        if (!removed.isEmpty()) {
            writer.delete(addresses(removed));
        }
        OffsetDateTime now = context.now().truncatedTo(ChronoUnit.MICROS).atOffset(ZoneOffset.UTC);
        writer.insert(Plans.extend(
                added, List.of(Assignment.of(REGISTERED_ON.name(), new Expr.Constant(now, REGISTERED_ON.type())))));
        writer.stage();
    }

    private Plan addresses(List<String> names) {
        List<Field> fields = List.of(FileColumns.NAME);
        Plan wanted = context.workspace()
                .load(
                        fields,
                        names.stream()
                                .map(name -> new Row(fields, List.of(name)))
                                .iterator())
                .scan();
        Plan scan = Plan.Scan.of(source);
        List<Column> columns = scan.output();
        Expr sameName = Exprs.equal(
                FileColumns.find(columns, FileColumns.NAME).reference(),
                wanted.output().get(0).reference());
        return Plans.select(
                new Plan.Join(Plan.JoinKind.SEMI, scan, wanted, sameName),
                columns.subList(columns.size() - 2, columns.size()));
    }
}
