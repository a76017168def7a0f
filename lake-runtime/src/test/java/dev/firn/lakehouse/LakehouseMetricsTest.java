package dev.firn.lakehouse;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.Lakehouse;
import dev.firn.LakehouseMetrics;
import dev.firn.Session;
import dev.firn.runtime.internal.lake.Instruments;
import dev.firn.testing.Lakes;
import dev.firn.testing.SteppedClock;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LakehouseMetricsTest {
    @Test
    void aLagGrowsWithTheClockAndFallsWhenAnotherProcessRefreshes(@TempDir Path folder) {
        SteppedClock clock = new SteppedClock();
        SimpleMeterRegistry registry = new SimpleMeterRegistry();
        try (Lakehouse watched = Lakes.instrumented(folder, any -> Instruments.of(clock));
                Lakehouse other = Lakes.instrumented(folder, any -> Instruments.of(clock));
                Session session = other.session()) {
            LakehouseMetrics.of(watched).bindTo(registry);
            session.execute("CREATE TABLE t (n INT)");
            session.execute("CREATE DYNAMIC TABLE d TARGET_LAG = '1 minute' AS SELECT * FROM t");

            clock.advance(Duration.ofSeconds(90));
            assertThat(registry.get("firn.dynamic.tables").gauge().value()).isEqualTo(1);
            assertThat(registry.get("firn.lag")
                            .tag("table", "MAIN.PUBLIC.D")
                            .gauge()
                            .value())
                    .isEqualTo(90);

            session.dynamicTable("d").refresh();
            clock.advance(Duration.ofSeconds(5));
            assertThat(registry.get("firn.lag").gauge().value()).isEqualTo(5);
        }
    }
}
