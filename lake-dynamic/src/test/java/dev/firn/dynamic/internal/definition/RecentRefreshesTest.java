package dev.firn.dynamic.internal.definition;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class RecentRefreshesTest {
    @Test
    void theFifthFailureInARowSuspendsButOutagesDoNotCount() {
        RecentRefreshes recent = RecentRefreshes.NEW;
        for (int i = 0; i < 4; i++) {
            recent = recent.failed(Instant.EPOCH).metOutage(Instant.EPOCH);
        }

        assertThat(recent.suspends()).isFalse();
        assertThat(recent.failed(Instant.EPOCH).suspends()).isTrue();
        assertThat(recent.succeeded(Duration.ZERO, false).failed(Instant.EPOCH).suspends())
                .isFalse();
    }

    @Test
    void theLatencyRisesAtOnceAndFadesSlowlyWhileNothingChanges() {
        RecentRefreshes slow = RecentRefreshes.NEW.succeeded(Duration.ofSeconds(100), false);

        assertThat(slow.latency()).hasSeconds(100);
        assertThat(slow.succeeded(Duration.ZERO, false).latency()).hasSeconds(80);
        assertThat(slow.succeeded(Duration.ZERO, true).latency()).hasSeconds(98);
    }
}
