package dev.firn.dynamic.internal.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.Random;
import org.junit.jupiter.api.Test;

class RefreshPeriodTest {
    @Test
    void aLagOfAMinuteHasAPeriodOf48Seconds() {
        assertThat(new RefreshPeriod(Duration.ofMinutes(1), Duration.ZERO).period())
                .isEqualTo(Duration.ofSeconds(48));
    }

    @Test
    void aTableThatIsTooSlowForItsLagIsNotRefreshedWithoutPause() {
        assertThat(new RefreshPeriod(Duration.ofMinutes(1), Duration.ofHours(1)).period())
                .isEqualTo(Duration.ofSeconds(12));
    }

    @Test
    void aRefreshIsDueInTimeToKeepTheLagAndOnATickOfEveryShorterPeriod() {
        Random random = new Random(1);
        for (int i = 0; i < 1000; i++) {
            Duration lag = Duration.ofSeconds(1 + random.nextInt(100_000));
            Duration latency = lag.dividedBy(3 + random.nextInt(100));
            Instant rows = Instant.ofEpochMilli(random.nextLong(1L << 41));
            RefreshPeriod shorter = new RefreshPeriod(lag.dividedBy(1 + random.nextInt(50)), latency);

            Instant due = new RefreshPeriod(lag, latency).due(rows);

            assertThat(due).isAfter(rows).isBefore(rows.plus(lag).minus(latency));
            assertThat(shorter.tickAfter(due.minusMillis(1))).isEqualTo(due);
        }
    }
}
