package dev.firn.dynamic.internal.definition;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class RefreshTimingsTest {
    private static final double MS = 1e6;
    private static final RefreshTimings BUILT = RefreshTimings.NONE.afterFull(1000 * MS, Duration.ofSeconds(1));

    @Test
    void aClockThatStandsStillOrGoesBackCorrectsNothing() {
        assertThat(RefreshTimings.NONE.afterFull(MS, Duration.ZERO).afterIncremental(MS, Duration.ofSeconds(-1)))
                .isEqualTo(RefreshTimings.NONE);
    }

    @Test
    void aSlowBuildSlowsBothWaysAlike() {
        RefreshTimings slow = RefreshTimings.NONE.afterFull(1000 * MS, Duration.ofSeconds(4));

        assertThat(slow.atSpeed(1000 * MS)).isEqualTo(4000 * MS);
        assertThat(slow.ofIncremental(500 * MS)).isEqualTo(2000 * MS);
    }

    @Test
    void oneSlowRefreshCountsForNothingAndTwoAreBelieved() {
        RefreshTimings once = BUILT.afterIncremental(500 * MS, Duration.ofSeconds(3));

        assertThat(once.ofIncremental(500 * MS)).isEqualTo(500 * MS);
        assertThat(once.afterIncremental(500 * MS, Duration.ofSeconds(2)).ofIncremental(500 * MS))
                .isEqualTo(2000 * MS);
    }

    @Test
    void anOverrunShrinksWithTheChangeAndFadesWithEachWholeRun() {
        RefreshTimings timings = BUILT.afterIncremental(500 * MS, Duration.ofSeconds(2))
                .afterIncremental(500 * MS, Duration.ofSeconds(2));
        assertThat(timings.ofIncremental(25 * MS)).isEqualTo(100 * MS);

        for (int run = 0; run < 5; run++) {
            assertThat(timings.ofIncremental(500 * MS)).isGreaterThan(1000 * MS);
            timings = timings.faded();
        }
        assertThat(timings.ofIncremental(500 * MS)).isLessThan(1000 * MS);
    }
}
