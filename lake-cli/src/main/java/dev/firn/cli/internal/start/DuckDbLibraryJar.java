package dev.firn.cli.internal.start;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;

/**
 * Writes a jar with DuckDB's native library uncompressed. DuckDB's driver copies that library out at every start,
 * and with this jar first on the class path has no 70 MB to inflate.
 */
public final class DuckDbLibraryJar {
    private DuckDbLibraryJar() {}

    /** Takes Firn's jar, and the jar to write. */
    public static void main(String[] arguments) throws IOException {
        String system = System.getProperty("os.name").startsWith("Mac") ? "macos" : "linux";
        String processor = System.getProperty("os.arch").matches("aarch64|arm64") ? "arm64" : "amd64";
        try (ZipFile firn = new ZipFile(arguments[0]);
                ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(Path.of(arguments[1])))) {
            ZipEntry packed = firn.getEntry("libduckdb_java.so_" + system + "_" + processor);
            if (packed != null) {
                ZipEntry stored = new ZipEntry(packed.getName());
                stored.setMethod(ZipEntry.STORED);
                stored.setSize(packed.getSize());
                stored.setCrc(packed.getCrc());
                out.putNextEntry(stored);
                firn.getInputStream(packed).transferTo(out);
            }
        }
    }
}
