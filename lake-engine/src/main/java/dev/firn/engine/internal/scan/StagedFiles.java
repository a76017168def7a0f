package dev.firn.engine.internal.scan;

import dev.firn.catalog.spi.table.FileChange;
import dev.firn.engine.internal.table.FileSlice;
import dev.firn.volume.spi.Uploads;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.util.DeleteFileSet;

/** The files of a snapshot whose manifests are still being written, as a change to those of its parent. */
public record StagedFiles(FileChange change, Uploads uploads) {
    /**
     * Returns the files to scan, once the new ones among them can be read.
     *
     * @param before the parent's files that might match a filter
     * @param mightMatch that filter
     */
    public List<FileSlice> after(List<FileSlice> before, Predicate<DataFile> mightMatch) {
        Set<String> removed =
                change.removedData().stream().map(DataFile::location).collect(Collectors.toSet());
        Set<DeleteFile> replaced = DeleteFileSet.of(change.removedDeletes());
        Map<String, List<DeleteFile>> added =
                change.addedDeletes().stream().collect(Collectors.groupingBy(DeleteFile::referencedDataFile));
        List<FileSlice> after = new ArrayList<>();
        for (FileSlice slice : before) {
            if (!removed.contains(slice.location())) {
                List<DeleteFile> deletes = new ArrayList<>(added.getOrDefault(slice.location(), List.of()));
                deletes.forEach(file -> uploads.await(file.location()));
                slice.without().stream()
                        .filter(file -> !replaced.contains(file))
                        .forEach(deletes::add);
                after.add(new FileSlice(slice.file(), deletes, List.of()));
            }
        }
        for (DataFile file : change.addedData()) {
            if (mightMatch.test(file)) {
                uploads.await(file.location());
                after.add(new FileSlice(file, List.of(), List.of()));
            }
        }
        return after;
    }
}
