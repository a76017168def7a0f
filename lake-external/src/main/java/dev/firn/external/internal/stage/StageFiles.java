package dev.firn.external.internal.stage;

import dev.firn.api.Row;
import dev.firn.external.internal.format.FileFormat;
import dev.firn.external.internal.read.FileColumns;
import dev.firn.external.internal.read.FileScan;
import dev.firn.volume.StorageProvider;
import dev.firn.volume.internal.StoredFile;
import dev.firn.volume.internal.Urls;
import dev.firn.volume.internal.Volume;
import java.util.List;
import java.util.Optional;

/** The files of a stage. A path is relative to the stage's URL; a name, as in METADATA$FILENAME, to its bucket. */
public final class StageFiles {
    private final Volume volume;
    private final String bucketRoot;

    StageFiles(Volume volume) {
        this.volume = volume;
        this.bucketRoot =
                volume.location().provider() == StorageProvider.LOCAL ? volume.root() : Urls.top(volume.root());
    }

    /** Returns the files whose paths start with a prefix, as rows of {@link FileColumns} in order of name. */
    public List<Row> list(String prefix) {
        return volume.list(volume.resolve(prefix)).stream().map(this::row).toList();
    }

    /** Returns the file at a path, if there is one. */
    public Optional<Row> find(String path) {
        return volume.find(volume.resolve(path)).map(this::row);
    }

    /** Returns the name of the file or folder at a path. */
    public String name(String path) {
        return volume.resolve(path).substring(bucketRoot.length());
    }

    /** Returns the URL of the file with a name, in the scheme that the stage was given. */
    String url(String name) {
        return volume.location().url()
                + (bucketRoot + name).substring(volume.root().length());
    }

    StoredFile file(Row row) {
        return FileColumns.file(row, bucketRoot);
    }

    public FileScan scan(FileFormat format, String remedyIfChanged) {
        return new FileScan(volume, bucketRoot, format, remedyIfChanged);
    }

    private Row row(StoredFile file) {
        return FileColumns.row(file, bucketRoot);
    }
}
