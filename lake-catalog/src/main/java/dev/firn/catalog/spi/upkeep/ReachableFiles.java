package dev.firn.catalog.spi.upkeep;

import dev.firn.api.FirnException;
import dev.firn.api.spi.Causes;
import dev.firn.catalog.internal.manifest.CheckedFileIO;
import dev.firn.catalog.spi.table.MetadataFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.NoSuchFileException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.FileIO;

/** Reports the location of every file that tables lead to. What it reads is checked to be whole, and is read once. */
public final class ReachableFiles {
    private final Consumer<String> reach;
    private final Set<String> walked = new HashSet<>();

    public ReachableFiles(Consumer<String> reach) {
        this.reach = reach;
    }

    /** Walks from a metadata file, and throws if any part cannot be read. */
    public void walk(String metadataLocation, FileIO io) {
        reach.accept(metadataLocation);
        walk(MetadataFiles.readChecked(io, metadataLocation), io, Runnable::run);
    }

    /** As {@link #walk}, for a table that others keep up, and of which they may have deleted parts. */
    public void walkWhatIsLeft(String metadataLocation, FileIO io) {
        reach.accept(metadataLocation);
        unlessMissing(() -> walkWhatIsLeft(MetadataFiles.readChecked(io, metadataLocation), io));
    }

    /** As {@link #walkWhatIsLeft(String, FileIO)}, from metadata that has been read. */
    public void walkWhatIsLeft(TableMetadata metadata, FileIO io) {
        walk(metadata, io, ReachableFiles::unlessMissing);
    }

    private void walk(TableMetadata metadata, FileIO unchecked, Consumer<Runnable> reading) {
        FileIO io = CheckedFileIO.of(unchecked, metadata);
        metadata.previousFiles().forEach(previous -> reach.accept(previous.file()));
        for (Snapshot snapshot : metadata.snapshots()) {
            Runnable manifests = () -> snapshot.allManifests(io)
                    .forEach(manifest ->
                            reading.accept(() -> once(manifest.path(), () -> read(manifest, metadata, io))));
            String list = snapshot.manifestListLocation();
            reading.accept(list == null ? manifests : () -> once(list, manifests));
        }
    }

    private void once(String location, Runnable reading) {
        if (!walked.contains(location)) {
            reach.accept(location);
            reading.run();
            walked.add(location);
        }
    }

    private void read(ManifestFile manifest, TableMetadata metadata, FileIO io) {
        ManifestReader<? extends ContentFile<?>> reader = manifest.content() == ManifestContent.DATA
                ? ManifestFiles.read(manifest, io, metadata.specsById())
                : ManifestFiles.readDeleteManifest(manifest, io, metadata.specsById());
        try (CloseableIterable<? extends ContentFile<?>> files = reader.select(List.of("file_path"))) {
            files.forEach(file -> reach.accept(file.location()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void unlessMissing(Runnable reading) {
        try {
            reading.run();
        } catch (FirnException e) {
            if (Causes.find(e, NoSuchFileException.class).isEmpty()) {
                throw e;
            }
        }
    }
}
