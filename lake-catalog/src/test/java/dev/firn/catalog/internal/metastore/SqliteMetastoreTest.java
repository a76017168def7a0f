package dev.firn.catalog.internal.metastore;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.catalog.spi.metastore.Metastore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SqliteMetastoreTest extends MetastoreContract {
    @TempDir
    Path folder;

    @Override
    protected Metastore open() {
        return SqliteMetastore.open(folder.resolve("odd ?name=1#%20").resolve("metastore.db"));
    }

    @Test
    void processesThatCreateAndWriteOneFileLoseNoUpdate() throws Exception {
        Path file = folder.resolve("shared.db");
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        List<Process> processes = new ArrayList<>();
        for (int i = 0; i < 3; i++) {
            processes.add(new ProcessBuilder(
                            java,
                            "-cp",
                            System.getProperty("java.class.path"),
                            Counter.class.getName(),
                            file.toString())
                    .redirectErrorStream(true)
                    .start());
        }
        for (Process process : processes) {
            byte[] output = process.getInputStream().readAllBytes();
            assertThat(process.waitFor()).as(() -> new String(output)).isZero();
        }
        try (Metastore store = SqliteMetastore.open(file)) {
            assertThat(counter(store)).isEqualTo(150);
        }
    }

    @Test
    void aFileThatIsNoMetastoreIsRefusedAndLeftAlone() throws Exception {
        String text = "not a database\n".repeat(100);
        Path file = Files.writeString(folder.resolve("notes.db"), text);
        assertThatThrownBy(() -> SqliteMetastore.open(file)).hasMessageContaining("is not a metastore");
        assertThat(file).hasContent(text);
    }

    static final class Counter {
        public static void main(String[] arguments) {
            try (Metastore store = SqliteMetastore.open(Path.of(arguments[0]))) {
                count(store, 50);
            }
        }
    }
}
