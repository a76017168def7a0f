package dev.firn.dynamic;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.api.Name;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.Test;

class TaskSpecTest {
    private final TaskSpec task = TaskSpec.named("t");

    @Test
    void typedOptionsReadBackAsTheyWereGiven() {
        TaskSpec spec = task.timeout(Duration.ofMillis(1500))
                .retries(2)
                .minimumTriggerInterval(Duration.ofMinutes(2))
                .after("a", "\"b\"");

        assertThat(spec.timeout()).contains(Duration.ofMillis(1500));
        assertThat(spec.retries()).contains(2);
        assertThat(spec.minimumTriggerInterval()).contains(Duration.ofMinutes(2));
        assertThat(spec.after()).containsExactly(Name.of("A"), Name.of("b"));
        assertThat(task.every(Duration.ofSeconds(90)).schedule()).contains("90 SECONDS");
        assertThat(task.cron("0 3 * * *", ZoneOffset.UTC).schedule()).contains("USING CRON 0 3 * * * UTC");
    }

    @Test
    void aTimeIsNeverRounded() {
        assertThatThrownBy(() -> task.every(Duration.ofMillis(1500))).hasMessageContaining("whole number of seconds");
    }

    @Test
    void itsTextShowsNoSecret() {
        assertThat(List.of(
                        task.body("CREATE STAGE s CREDENTIALS = (AWS_SECRET_KEY = 'hunter2')"),
                        task.config("{\"password\": \"hunter2\"}"),
                        task.config("{\"password\": \"hunter2\"")))
                .allSatisfy(spec -> assertThat(spec.toString()).contains("***").doesNotContain("hunter2"));
    }
}
