package dev.firn.dynamic.internal.task;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.api.FirnException;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TaskScheduleTextTest {
    private static final Instant RESUMED = Instant.parse("2026-03-27T12:00:07Z");

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "10 minutes                         | 2026-03-27T12:00:07Z | 2026-03-27T12:10:07Z",
                "10 M                               | 2026-03-27T12:10:07Z | 2026-03-27T12:20:07Z",
                "2 hours                            | 2026-03-27T17:00:00Z | 2026-03-27T18:00:07Z",
                "USING CRON 0 9 * * * Europe/Oslo   | 2026-03-27T12:00:07Z | 2026-03-28T08:00:00Z",
                "USING CRON 0 9 * * * Europe/Oslo   | 2026-03-28T08:00:00Z | 2026-03-29T07:00:00Z",
                "using cron 0 0 L FEB * UTC         | 2027-03-01T00:00:00Z | 2028-02-29T00:00:00Z",
                "USING CRON 0 0 * * 7 UTC           | 2026-03-27T12:00:07Z | 2026-03-29T00:00:00Z"
            })
    void theNextTickIsStrictlyAfterAnInstant(String schedule, Instant after, Instant next) {
        assertThat(TaskSchedule.parse(schedule).next(after, RESUMED)).contains(next);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "0 minutes",
                "193 hours",
                "1 day",
                "USING CRON 0 9 * * UTC",
                "USING CRON 60 9 * * * UTC",
                "USING CRON 0 9 * * * Mars/Olympus"
            })
    void aWrongScheduleIsRefused(String schedule) {
        assertThatThrownBy(() -> TaskSchedule.parse(schedule))
                .isInstanceOf(FirnException.class)
                .hasMessageContaining("Invalid schedule");
    }

    @Test
    void spellingsOfOneScheduleAreOne() {
        assertThat(TaskSchedule.canonical("1 hour"))
                .isEqualTo(TaskSchedule.canonical(" 3600 S"))
                .isNotEqualTo(TaskSchedule.canonical("1 minute"));
        assertThat(TaskSchedule.canonical("using cron 0  9 * * mon UTC"))
                .isEqualTo(TaskSchedule.canonical("USING CRON 0 9 * * MON UTC"));
    }
}
