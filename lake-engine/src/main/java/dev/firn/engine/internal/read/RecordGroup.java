package dev.firn.engine.internal.read;

import dev.firn.api.ErrorCode;
import dev.firn.api.Field;
import dev.firn.api.FirnException;
import dev.firn.api.Row;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.engine.internal.read.FileGroup.Member;
import dev.firn.engine.spi.iceberg.RecordValues;
import dev.firn.engine.spi.parquet.HybridCalendar;
import dev.firn.engine.spi.warehouse.ParquetFiles;
import dev.firn.engine.spi.warehouse.Workspace;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Plan;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Schema;
import org.apache.iceberg.avro.Avro;
import org.apache.iceberg.avro.AvroSchemaUtil;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.avro.PlannedDataReader;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.mapping.MappedField;
import org.apache.iceberg.mapping.NameMapping;
import org.jspecify.annotations.Nullable;

/** A group of Avro or ORC files. Iceberg's generic readers read them, and their rows are loaded into DuckDB. */
final class RecordGroup extends FileGroup {
    private final Header header;

    /**
     * What the files of a group have in common.
     *
     * @param ids the field ids of the top-level columns
     * @param mapped whether the ids come from the table's name mapping
     * @param calendar the calendar of Avro files, if it is the hybrid one
     */
    record Header(FileFormat format, Set<Integer> ids, boolean mapped, Optional<HybridCalendar> calendar) {}

    RecordGroup(IcebergTable table, Workspace workspace, List<Member> members, Header header) {
        super(table, workspace, members);
        this.header = header;
    }

    static Header header(IcebergTable table, Member member) {
        FileFormat format = member.file().format();
        Map<String, String> metadata = new HashMap<>();
        Map<String, Optional<Integer>> columns = reading(table, member, () -> switch (format) {
            case AVRO -> avroColumns(member.path(), metadata);
            case ORC -> OrcFiles.columns(member.path());
            default -> throw unsupported(table, member.file(), "is in " + format + " format");
        });
        Set<Integer> ids = columns.values().stream().flatMap(Optional::stream).collect(Collectors.toSet());
        if (!ids.isEmpty()) {
            return new Header(format, ids, false, HybridCalendar.of(metadata));
        }
        NameMapping mapping = nameMapping(table, member.file());
        columns.keySet().stream()
                .flatMap(name -> Optional.ofNullable(mapping.find(name)).map(MappedField::id).stream())
                .forEach(ids::add);
        return new Header(format, ids, true, HybridCalendar.of(metadata));
    }

    /** Returns the top-level columns of an Avro file with their field ids, and adds the file's metadata to a map. */
    private static Map<String, Optional<Integer>> avroColumns(Path path, Map<String, String> metadata) {
        try (InputStream bytes = Files.newInputStream(path);
                DataFileStream<?> file = new DataFileStream<>(bytes, new GenericDatumReader<>())) {
            file.getMetaKeys().forEach(key -> metadata.put(key, file.getMetaString(key)));
            Map<String, Optional<Integer>> columns = new HashMap<>();
            file.getSchema()
                    .getFields()
                    .forEach(field -> columns.put(
                            field.name(),
                            Optional.ofNullable(field.getObjectProp(AvroSchemaUtil.FIELD_ID_PROP))
                                    .map(id -> Integer.valueOf(id.toString()))));
            return columns;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    boolean holds(int fieldId) {
        return header.ids().contains(fieldId);
    }

    @Override
    Contents readHeld(List<Wanted> wanted) {
        List<Field> fields = new ArrayList<>();
        wanted.forEach(each -> fields.add(new Field(each.field().name(), each.type())));
        fields.add(ParquetFiles.FILE_INDEX);
        fields.add(ParquetFiles.ROW_NUMBER);
        try (FileRows rows = new FileRows(wanted, fields)) {
            Plan plan = workspace.load(fields, rows).scan();
            List<Column> output = plan.output();
            return new Contents(
                    plan,
                    output.subList(0, wanted.size()).stream()
                            .<Expr>map(Column::reference)
                            .toList(),
                    output.get(wanted.size()),
                    output.get(wanted.size() + 1));
        }
    }

    private CloseableIterable<Record> open(Member member, Schema projection) {
        // Without these constants, the readers give NULL even for the row lineage that a file stores.
        Map<Integer, Long> inherited = new HashMap<>();
        if (member.file().firstRowId() != null) {
            inherited.put(MetadataColumns.ROW_ID.fieldId(), member.file().firstRowId());
            inherited.put(
                    MetadataColumns.LAST_UPDATED_SEQUENCE_NUMBER.fieldId(),
                    member.file().dataSequenceNumber());
        }
        NameMapping mapping = header.mapped() ? nameMapping(table, member.file()) : NameMapping.empty();
        if (header.format() == FileFormat.ORC) {
            return OrcFiles.read(member.path(), projection, mapping, header.mapped(), inherited);
        }
        return Avro.read(org.apache.iceberg.Files.localInput(member.path().toFile()))
                .project(projection)
                .withNameMapping(mapping)
                .createResolvingReader(schema -> PlannedDataReader.create(schema, inherited))
                .build();
    }

    /**
     * Runs one step of reading, and turns its failure into Firn's error. Iceberg's readers fail alike on damage and on
     * wrong types.
     */
    private static <T> T reading(IcebergTable table, Member member, Supplier<T> step) {
        ContentFile<?> file = member.file();
        try {
            return step.get();
        } catch (FirnException e) {
            throw e;
        } catch (NoClassDefFoundError e) {
            throw unsupported(table, file, "needs a library that is not on the class path")
                    .withRemedy(
                            file.format() == FileFormat.ORC
                                    ? "Add org.apache.hadoop:hadoop-client-api and hadoop-client-runtime."
                                    : "Add the library of its compression codec.")
                    .causedBy(e);
        } catch (UnsupportedOperationException e) {
            throw unsupported(
                            table,
                            file,
                            "needs more than Iceberg's " + file.format()
                                    + " reader does, such as a member's default value")
                    .causedBy(e);
        } catch (RuntimeException e) {
            throw ErrorCode.STORAGE_FAILURE
                    .error("File " + file.location() + " of " + table.name()
                            + " is damaged, or does not hold the table's types")
                    .on(file.location())
                    .causedBy(e);
        }
    }

    /** The rows of all members, with one file open at a time. */
    private final class FileRows implements Iterator<Row>, AutoCloseable {
        private final List<Field> fields;
        private final Schema projection;
        private int index = -1;
        private long position;
        private CloseableIterable<Record> file = CloseableIterable.empty();
        private Iterator<Record> records = Collections.emptyIterator();

        FileRows(List<Wanted> wanted, List<Field> fields) {
            this.fields = fields;
            // The position keeps the projection from being empty.
            this.projection = new Schema(Stream.concat(
                            wanted.stream().map(each -> each.field().asOptional()),
                            Stream.of(MetadataColumns.ROW_POSITION))
                    .toList());
        }

        @Override
        public boolean hasNext() {
            while (index < 0 || !reading(table, members().get(index), records::hasNext)) {
                if (index >= 0 && position != members().get(index).file().recordCount()) {
                    throw ErrorCode.STORAGE_FAILURE
                            .error("File " + members().get(index).file().location() + " is damaged: rows are missing")
                            .on(members().get(index).file().location());
                } else if (index == members().size() - 1) {
                    return false;
                }
                close();
                Member member = members().get(++index);
                position = 0;
                file = reading(table, member, () -> open(member, projection));
                records = reading(table, member, file::iterator);
            }
            return true;
        }

        @Override
        public Row next() {
            if (!hasNext()) {
                throw new NoSuchElementException();
            }
            Record record = reading(table, members().get(index), records::next);
            header.calendar().ifPresent(calendar -> RecordValues.rebased(record, calendar));
            List<@Nullable Object> values = new ArrayList<>(fields.size());
            for (int i = 0; i < fields.size() - 2; i++) {
                values.add(RecordValues.stored(record.get(i), fields.get(i).type()));
            }
            values.add((long) index);
            values.add(position++);
            return new Row(fields, values);
        }

        @Override
        public void close() {
            try {
                file.close();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
