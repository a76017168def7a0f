package dev.firn.dml.internal.upkeep;

import dev.firn.catalog.internal.table.FileNames;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.FileIO;

/**
 * File names, from which those that metadata refers to are struck out. It goes by names and not by locations, as one
 * file can be spelt in several ways, and Firn's names are unique.
 */
final class Unreached {
    private final Set<String> names;
    private final Set<String> seenManifests = new HashSet<>();
    private final Set<String> seenLists = new HashSet<>();

    Unreached(Set<String> names) {
        this.names = new HashSet<>(names);
    }

    Set<String> names() {
        return Set.copyOf(names);
    }

    /** Strikes out all that a metadata file leads to, and throws if any part of that cannot be read. */
    void strikeOut(String metadataLocation, FileIO io) {
        if (names.isEmpty()) {
            return;
        }
        TableMetadata metadata = TableMetadataParser.read(io, metadataLocation);
        reach(metadataLocation);
        metadata.previousFiles().forEach(previous -> reach(previous.file()));
        for (Snapshot snapshot : metadata.snapshots()) {
            if (seenLists.add(snapshot.manifestListLocation())) {
                reach(snapshot.manifestListLocation());
                snapshot.allManifests(io).forEach(manifest -> strikeOut(manifest, metadata, io));
            }
        }
    }

    private void strikeOut(ManifestFile manifest, TableMetadata metadata, FileIO io) {
        if (seenManifests.add(manifest.path())) {
            reach(manifest.path());
            ManifestReader<? extends ContentFile<?>> reader = manifest.content() == ManifestContent.DATA
                    ? ManifestFiles.read(manifest, io, metadata.specsById())
                    : ManifestFiles.readDeleteManifest(manifest, io, metadata.specsById());
            Manifests.all(CloseableIterable.transform(reader.select(List.of("file_path")), ContentFile::location))
                    .forEach(this::reach);
        }
    }

    private void reach(String location) {
        names.remove(FileNames.name(location));
    }
}
