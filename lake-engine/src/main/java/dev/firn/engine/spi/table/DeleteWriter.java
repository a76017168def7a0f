package dev.firn.engine.spi.table;

import dev.firn.api.ErrorCode;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.engine.internal.deletes.EqualityDeletes;
import dev.firn.engine.internal.deletes.PositionDeletes;
import dev.firn.engine.internal.deletes.RecentDeletes;
import dev.firn.engine.internal.parquet.PositionDeleteFile;
import dev.firn.engine.internal.parquet.Positions;
import dev.firn.engine.internal.table.FileSlice;
import dev.firn.engine.internal.table.RowAddresses;
import dev.firn.engine.spi.iceberg.WriteMode;
import dev.firn.engine.spi.warehouse.Materialized;
import dev.firn.engine.spi.warehouse.Workspace;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import dev.firn.volume.spi.Uploads;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.deletes.DVFileWriter;
import org.apache.iceberg.deletes.Deletes;
import org.apache.iceberg.encryption.EncryptedFiles;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ContentFileUtil;
import org.jspecify.annotations.Nullable;

/**
 * Turns the addresses of rows into position delete files (format 2) or deletion vectors (format 3). A data file's new
 * deletes include and replace its old ones, so it never has more than one set. If they delete all its rows, the data
 * file is dropped; and if the {@link WriteMode} says so, it is rewritten instead.
 */
final class DeleteWriter {
    private final IcebergTable table;
    private final RowAddresses files;
    private final Workspace workspace;
    private final Uploads uploads;
    private final boolean tidies;

    private final List<DataFile> removed = new ArrayList<>();
    private final List<FileSlice> rewritten = new ArrayList<>();
    private final List<DeleteFile> replaced = new ArrayList<>();
    private final List<DeleteFile> added = new ArrayList<>();
    private final List<String> thinned = new ArrayList<>();
    private final List<Long> deferred = new ArrayList<>();
    private final OutputFile vectorFile;
    private @Nullable DVFileWriter vectors;
    private long rows;

    /**
     * If {@code tidies} is false, a merge-on-read file is not rewritten however few rows it keeps, and is left for
     * compaction.
     */
    DeleteWriter(TableSource target, Workspace workspace, Uploads uploads, boolean tidies) {
        this.tidies = tidies;
        this.uploads = uploads;
        this.table = target.table();
        this.files = target.addresses();
        this.workspace = workspace;
        this.vectorFile = newFile("puffin");
    }

    /** Deletes the rows at these addresses. Call it only once. */
    Deletion write(Plan addresses) {
        Plan fresh = Materialized.once(addresses, workspace);
        try {
            Positions.byFile(fresh, workspace, this::deleteOrDefer);
            if (!deferred.isEmpty()) {
                deleteDeferred(fresh);
            }
            // Closing is what writes the file, so it is not done after a failure.
            if (vectors != null) {
                vectors.close();
                added.addAll(vectors.result().deleteFiles());
            }
        } catch (IOException | UncheckedIOException e) {
            throw ErrorCode.STORAGE_FAILURE
                    .error("Cannot write the deletes of " + table.name())
                    .on(table.name())
                    .causedBy(e);
        }
        return new Deletion(
                rows,
                removed,
                new FileRewriter(table, workspace).copyWithout(rewritten, fresh, files),
                added,
                replaced,
                thinned);
    }

    /** Deletes rows of a file, unless its earlier deletes must first be read. */
    private void deleteOrDefer(Positions fresh, long number) {
        FileSlice slice = files.file(number);
        rows += fresh.count();
        if (slice.without().stream().allMatch(EqualityDeletes::is)) {
            delete(slice, fresh);
        } else {
            RecentDeletes.take(slice)
                    .ifPresentOrElse(earlier -> delete(slice, earlier.or(fresh)), () -> deferred.add(number));
        }
    }

    private void deleteDeferred(Plan fresh) {
        PositionDeletes earlier = new PositionDeletes(table, workspace);
        for (long number : deferred) {
            earlier.add(
                    number, files.file(number).location(), files.file(number).without());
        }
        Set<Long> wanted = Set.copyOf(deferred);
        Positions.byFile(
                Plans.unionAll(List.of(fresh, earlier.plan()), fresh.output()), workspace, (positions, number) -> {
                    if (wanted.contains(number)) {
                        delete(files.file(number), positions);
                    }
                });
    }

    private void delete(FileSlice slice, Positions positions) {
        DataFile data = slice.file();
        slice.without().stream().filter(ContentFileUtil::isFileScoped).forEach(replaced::add);
        long deleted = positions.count();
        WriteMode mode = WriteMode.of(table.metadata());
        if (deleted == data.recordCount()) {
            removed.add(data);
        } else if (mode == WriteMode.COPY_ON_WRITE || (tidies && mode.rewrites(data, deleted))) {
            removed.add(data);
            rewritten.add(slice);
        } else {
            thinned.add(data.location());
            if (table.metadata().formatVersion() >= 3) {
                writeVector(data, positions);
            } else {
                writeFile(data, positions);
            }
        }
    }

    private OutputFile newFile(String extension) {
        return uploads.io()
                .newOutputFile(table.metadata().location() + "/data/" + UUID.randomUUID() + "-deletes." + extension);
    }

    private void writeVector(DataFile data, Positions positions) {
        if (vectors == null) {
            vectors = Deletes.writeDVs(EncryptedFiles.plainAsEncryptedOutput(vectorFile), path -> null);
        }
        DVFileWriter writer = vectors;
        PartitionSpec spec = table.metadata().spec(data.specId());
        positions.forEach(position -> writer.delete(data.location(), position, spec, data.partition()));
        RecentDeletes.put(vectorFile.location(), data, positions);
    }

    private void writeFile(DataFile data, Positions positions) {
        OutputFile file = newFile("parquet");
        byte[] bytes;
        try (OutputStream out = file.createOrOverwrite()) {
            bytes = PositionDeleteFile.of(file.location(), data.location(), positions);
            out.write(bytes);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        RecentDeletes.put(file.location(), data, positions);
        // Readers that predate referenced_data_file find a delete file's data file by these bounds.
        Map<Integer, ByteBuffer> bounds = Map.of(
                MetadataColumns.DELETE_FILE_PATH.fieldId(),
                Conversions.toByteBuffer(Types.StringType.get(), data.location()));
        added.add(FileMetadata.deleteFileBuilder(table.metadata().spec(data.specId()))
                .ofPositionDeletes()
                .withPath(file.location())
                .withFormat(FileFormat.PARQUET)
                .withPartition(data.partition())
                .withFileSizeInBytes(bytes.length)
                .withMetrics(new Metrics(positions.count(), null, null, null, null, bounds, bounds))
                .withReferencedDataFile(data.location())
                .build());
    }
}
