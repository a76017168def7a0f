package dev.firn.lakehouse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.Lakehouse;
import dev.firn.Session;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MovedFolderTest {
    private Path dir;
    private Path old;
    private Path moved;

    @BeforeEach
    void name(@TempDir Path temporary) {
        dir = temporary;
        old = dir.resolve("old");
        moved = dir.resolve("moved");
    }

    @Test
    void aCopyIsRefusedAndTheOriginalIsUntouched() throws IOException {
        assertThat(addRow(Lakehouse.builder(), old)).isEqualTo(1);
        List<Path> files = filesIn(old);
        for (Path file : files) {
            Files.copy(file, moved.resolve(old.relativize(file)));
        }

        assertThatThrownBy(() -> addRow(Lakehouse.builder(), moved)).hasMessageContaining("was copied from " + old);

        assertThat(filesIn(old)).isEqualTo(files);
        assertThat(addRow(Lakehouse.builder(), old)).isEqualTo(2);
    }

    @Test
    void aMoveIsRefusedUntilTheOldPathLeadsToTheNew() throws IOException {
        addRow(Lakehouse.builder(), old);
        Files.move(old, moved);

        assertThatThrownBy(() -> addRow(Lakehouse.builder(), moved)).hasMessageContaining("was moved from " + old);
        assertThat(old).doesNotExist();

        Files.createSymbolicLink(old, moved);
        assertThat(addRow(Lakehouse.builder(), moved)).isEqualTo(2);
        assertThat(addRow(Lakehouse.builder(), old)).isEqualTo(3);
    }

    @Test
    void aFolderWhoseTablesAreElsewhereMovesFreely() throws IOException {
        Lakehouse.Builder elsewhere =
                Lakehouse.builder().set("default_volume", dir.resolve("tables").toString());
        addRow(elsewhere, old);
        Files.move(old, moved);

        assertThat(addRow(elsewhere, moved)).isEqualTo(2);
        assertThat(old).doesNotExist();
    }

    private static long addRow(Lakehouse.Builder builder, Path folder) {
        try (Lakehouse lake = builder.open(folder.toString());
                Session session = lake.session()) {
            session.executeScript("CREATE TABLE IF NOT EXISTS t (n INT); INSERT INTO t VALUES (1)");
            return session.query("SELECT n FROM t").toList().size();
        }
    }

    private static List<Path> filesIn(Path folder) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.sorted().toList();
        }
    }
}
