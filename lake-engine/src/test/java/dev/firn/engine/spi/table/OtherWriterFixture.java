package dev.firn.engine.spi.table;

import dev.firn.api.SqlType;
import dev.firn.catalog.spi.schema.TableColumn;
import dev.firn.catalog.spi.schema.TableLayout;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.UpdateSchema;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.InternalRecordWrapper;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.deletes.PositionDelete;
import org.apache.iceberg.encryption.EncryptedFiles;
import org.apache.iceberg.encryption.EncryptedOutputFile;
import org.apache.iceberg.io.FileWriter;
import org.apache.iceberg.types.Types;

/** A table whose files are written by Iceberg's own writers, as Spark's and Flink's are. Its first column is ID. */
abstract class OtherWriterFixture extends TableFixture {
    void create(int formatVersion, UnaryOperator<UpdateSchema> moreColumns) {
        create(TableLayout.DEFAULT, TableColumn.of("ID", SqlType.INT32));
        property(TableProperties.FORMAT_VERSION, Integer.toString(formatVersion));
        evolve(moreColumns);
    }

    void evolve(UnaryOperator<UpdateSchema> change) {
        alter(table -> change.apply(table.updateSchema()).commit());
    }

    void property(String key, String value) {
        alter(table -> table.updateProperties().set(key, value).commit());
    }

    Schema schema() {
        return table().metadata().schema();
    }

    Record record(Object... values) {
        return struct(schema().asStruct(), values);
    }

    static Record struct(org.apache.iceberg.types.Type type, Object... values) {
        Record record = GenericRecord.create(type.asStructType());
        for (int i = 0; i < values.length; i++) {
            record.set(i, values[i]);
        }
        return record;
    }

    /** Returns the partition of a whole row under the current spec. */
    StructLike partition(Record row) {
        Table table = table().iceberg();
        PartitionKey key = new PartitionKey(table.spec(), table.schema());
        key.partition(new InternalRecordWrapper(table.schema().asStruct()).wrap(row));
        return table.spec().isUnpartitioned() ? null : key;
    }

    EncryptedOutputFile newFile(FileFormat format) {
        IcebergTable table = table();
        String location = table.metadata().location() + "/data/" + format.addExtension("other" + UUID.randomUUID());
        return EncryptedFiles.plainAsEncryptedOutput(table.volume().io().newOutputFile(location));
    }

    /** The rows are of one partition. */
    DataFile dataFile(FileFormat format, List<Record> rows) {
        Table table = table().iceberg();
        var writer = new GenericFileWriterFactory.Builder(table)
                .dataFileFormat(format)
                .build()
                .newDataWriter(newFile(format), table.spec(), partition(rows.get(0)));
        return written(writer, rows).dataFiles().get(0);
    }

    DataFile append(FileFormat format, Record... rows) {
        DataFile file = dataFile(format, List.of(rows));
        alter(table -> table.newAppend().appendFile(file).commit());
        return file;
    }

    /** Deletes the rows that have the keys of these whole rows, which are of one partition. */
    DeleteFile equalityFile(FileFormat format, List<String> keys, List<Record> rows) {
        return equalityFile(format, keys, rows, table().metadata().spec());
    }

    DeleteFile equalityFile(FileFormat format, List<String> keys, List<Record> rows, PartitionSpec spec) {
        Schema keySchema = schema().select(keys);
        var writer = new GenericFileWriterFactory.Builder(table().iceberg())
                .deleteFileFormat(format)
                .equalityFieldIds(keys.stream()
                        .mapToInt(key -> keySchema.findField(key).fieldId())
                        .toArray())
                .equalityDeleteRowSchema(keySchema)
                .build()
                .newEqualityDeleteWriter(newFile(format), spec, spec.isUnpartitioned() ? null : partition(rows.get(0)));
        return written(
                        writer,
                        rows.stream()
                                .map(row -> project(row, keySchema.asStruct()))
                                .toList())
                .deleteFiles()
                .get(0);
    }

    private static Record project(Record row, Types.StructType type) {
        return struct(
                type,
                type.fields().stream()
                        .map(field -> row.getField(field.name()) instanceof Record inner
                                ? project(inner, field.type().asStructType())
                                : row.getField(field.name()))
                        .toArray());
    }

    DeleteFile positionFile(FileFormat format, DataFile data, List<Long> positions) {
        Table table = table().iceberg();
        var writer = new GenericFileWriterFactory.Builder(table)
                .deleteFileFormat(format)
                .build()
                .newPositionDeleteWriter(newFile(format), table.specs().get(data.specId()), data.partition());
        return written(
                        writer,
                        positions.stream()
                                .map(at -> PositionDelete.<Record>create().set(data.location(), at))
                                .toList())
                .deleteFiles()
                .get(0);
    }

    void addDeletes(DeleteFile file) {
        alter(table -> table.newRowDelta().addDeletes(file).commit());
    }

    static <T, R> R written(FileWriter<T, R> writer, List<T> rows) {
        try (writer) {
            writer.write(rows);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return writer.result();
    }

    /** Reads one column, and no other. */
    List<String> column(int ordinal) {
        Plan.Scan scan = Plan.Scan.of(source());
        return rows(Plans.select(scan, List.of(scan.output().get(ordinal))));
    }
}
