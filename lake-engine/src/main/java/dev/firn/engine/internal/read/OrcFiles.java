package dev.firn.engine.internal.read;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.orc.GenericOrcReader;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.orc.ORC;
import org.apache.orc.OrcConf;
import org.apache.orc.OrcFile;
import org.apache.orc.Reader;
import org.apache.orc.TypeDescription;

/** Opens local ORC files. No other class of this module needs Hadoop's, which are optional. */
final class OrcFiles {
    private static final String FIELD_ID = "iceberg.id";

    private OrcFiles() {}

    /** Returns the top-level columns by name, each with its field id if it has one. */
    static Map<String, Optional<Integer>> columns(Path path) {
        TypeDescription schema = fromFooter(path, Reader::getSchema);
        Map<String, Optional<Integer>> columns = new HashMap<>();
        for (int i = 0; i < schema.getChildren().size(); i++) {
            String id = schema.getChildren().get(i).getAttributeValue(FIELD_ID);
            columns.put(schema.getFieldNames().get(i), Optional.ofNullable(id).map(Integer::valueOf));
        }
        return columns;
    }

    private static <T> T fromFooter(Path path, Function<Reader, T> part) {
        Configuration settings = new Configuration(false);
        try (RawLocalFileSystem local = new RawLocalFileSystem()) {
            local.initialize(URI.create("file:///"), settings);
            OrcFile.ReaderOptions options =
                    OrcFile.readerOptions(settings).filesystem(local).maxLength(Files.size(path));
            try (Reader reader = OrcFile.createReader(new org.apache.hadoop.fs.Path(path.toUri()), options)) {
                return part.apply(reader);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** An imported file is one that was not written for Iceberg. */
    static CloseableIterable<Record> read(
            Path path, Schema projection, NameMapping mapping, boolean imported, Map<Integer, ?> constants) {
        // Iceberg's writer marks its files as in the hybrid calendar, though their days are proleptic.
        boolean markHolds = imported || fromFooter(path, Reader::writerUsedProlepticGregorian);
        return ORC.read(org.apache.iceberg.Files.localInput(path.toFile()))
                .config(OrcConf.PROLEPTIC_GREGORIAN.getAttribute(), String.valueOf(markHolds))
                .project(projection)
                .withNameMapping(mapping)
                .createReaderFunc(schema -> GenericOrcReader.buildReader(projection, schema, constants))
                .build();
    }
}
