package dev.firn.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.api.Row;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StreamScriptsTest {
    @TempDir
    Path dir;

    @Test
    void theHistoryHasEveryVersionOfEachCustomer() throws IOException {
        assertThat(run("history/customers.sql"))
                .last()
                .isEqualTo(List.of("1|Bergen|false", "1|Oslo|true", "2|Alta|false", "3|Bodø|true"));
    }

    @Test
    void theTaskAndTheDynamicTableKeepTheSameStock() throws IOException {
        List<String> stock = List.of("rope|6|2", "stove|4|1", "tent|3|2");

        assertThat(run("two-ways/stock.sql")).endsWith(stock, stock);
    }

    private List<List<String>> run(String script) throws IOException {
        List<List<String>> results = new ArrayList<>();
        try (Lakehouse lake = Lakehouse.open(dir.toString());
                Session session = lake.session()) {
            session.executeScript(
                    Files.readString(Path.of(script)),
                    rows -> results.add(
                            rows.toList().stream().map(Row::toString).toList()),
                    message -> {});
        }
        return results;
    }
}
