package dev.firn.engine.internal.pages;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.api.FirnException;
import dev.firn.engine.internal.duckdb.DuckDbWarehouse;
import dev.firn.engine.spi.warehouse.Cancellation;
import dev.firn.engine.spi.warehouse.DuckDbLimits;
import dev.firn.engine.spi.warehouse.Warehouse;
import dev.firn.engine.spi.warehouse.Workspace;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WorkersTest {
    private final Cancellation cancellation = new Cancellation();

    @Test
    void anEngineWithOneThreadReadsPagesInTheCallersThread(@TempDir Path scratch) {
        DuckDbLimits limits = new DuckDbLimits(Optional.empty(), Optional.of(1), scratch, Optional.empty());
        try (Warehouse warehouse = new DuckDbWarehouse(limits);
                Workspace workspace = warehouse.open(cancellation)) {
            assertThat(workspace.threads()).isOne();
            assertThat(Workers.of(workspace).map(10_000, i -> Thread.currentThread()))
                    .containsOnly(Thread.currentThread());
        }
    }

    @Test
    void resultsAreInTheOrderOfTheirTasks() {
        assertThat(new Workers(4, cancellation).map(1000, i -> i))
                .isEqualTo(IntStream.range(0, 1000).boxed().toList());
    }

    @Test
    void noTaskStartsAfterACancellation() {
        List<Integer> started = new ArrayList<>();
        assertThatThrownBy(() -> new Workers(1, cancellation).map(10, i -> {
                    cancellation.request();
                    return started.add(i);
                }))
                .isInstanceOf(FirnException.class)
                .hasMessageContaining("cancelled");
        assertThat(started).containsExactly(0);
    }
}
