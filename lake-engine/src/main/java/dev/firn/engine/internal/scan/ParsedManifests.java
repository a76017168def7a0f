package dev.firn.engine.internal.scan;

import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.engine.internal.table.FileSlice;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.ManifestEvaluator;
import org.apache.iceberg.util.ContentFileUtil;

/**
 * Plans the scan of a table with few files from manifests that are cached in parsed form. A snapshot shares most of its
 * manifests with its parent, and a refresh plans several snapshots, so Iceberg's own planning would spend most of a
 * small refresh parsing them again.
 */
final class ParsedManifests {
    private ParsedManifests() {}

    /**
     * Returns the files with all their metrics, or nothing if the table has many files or a delete file that spans data
     * files.
     */
    static Optional<List<FileSlice>> plan(IcebergTable table, long version, Expression filter) {
        TableMetadata metadata = table.metadataAt(version);
        Map<Integer, ManifestEvaluator> partitions = new HashMap<>();
        List<ManifestFile> manifests = metadata.snapshot(version).allManifests(table.io()).stream()
                .filter(manifest -> partitions
                        .computeIfAbsent(
                                manifest.partitionSpecId(),
                                id -> ManifestEvaluator.forRowFilter(filter, metadata.spec(id), true))
                        .eval(manifest))
                .toList();
        return table.filesIfFew(manifests)
                .flatMap(files -> deletesByFile(files)
                        .map(deletes -> files.stream()
                                .filter(file -> file.content() == FileContent.DATA)
                                .map(DataFile.class::cast)
                                .filter(Pruning.mightMatch(metadata, filter))
                                .map(file -> slice(file, deletes.getOrDefault(file.location(), List.of())))
                                .toList()));
    }

    private static Optional<Map<String, List<DeleteFile>>> deletesByFile(List<ContentFile<?>> files) {
        Map<String, List<DeleteFile>> deletes = new HashMap<>();
        for (ContentFile<?> file : files) {
            if (file.content() != FileContent.DATA) {
                String target = ContentFileUtil.referencedDataFileLocation((DeleteFile) file);
                if (target == null) {
                    return Optional.empty();
                }
                deletes.computeIfAbsent(target, unused -> new ArrayList<>()).add((DeleteFile) file);
            }
        }
        return deletes.values().stream().anyMatch(ParsedManifests::isAmbiguous)
                ? Optional.empty()
                : Optional.of(deletes);
    }

    /**
     * Tells whether a data file has both a deletion vector and other deletes. Iceberg's own planning then decides which
     * apply.
     */
    private static boolean isAmbiguous(List<DeleteFile> ofOneFile) {
        return ofOneFile.size() > 1 && ofOneFile.stream().anyMatch(ContentFileUtil::isDV);
    }

    private static FileSlice slice(DataFile file, List<DeleteFile> deletes) {
        return new FileSlice(
                file,
                deletes.stream()
                        .filter(delete -> delete.dataSequenceNumber() >= file.dataSequenceNumber())
                        .toList(),
                List.of());
    }
}
