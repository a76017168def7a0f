package dev.firn.dynamic;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.api.FirnException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TargetLagTest {
    @ParameterizedTest
    @CsvSource({
        "PT1S, 1 second",
        "PT90S, 90 seconds",
        "PT1M, 1 minute",
        "PT90M, 90 minutes",
        "PT36H, 36 hours",
        "PT48H, 2 days"
    })
    void aLagIsShownInTheLargestUnitThatDividesIt(Duration lag, String shown) {
        assertThat(TargetLag.of(lag)).hasToString(shown);
        assertThat(TargetLag.of(lag).duration()).contains(lag);
    }

    @ParameterizedTest
    @ValueSource(strings = {"PT-1M", "PT60.5S", "PT1000000001S"})
    void aLagThatSqlCannotStateIsRefused(Duration lag) {
        assertThatThrownBy(() -> TargetLag.of(lag))
                .isInstanceOf(FirnException.class)
                .hasMessageContaining("whole number");
    }

    @Test
    void onlyTimesAreShorterThanEachOther() {
        TargetLag minute = TargetLag.of(Duration.ofMinutes(1));

        assertThat(minute.isShorterThan(TargetLag.of(Duration.ofSeconds(61)))).isTrue();
        assertThat(List.of(minute, TargetLag.DOWNSTREAM, TargetLag.MANUAL))
                .noneMatch(minute::isShorterThan)
                .noneMatch(other -> other.isShorterThan(minute));
    }
}
