package dev.firn.catalog.internal.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.volume.spi.OpenVolumes;
import dev.firn.volume.spi.Volume;
import dev.firn.volume.spi.file.FileInterceptor;
import dev.firn.volume.spi.location.VolumeSettings;
import java.nio.file.Path;
import java.util.Map;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FolderCatalogTest {
    private static final TableIdentifier T = TableIdentifier.of("s", "t");
    private static final Schema NUMBERS = new Schema(Types.NestedField.optional(1, "n", Types.LongType.get()));

    private OpenVolumes volumes;
    private FolderCatalog catalog;

    @BeforeEach
    void open(@TempDir Path folder) {
        volumes = new OpenVolumes(VolumeSettings.of(folder.resolve("cache"), 1 << 20), FileInterceptor.NONE);
        Volume volume = volumes.open(folder.resolve("wh").toUri().toString(), Map.of());
        catalog = new FolderCatalog("folder", volume, volume.root());
    }

    @AfterEach
    void close() {
        volumes.close();
    }

    @Test
    void aWriterOfADroppedTableCannotCommitToTheOneThatHasItsName() {
        TableOperations stale = ((HasTableOperations) catalog.createTable(T, NUMBERS)).operations();
        TableMetadata base = stale.current();
        catalog.dropTable(T, false);
        Table again = catalog.createTable(T, NUMBERS);

        assertThatThrownBy(() -> stale.commit(base, base.replaceProperties(Map.of("a", "b"))))
                .isInstanceOf(CommitFailedException.class);
        assertThat(catalog.loadTable(T).uuid()).isEqualTo(again.uuid());
    }

    @Test
    void aDropUpToAVersionLeavesALaterCommit() {
        Table table = catalog.createTable(T, NUMBERS);
        String checked = ((HasTableOperations) table).operations().current().metadataFileLocation();
        table.updateProperties().set("a", "b").commit();

        catalog.dropUpTo(T, checked);
        assertThat(catalog.loadTable(T).properties()).containsEntry("a", "b");
    }
}
