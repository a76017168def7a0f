package dev.firn.catalog.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.catalog.internal.manifest.CheckedFileIO;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.inmemory.InMemoryCatalog;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The manifests and lists of a table that another engine wrote. */
class CheckedFileIOTest {
    private final InMemoryCatalog catalog = new InMemoryCatalog();
    private final List<Snapshot> snapshots = new ArrayList<>();
    private Table table;

    @BeforeEach
    void appendTwice() {
        catalog.initialize("other", Map.of());
        catalog.createNamespace(Namespace.of("db"));
        table = catalog.createTable(
                TableIdentifier.of("db", "t"), new Schema(Types.NestedField.optional(1, "n", Types.LongType.get())));
        for (String name : List.of("a", "b")) {
            table.newFastAppend()
                    .appendFile(DataFiles.builder(table.spec())
                            .withPath(name + ".parquet")
                            .withFileSizeInBytes(1)
                            .withRecordCount(1)
                            .build())
                    .commit();
            snapshots.add(table.currentSnapshot());
        }
    }

    @AfterEach
    void close() throws IOException {
        catalog.close();
    }

    /** Parses the metadata anew, as a snapshot keeps the list that it has read. */
    private int countFiles(UnaryOperator<String> change) throws IOException {
        TableMetadata metadata = TableMetadataParser.fromJson(change.apply(TableMetadataParser.toJson(
                ((HasTableOperations) table).operations().current())));
        FileIO io = CheckedFileIO.of(table.io(), metadata);
        List<Object> files = new ArrayList<>();
        for (ManifestFile manifest : metadata.currentSnapshot().allManifests(io)) {
            try (ManifestReader<?> reader = ManifestFiles.read(manifest, io, metadata.specsById())) {
                reader.forEach(files::add);
            }
        }
        return files.size();
    }

    private String read(String location) throws IOException {
        try (InputStream in = table.io().newInputFile(location).newStream()) {
            return new String(in.readAllBytes(), ISO_8859_1);
        }
    }

    private void assertRefused(String location, String content) throws IOException {
        try (OutputStream out = table.io().newOutputFile(location).createOrOverwrite()) {
            out.write(content.getBytes(ISO_8859_1));
        }
        assertThatThrownBy(() -> countFiles(json -> json)).hasMessageContainingAll(location, "is damaged");
    }

    @Test
    void aListIsRefusedWhereverItIsCut() throws IOException {
        String list = snapshots.get(1).manifestListLocation();
        String whole = read(list);
        int header = whole.indexOf(whole.substring(whole.length() - 16)) + 16;

        for (int length : List.of(0, header - 1, header, header + 1, whole.length() - 16, whole.length() - 1)) {
            assertRefused(list, whole.substring(0, length));
        }
    }

    @Test
    void theListOfAnotherSnapshotIsRefused() throws IOException {
        assertRefused(
                snapshots.get(1).manifestListLocation(), read(snapshots.get(0).manifestListLocation()));
    }

    @Test
    void theManifestOfAnotherSnapshotIsRefused() throws IOException {
        List<ManifestFile> manifests = snapshots.get(1).allManifests(table.io());
        assertThat(countFiles(json -> json)).isEqualTo(2);

        assertRefused(manifests.get(0).path(), read(manifests.get(1).path()));
    }

    @Test
    void aWritersMiscountDoesNotMakeAWholeListUnreadable() throws IOException {
        assertThat(countFiles(json -> json.replace("manifests-", "other-")
                        .replace("\"total-data-files\":\"2\"", "\"total-data-files\":\"3\"")))
                .isEqualTo(2);
    }
}
