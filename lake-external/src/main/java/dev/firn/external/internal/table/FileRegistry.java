package dev.firn.external.internal.table;

import dev.firn.api.Field;
import dev.firn.api.Row;
import dev.firn.api.SqlType;
import dev.firn.api.spi.Lists;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.schema.TableColumn;
import dev.firn.catalog.spi.schema.TableLayout;
import dev.firn.engine.spi.table.TableSource;
import dev.firn.engine.spi.table.TableWriter;
import dev.firn.external.ExternalTableSpec.PartitionType;
import dev.firn.external.RegisteredFile;
import dev.firn.external.internal.read.record.ListingColumns;
import dev.firn.sql.spi.builtin.Functions;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import dev.firn.sql.spi.plan.Relation;
import dev.firn.statement.spi.StatementContext;
import dev.firn.volume.spi.file.StoredFile;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * The list of the files that an external table reads, stored in an Iceberg table that it owns. A row has the {@link #LISTED}
 * columns, the value of each partition column, and the time of registration.
 */
final class FileRegistry {
    /** The columns that describe a file before its partition columns are computed. */
    static final List<Field> LISTED = Lists.append(ListingColumns.ALL, BoundColumns.PARTITION);

    private static final List<String> FILE_COLUMNS =
            List.of("FILE_NAME", "FILE_SIZE", "ETAG", "LAST_MODIFIED", "PARTITION_VALUES");
    private static final Field REGISTERED_ON = new Field("REGISTERED_ON", SqlType.TIMESTAMP_LTZ);

    private final boolean manual;
    private final TableSource source;
    private final StatementContext context;

    /**
     * A registered version of a file.
     *
     * @param values its {@link BoundColumns#PARTITION}, where the table's partitions are given by ADD PARTITION
     */
    record Entry(String etag, Optional<String> values) {}

    FileRegistry(CatalogObject<ExternalTableDefinition> table, StatementContext context) {
        this.manual = table.definition().is(PartitionType.USER_SPECIFIED);
        this.source = TableSource.of(context.transaction().tables().load(table)).withAddresses();
        this.context = context;
    }

    static void create(
            CatalogObject<ExternalTableDefinition> table, List<SqlType> partitions, StatementContext context) {
        List<TableColumn> columns = new ArrayList<>();
        for (Field field : LISTED) {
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

    /** Returns a plan's column for {@link BoundColumns#PARTITION}. */
    static Column values(List<Column> files) {
        return files.get(LISTED.size() - 1);
    }

    /** Returns the files whose names start with a prefix. After this, a concurrent change to the registry is a conflict. */
    Map<String, Entry> below(String prefix) {
        return entries(name -> Functions.call("STARTSWITH", name, Exprs.of(prefix)));
    }

    /** As {@link #below}, for the files with these names. */
    Map<String, Entry> named(Collection<String> names) {
        return entries(name -> names.isEmpty()
                ? Exprs.FALSE
                : new Expr.In(name, names.stream().<Expr>map(Exprs::of).toList()));
    }

    private Map<String, Entry> entries(UnaryOperator<Expr> condition) {
        Plan scan = Plan.Scan.of(source);
        Column name = ListingColumns.find(scan.output(), ListingColumns.NAME);
        List<Column> wanted = new ArrayList<>(List.of(name, ListingColumns.find(scan.output(), ListingColumns.ETAG)));
        if (manual) {
            wanted.add(values(scan.output()));
        }
        Map<String, Entry> entries = new HashMap<>();
        for (Row row : context.workspace()
                .query(Plans.select(Plans.filter(scan, condition.apply(name.reference())), wanted))
                .toList()) {
            entries.put(
                    ListingColumns.name(row),
                    new Entry(Objects.requireNonNull(row.text(1)), Optional.ofNullable(manual ? row.text(2) : null)));
        }
        source.dependOnAllRows();
        return entries;
    }

    List<RegisteredFile> list() {
        return context.workspace().query(Plan.Scan.of(source)).toList().stream()
                .map(row -> {
                    StoredFile file = ListingColumns.file(row, "");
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
        List<Field> fields = List.of(ListingColumns.NAME);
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
                ListingColumns.find(columns, ListingColumns.NAME).reference(),
                wanted.output().get(0).reference());
        return Plans.select(
                new Plan.Join(Plan.JoinKind.SEMI, scan, wanted, sameName),
                columns.subList(columns.size() - 2, columns.size()));
    }
}
