package dev.firn.dynamic.internal.task;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class TaskConfigTest {
    @Test
    void anOverrideReplacesMembersAtAnyDepthAndKeepsTheRest() {
        assertThat(TaskConfig.merged("{\"a\": {\"x\": 1, \"y\": 2}, \"b\": [1]}", "{\"a\": {\"y\": 3}, \"b\": [2]}"))
                .isEqualTo("{\"a\":{\"x\":1,\"y\":3},\"b\":[2]}");
    }

    @Test
    void aPathLeadsToAStringWithoutItsQuotesOrToNothing() {
        String config = "{\"a\": {\"s\": \"text\", \"n\": 1}}";

        assertThat(TaskConfig.at(config, "a.s")).contains("text");
        assertThat(TaskConfig.at(config, "a.n")).contains("1");
        assertThat(TaskConfig.at(config, "a.n.deeper")).isEmpty();
    }

    @Test
    void onlyAnObjectIsAConfiguration() {
        assertThatThrownBy(() -> TaskConfig.check("[1]")).hasMessageContaining("JSON object");
    }
}
