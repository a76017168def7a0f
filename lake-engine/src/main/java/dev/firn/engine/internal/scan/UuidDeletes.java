package dev.firn.engine.internal.scan;

import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.engine.internal.deletes.EqualityDeletes;
import dev.firn.engine.internal.table.FileSlice;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.types.Type.TypeID;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.DeleteFileSet;

/**
 * Restores the equality deletes that Iceberg's planning wrongly leaves out. Iceberg skips a delete file whose bounds do
 * not overlap the data file's, but the bounds of UUIDs are written as unsigned and compared as signed.
 */
public final class UuidDeletes {
    private UuidDeletes() {}

    /** Takes whole files of a snapshot, as Iceberg planned them, and returns them with all the deletes that apply. */
    public static List<FileSlice> restore(IcebergTable table, long version, List<FileSlice> files) {
        List<DeleteFile> deletes = files.isEmpty() ? List.of() : byUuid(table, version);
        if (deletes.isEmpty()) {
            return files;
        }
        List<FileSlice> whole = new ArrayList<>();
        for (FileSlice slice : files) {
            DeleteFileSet all = DeleteFileSet.of(slice.without());
            deletes.stream()
                    .filter(delete -> applies(table, delete, slice.file()))
                    .forEach(all::add);
            whole.add(new FileSlice(slice.file(), List.copyOf(all), slice.within()));
        }
        return whole;
    }

    private static List<DeleteFile> byUuid(IcebergTable table, long version) {
        TableMetadata metadata = table.metadata();
        Set<Integer> uuids = metadata.schemas().stream()
                .flatMap(schema -> TypeUtil.indexById(schema.asStruct()).values().stream())
                .filter(field -> field.type().typeId() == TypeID.UUID)
                .map(NestedField::fieldId)
                .collect(Collectors.toSet());
        Snapshot snapshot = metadata.snapshot(version);
        if (uuids.isEmpty() || hasNoEqualityDeletes(snapshot)) {
            return List.of();
        }
        FileIO io = table.io();
        List<DeleteFile> found = new ArrayList<>();
        for (ManifestFile manifest : snapshot.deleteManifests(io)) {
            try (ManifestReader<DeleteFile> reader =
                    ManifestFiles.readDeleteManifest(manifest, io, metadata.specsById())) {
                for (DeleteFile file : reader) {
                    if (EqualityDeletes.is(file) && !Collections.disjoint(file.equalityFieldIds(), uuids)) {
                        found.add(file.copyWithoutStats());
                    }
                }
            } catch (IOException | UncheckedIOException e) {
                throw SnapshotFiles.unreadable(table, e);
            }
        }
        return found;
    }

    private static boolean hasNoEqualityDeletes(Snapshot snapshot) {
        return snapshot.summary() != null && "0".equals(snapshot.summary().get(SnapshotSummary.TOTAL_EQ_DELETES_PROP));
    }

    private static boolean applies(IcebergTable table, DeleteFile delete, DataFile data) {
        return delete.dataSequenceNumber() > data.dataSequenceNumber()
                && (EqualityDeletes.isGlobal(table, delete)
                        || EqualityDeletes.partition(table, delete).equals(EqualityDeletes.partition(table, data)));
    }
}
