package dev.firn.server.internal;

import java.util.Map;
import org.apache.iceberg.Files;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;

/** Local files for Iceberg's client, which would otherwise need Hadoop. */
public final class LocalIo implements FileIO {
    private static final long serialVersionUID = 1;

    @Override
    public InputFile newInputFile(String location) {
        return Files.localInput(path(location));
    }

    @Override
    public OutputFile newOutputFile(String location) {
        return Files.localOutput(path(location));
    }

    @Override
    public void deleteFile(String location) {
        new java.io.File(path(location)).delete();
    }

    @Override
    public Map<String, String> properties() {
        return Map.of();
    }

    private static String path(String location) {
        return location.replaceFirst("^file:(//)?", "");
    }
}
