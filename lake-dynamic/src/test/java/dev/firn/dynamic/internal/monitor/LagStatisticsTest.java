package dev.firn.dynamic.internal.monitor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.dynamic.RefreshTrigger;
import dev.firn.dynamic.TargetLag;
import dev.firn.dynamic.internal.refresh.RefreshEvent;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class LagStatisticsTest {
    @Test
    void theLagGrowsWithTheClockBetweenCommits() {
        // The lag rises from 10 to 110 seconds, falls to 10, and rises to 60.
        LagStatistics lags = LagStatistics.of(List.of(refresh(0, 10), refresh(100, 110)), Instant.ofEpochSecond(160));

        assertThat(lags.maximum()).isEqualTo(110);
        assertThat(lags.above()).isEqualTo(50);
        assertThat(lags.mean()).isEqualTo((100 * 60 + 50 * 35) / 150.0);
        assertThat(lags.withinRatio()).isEqualTo(1 - 50 / 150.0);
    }

    @Test
    void aRefreshThatHasJustCommittedIsWithinItsLag() {
        LagStatistics lags = LagStatistics.of(List.of(refresh(0, 10)), Instant.ofEpochSecond(10));

        assertThat(lags.mean()).isEqualTo(10);
        assertThat(lags.withinRatio()).isEqualTo(1);
    }

    private static RefreshEvent refresh(long dataSecond, long endSecond) {
        Instant data = Instant.ofEpochSecond(dataSecond);
        return new RefreshEvent(
                RefreshTrigger.SCHEDULED,
                "",
                TargetLag.of(Duration.ofMinutes(1)),
                data,
                data,
                Instant.ofEpochSecond(endSecond),
                Optional.empty(),
                Instant.EPOCH,
                Optional.empty(),
                Optional.empty(),
                Optional.empty());
    }
}
