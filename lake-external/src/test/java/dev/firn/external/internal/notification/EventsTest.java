package dev.firn.external.internal.notification;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.sql.spi.json.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EventsTest {
    private static final String S3 = """
            {"Records": [{"eventName": "ObjectCreated:Put", "s3": {"bucket": {"name": "b"}, "object": {"key": "in%2Fa+b%2B%C3%A9.json"}}}]}""";
    private static final List<FileEvent> EVENTS = List.of(new FileEvent("b", "in/a b+é.json"));
    private static final Duration HOUR = Duration.ofHours(1);
    private static final EventInbox LISTED = new EventInbox(
            0, Map.of(), 0, Optional.empty(), Optional.of(Instant.EPOCH), Optional.empty(), Optional.empty());

    @Test
    void everySenderGivesTheSameEvent() {
        assertThat(FileEvent.parse(S3)).contains(EVENTS);
        assertThat(FileEvent.parse("{\"Type\": \"Notification\", \"Message\": " + Json.text(S3) + "}"))
                .contains(EVENTS);
        assertThat(FileEvent.parse("""
                {"source": "aws.s3", "detail": {"bucket": {"name": "b"}, "object": {"key": "in/a b+é.json"}}}""").orElseThrow()).containsAll(EVENTS);
        assertThat(FileEvent.parse("{\"Service\": \"Amazon S3\", \"Event\": \"s3:TestEvent\"}"))
                .contains(List.of());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "hello",
                "{",
                "[]",
                "{}",
                "{\"Records\": [{}]}",
                "{\"Records\": 1}",
                "{\"Message\": \"hello\"}"
            })
    void anythingElseIsNotAnEvent(String text) {
        assertThat(FileEvent.parse(text)).isEmpty();
    }

    @Test
    void anEventConcernsOnlyTheUrlsAboveItsObject() {
        FileEvent event = new FileEvent("b", "in/a.json");
        assertThat(event.after("s3://b/")).contains("in/a.json");
        assertThat(event.after("s3compat://b/in/")).contains("a.json");
        assertThat(List.of("s3://bb/in/", "s3://b/in_old/", "file:///b/in/"))
                .allMatch(url -> event.after(url).isEmpty());
    }

    @Test
    void aDeliveryDuringARunOutlastsIt() {
        EventInbox read = told(told(LISTED, "a"), "b");
        assertThat(told(read, "a")
                        .after(read, Optional.empty(), Optional.empty())
                        .paths())
                .containsOnlyKeys("a");
        EventInbox overflowed = read.with(Optional.empty(), Optional.empty());
        assertThat(overflowed
                        .after(read, Optional.of(Instant.EPOCH), Optional.empty())
                        .nextListing(HOUR))
                .isEqualTo(Instant.MIN);
    }

    @Test
    void aBacklogBecomesOneListing() {
        EventInbox inbox = LISTED;
        for (int i = 0; i < 1000; i++) {
            inbox = told(inbox, "file" + i);
        }
        assertThat(inbox.paths()).hasSizeLessThanOrEqualTo(200);
        assertThat(inbox.nextListing(HOUR)).isEqualTo(Instant.MIN);
        assertThat(inbox.after(inbox, Optional.of(Instant.EPOCH), Optional.empty())
                        .nextListing(HOUR))
                .isEqualTo(Instant.EPOCH.plus(HOUR));
    }

    private static EventInbox told(EventInbox inbox, String path) {
        return inbox.with(Optional.of(Set.of(path)), Optional.empty());
    }
}
