package dev.firn.engine.internal.scan;

import dev.firn.catalog.spi.iceberg.ManifestWorkers;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.engine.internal.table.FileSlice;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Predicate;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.ManifestEvaluator;
import org.apache.iceberg.util.ContentFileUtil;
import org.apache.iceberg.util.Tasks;

/**
 * Plans the scan of a table with few files from manifests that are cached in parsed form. A snapshot shares most of its
 * manifests with its parent, and a refresh plans several snapshots, so Iceberg's own planning would spend most of a
 * small refresh parsing them again.
 */
public final class ParsedManifests {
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

    /** Returns those live files of some manifests that pass a test. Only these are held if the manifests list many. */
    public static List<ContentFile<?>> files(
            IcebergTable table, List<ManifestFile> manifests, Predicate<ContentFile<?>> wanted) {
        return table.filesIfFew(manifests)
                .map(files -> files.stream().filter(wanted).toList())
                .orElseGet(() -> {
                    Queue<ContentFile<?>> found = new ConcurrentLinkedQueue<>();
                    Tasks.foreach(manifests)
                            .stopOnFailure()
                            .executeWith(ManifestWorkers.POOL)
                            .run(manifest -> read(table, manifest, wanted, found));
                    return List.copyOf(found);
                });
    }

    private static void read(
            IcebergTable table, ManifestFile manifest, Predicate<ContentFile<?>> wanted, Queue<ContentFile<?>> found) {
        Map<Integer, PartitionSpec> specs = table.metadata().specsById();
        try (ManifestReader<?> reader = manifest.content() == ManifestContent.DATA
                ? ManifestFiles.read(manifest, table.io(), specs)
                : ManifestFiles.readDeleteManifest(manifest, table.io(), specs)) {
            for (ContentFile<?> file : reader) {
                if (wanted.test(file)) {
                    found.add(file);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Groups the deletes among some files by their data file's location; nothing if only Iceberg's planning can. */
    public static Optional<Map<String, List<DeleteFile>>> deletesByFile(List<ContentFile<?>> files) {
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

    /** Returns a data file with those of the deletes that point into it which apply. */
    public static FileSlice slice(DataFile file, List<DeleteFile> deletes) {
        return new FileSlice(
                file,
                deletes.stream()
                        .filter(delete -> delete.dataSequenceNumber() >= file.dataSequenceNumber())
                        .toList(),
                List.of());
    }
}
