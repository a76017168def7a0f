package dev.firn.engine.internal.read;

import dev.firn.api.ErrorCode;
import dev.firn.api.Field;
import dev.firn.api.SqlType;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.engine.internal.parquet.FooterCache;
import dev.firn.engine.internal.parquet.ParquetTypeCheck;
import dev.firn.engine.internal.parquet.RelabelledSchema;
import dev.firn.engine.internal.read.FileGroup.Member;
import dev.firn.engine.internal.table.UnreliableBounds;
import dev.firn.engine.spi.parquet.HybridCalendar;
import dev.firn.engine.spi.parquet.ParquetFooters;
import dev.firn.engine.spi.parquet.StoredColumn;
import dev.firn.engine.spi.parquet.StoredColumns;
import dev.firn.engine.spi.warehouse.ParquetFiles;
import dev.firn.engine.spi.warehouse.Workspace;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.volume.spi.ColumnFetch;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.parquet.ParquetSchemaUtil;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.parquet.schema.MessageType;

/**
 * A group of Parquet files, which DuckDB reads itself. DuckDB finds columns by name, and within a group each field id
 * has one name.
 */
public final class ParquetGroup extends FileGroup {
    private final MessageType schema;
    private final boolean mapped;
    private final ColumnFetch copies;

    /** A file of rows that were picked from the members, which is read in their place. */
    private final Optional<Path> picked;

    /** What the files of a group have in common. */
    record Header(MessageType schema, List<Map<Integer, HybridCalendar>> calendars) {}

    ParquetGroup(
            IcebergTable table, Workspace workspace, List<Member> members, MessageType schema, ColumnFetch copies) {
        super(table, workspace, members);
        this.copies = copies;
        this.schema = ParquetSchemaUtil.hasIds(schema)
                ? schema
                : ParquetSchemaUtil.applyNameMapping(schema, nameMapping(table, first()));
        this.mapped = !ParquetSchemaUtil.hasIds(schema);
        this.picked = Optional.empty();
    }

    private ParquetGroup(ParquetGroup all, List<Member> some, Optional<Path> picked) {
        super(all.table, all.workspace, some);
        this.copies = all.copies;
        this.schema = all.schema;
        this.mapped = all.mapped;
        this.picked = picked;
    }

    public ParquetGroup only(List<Member> some) {
        return new ParquetGroup(this, some, Optional.empty());
    }

    /** Returns a group of some members that has only the rows that were picked from them into a file. */
    public ParquetGroup pickedInto(Path rows, List<Member> some) {
        return new ParquetGroup(this, some, Optional.of(rows));
    }

    /**
     * Makes the local copies complete for some fields, and returns the names of the columns that store them, by field
     * id. Returns nothing if a column is nested, or is not read under its own name and label.
     */
    public Optional<Map<Integer, String>> fetchFlat(List<Wanted> wanted) {
        List<Wanted> fields =
                wanted.stream().map(this::held).flatMap(Optional::stream).toList();
        RelabelledSchema labels =
                new RelabelledSchema(schema, fields.stream().map(Wanted::field).toList());
        if (labels.differsFromFile()) {
            return Optional.empty();
        }
        Map<Integer, String> names = new LinkedHashMap<>();
        for (Wanted each : fields) {
            RelabelledSchema.Node column = labels.column(each.field().fieldId());
            if (!column.type().isPrimitive()) {
                return Optional.empty();
            }
            names.put(each.field().fieldId(), column.name());
        }
        fetch(fields);
        return Optional.of(names);
    }

    static Header header(Member member) {
        FooterCache.Summary footer = summary(member);
        return new Header(footer.schema(), footer.columns().calendars());
    }

    private static FooterCache.Summary summary(Member member) {
        return FooterCache.summary(member.file().location(), member.path());
    }

    @Override
    boolean holds(int fieldId) {
        return schema.getFields().stream()
                .anyMatch(column -> column.getId() != null && column.getId().intValue() == fieldId);
    }

    @Override
    Contents readHeld(List<Wanted> fields) {
        RelabelledSchema labels =
                new RelabelledSchema(schema, fields.stream().map(Wanted::field).toList());
        List<Field> columns = new ArrayList<>();
        List<Optional<EvolvedNestedColumn>> reshaped = new ArrayList<>();
        Set<String> nested = new HashSet<>();
        StoredColumns all = members().stream()
                .map(member -> summary(member).columns())
                .reduce(StoredColumns::and)
                .orElseThrow();
        Map<String, StoredColumn> stored = new HashMap<>();
        Map<String, BigDecimal> magnitudes = new HashMap<>();
        for (Wanted wanted : fields) {
            NestedField field = wanted.field();
            RelabelledSchema.Node column = labels.column(field.fieldId());
            ParquetTypeCheck.mismatch(column.type(), field, mapped).ifPresent(what -> {
                throw unsupported(table, first(), what);
            });
            Optional<EvolvedNestedColumn> old = EvolvedNestedColumn.in(column.members(), field);
            reshaped.add(old);
            columns.add(new Field(column.name(), old.isPresent() ? SqlType.VARIANT : wanted.type()));
            StoredColumn held =
                    all.columns().get(schema.getFieldIndex(column.type().getName()));
            boolean noNaN =
                    members().stream().allMatch(member -> UnreliableBounds.countsNoNaN(member.file(), field.fieldId()));
            boolean typed = !held.has(StoredColumn.Trait.MISLABELLED)
                    && ParquetTypeCheck.isReadAs(column.type(), wanted.type());
            held = typed ? held.typed() : held;
            stored.put(column.name(), noNaN ? held.withoutNaN() : held);
            if (!column.type().isPrimitive()) {
                nested.add(column.name());
            } else if (wanted.type().isExact()) {
                Magnitudes.of(field, members().stream().map(Member::file).toList())
                        .ifPresent(limit -> magnitudes.put(column.name(), limit));
            }
        }
        fetch(fields);
        List<String> names =
                members().stream().map(member -> member.file().location()).toList();
        List<Path> paths = picked.map(List::of).orElseGet(() -> paths(labels));
        Plan rows = Plan.Scan.of(new ParquetFiles(paths, names, columns, nested, stored, magnitudes));
        List<Column> output = rows.output();
        List<Expr> values = IntStream.range(0, fields.size())
                .mapToObj(i -> reshaped.get(i)
                        .map(old -> old.current(
                                output.get(i).reference(), fields.get(i).type()))
                        .orElse(output.get(i).reference()))
                .toList();
        return new Contents(rows, values, output.get(fields.size()), output.get(fields.size() + 1));
    }

    private void fetch(List<Wanted> fields) {
        Set<Integer> ids =
                fields.stream().map(wanted -> wanted.field().fieldId()).collect(Collectors.toSet());
        Set<String> names = schema.getFields().stream()
                .filter(column ->
                        column.getId() != null && ids.contains(column.getId().intValue()))
                .map(column -> column.getName())
                .collect(Collectors.toSet());
        Map<Path, String> locations = new LinkedHashMap<>();
        members().forEach(member -> locations.put(member.path(), member.file().location()));
        copies.complete(
                List.copyOf(locations.keySet()),
                path -> FooterCache.chunks(Objects.requireNonNull(locations.get(path)), path, names));
    }

    private List<Path> paths(RelabelledSchema labels) {
        if (!labels.differsFromFile()) {
            return members().stream().map(Member::path).toList();
        }
        Path folder = workspace.scratchFolder();
        List<Path> copies = new ArrayList<>();
        for (Member member : members()) {
            workspace.cancellation().check();
            Path copy = folder.resolve(copies.size() + ".parquet");
            try {
                ParquetFooters.copy(member.path(), copy, labels::applyTo);
            } catch (IOException e) {
                throw ErrorCode.STORAGE_FAILURE
                        .error("Cannot copy " + member.file().location() + " to the scratch folder")
                        .causedBy(e);
            }
            copies.add(copy);
        }
        return copies;
    }
}
