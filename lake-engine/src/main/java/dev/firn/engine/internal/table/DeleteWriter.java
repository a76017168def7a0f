package dev.firn.engine.internal.table;

import dev.firn.api.ErrorCode;
import dev.firn.api.Field;
import dev.firn.api.Row;
import dev.firn.api.Rows;
import dev.firn.api.SqlType;
import dev.firn.catalog.internal.table.IcebergTable;
import dev.firn.engine.internal.warehouse.ParquetLayout;
import dev.firn.engine.internal.warehouse.ParquetLayout.Order;
import dev.firn.engine.internal.warehouse.ParquetLayout.Written;
import dev.firn.engine.internal.warehouse.Workspace;
import dev.firn.sql.internal.function.Functions;
import dev.firn.sql.internal.plan.Assignment;
import dev.firn.sql.internal.plan.Column;
import dev.firn.sql.internal.plan.Exprs;
import dev.firn.sql.internal.plan.Plan;
import dev.firn.sql.internal.plan.Plans;
import dev.firn.volume.internal.Uploads;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.UUID;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.deletes.DVFileWriter;
import org.apache.iceberg.deletes.Deletes;
import org.apache.iceberg.encryption.EncryptedFiles;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ContentFileUtil;

/**
 * Turns the addresses of rows into position delete files (format 2) or deletion vectors (format 3). A data file's new
 * deletes replace its old ones, so it has one set however often it is changed; if they cover it, it is dropped;
 * and where the {@link WriteMode} says so, it is written again instead.
 */
final class DeleteWriter {
    private static final long NO_SIZE_LIMIT = 1L << 40;
    private static final Types.StructType DELETE_FILE =
            Types.StructType.of(MetadataColumns.DELETE_FILE_PATH, MetadataColumns.DELETE_FILE_POS);
    private static final List<Field> NUMBERED_FILE = List.of(TableSource.FILE, new Field("PATH", SqlType.VARCHAR));

    private final IcebergTable table;
    private final AddressBook files;
    private final Workspace workspace;
    private final Uploads uploads;
    private final String folder;

    DeleteWriter(TableSource target, Workspace workspace, Uploads uploads) {
        this.uploads = uploads;
        this.table = target.table();
        this.files = target.addresses();
        this.workspace = workspace;
        this.folder = table.metadata().location() + "/data/";
    }

    Deletion write(Plan addresses) {
        Plan fresh = workspace.materialize(Plans.distinct(addresses)).scan();
        Map<Long, Long> freshCounts = countByFile(fresh);
        Plan all = withEarlierDeletes(fresh, freshCounts.keySet());
        Map<Long, Long> counts = all.equals(fresh) ? freshCounts : countByFile(all);

        WriteMode mode = WriteMode.of(table.metadata());
        List<DataFile> removed = new ArrayList<>();
        List<FileSlice> rewritten = new ArrayList<>();
        List<DeleteFile> replaced = new ArrayList<>();
        List<Row> thinned = new ArrayList<>();
        counts.forEach((number, deleted) -> {
            FileSlice slice = files.file(number);
            slice.without().stream().filter(ContentFileUtil::isFileScoped).forEach(replaced::add);
            if (deleted == slice.file().recordCount()) {
                removed.add(slice.file());
            } else if (mode.rewrites(slice.file(), deleted)) {
                removed.add(slice.file());
                rewritten.add(slice);
            } else {
                thinned.add(new Row(NUMBERED_FILE, List.of(number, slice.location())));
            }
        });
        return new Deletion(
                freshCounts.values().stream().mapToLong(Long::longValue).sum(),
                removed,
                new FileRewriter(table, workspace).copyWithout(rewritten, fresh, files),
                thinned.isEmpty() ? List.of() : writeDeletes(all, thinned),
                replaced,
                thinned.stream().map(row -> String.valueOf(row.get(1))).toList());
    }

    private Plan withEarlierDeletes(Plan fresh, Iterable<Long> touched) {
        DeletedRows earlier = new DeletedRows(table, workspace);
        boolean any = false;
        for (long number : touched) {
            FileSlice slice = files.file(number);
            earlier.add(number, slice.location(), slice.without());
            any |= !slice.without().isEmpty();
        }
        if (!any) {
            return fresh;
        }
        List<Column> output = fresh.output().stream().map(Column::copy).toList();
        return workspace
                .materialize(Plans.distinct(Plans.unionAll(List.of(fresh, earlier.plan()), output)))
                .scan();
    }

    private Map<Long, Long> countByFile(Plan addresses) {
        Plan counted = new Plan.Aggregate(
                addresses, addresses.output().subList(0, 1), List.of(Assignment.of("ROWS", Functions.call("COUNT"))));
        Map<Long, Long> counts = new TreeMap<>();
        workspace.query(counted).toList().forEach(row -> counts.put(integer(row, 0), integer(row, 1)));
        return counts;
    }

    private List<DeleteFile> writeDeletes(Plan addresses, List<Row> thinned) {
        Plan paths = workspace.load(NUMBERED_FILE, thinned.iterator()).scan();
        Column number = addresses.output().get(0);
        Column position = addresses.output().get(1);
        Plan joined = new Plan.Join(
                Plan.JoinKind.INNER,
                addresses,
                paths,
                Exprs.equal(number.reference(), paths.output().get(0).reference()));
        return table.metadata().formatVersion() >= 3
                ? writeVectors(Plans.select(joined, List.of(number, position)))
                : writeFiles(Plans.select(joined, List.of(paths.output().get(1), position, number)));
    }

    private List<DeleteFile> writeFiles(Plan deletes) {
        ParquetLayout layout = new ParquetLayout(DELETE_FILE, true, List.of(new Order(1, false, false)), NO_SIZE_LIMIT);

        List<DeleteFile> result = new ArrayList<>();
        Map<Path, String> locations = new HashMap<>();
        for (Written written : workspace.write(deletes, layout, uploads.drafts(folder))) {
            String location = folder + UUID.randomUUID() + "-deletes.parquet";
            result.add(describe(written, location));
            locations.put(written.path(), location);
        }
        uploads.publish(locations);
        return result;
    }

    private DeleteFile describe(Written written, String location) {
        DataFile data = files.file(written.partition().orElseThrow()).file();
        // Readers that predate referenced_data_file find a delete file's data file by these bounds.
        Map<Integer, ByteBuffer> bounds = Map.of(
                MetadataColumns.DELETE_FILE_PATH.fieldId(),
                Conversions.toByteBuffer(Types.StringType.get(), data.location()));
        return FileMetadata.deleteFileBuilder(table.metadata().spec(data.specId()))
                .ofPositionDeletes()
                .withPath(location)
                .withFormat(FileFormat.PARQUET)
                .withPartition(data.partition())
                .withFileSizeInBytes(written.bytes())
                .withMetrics(new Metrics(written.rowCount(), null, null, null, null, bounds, bounds))
                .withReferencedDataFile(data.location())
                .build();
    }

    private List<DeleteFile> writeVectors(Plan addresses) {
        String location = folder + UUID.randomUUID() + "-deletes.puffin";
        OutputFile output = uploads.io().newOutputFile(location);
        DVFileWriter writer = Deletes.writeDVs(EncryptedFiles.plainAsEncryptedOutput(output), path -> null);
        try (Rows rows = workspace.query(addresses)) {
            for (Row row : rows) {
                DataFile data = files.file(integer(row, 0)).file();
                writer.delete(data.location(), integer(row, 1), table.metadata().spec(data.specId()), data.partition());
            }
            // Closing is what writes the file, so it is not done after a failure.
            writer.close();
        } catch (IOException | UncheckedIOException e) {
            throw ErrorCode.STORAGE_FAILURE
                    .error("Cannot write " + location)
                    .on(location)
                    .causedBy(e);
        }
        return writer.result().deleteFiles();
    }

    private static long integer(Row row, int index) {
        return (Long) Objects.requireNonNull(row.get(index));
    }
}
