package dev.firn.external.internal.notification;

import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Notes;
import dev.firn.sql.spi.json.Json;
import dev.firn.statement.spi.StatementContext;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/**
 * The bucket events that wait for an external table or a pipe, and the outcome of its last job. Deliveries are numbered,
 * so that a delivery that arrives during a run is not cleared by that run.
 *
 * @param received the number of the last delivery
 * @param paths the files to look at, each with the number of the last delivery that named it
 * @param listAfter the number of the last delivery that only a listing can answer, or 0
 * @param listedAt the start of the last run that listed every file and succeeded
 * @param fault why the last run failed, if it did
 * @param leftOut what was last said of a file that could not be taken in
 */
public record EventInbox(
        long received,
        Map<String, Long> paths,
        long listAfter,
        Optional<Instant> receivedAt,
        Optional<Instant> listedAt,
        Optional<Remark> fault,
        Optional<Remark> leftOut) {
    private static final Notes.Kind<EventInbox> NOTE = new Notes.Kind<>("inbox", EventInbox.class);
    private static final EventInbox EMPTY =
            new EventInbox(0, Map.of(), 0, Optional.empty(), Optional.empty(), Optional.empty(), Optional.empty());

    /** Past this, listing is about as quick as asking for each file, and the inbox stays small under any backlog. */
    private static final int MAX_PATHS = 200;

    /** Something that went wrong, and when. */
    public record Remark(Instant at, String text) {}

    public static EventInbox of(CatalogObject<?> object, StatementContext context) {
        return context.transaction().objects().notes().get(NOTE, object).orElse(EMPTY);
    }

    /** Makes the job due at once, with a full listing, because events may have been missed. */
    public static void askForListing(CatalogObject<?> object, StatementContext context) {
        change(object, context, inbox -> inbox.with(Optional.empty(), inbox.receivedAt));
    }

    static void change(CatalogObject<?> object, StatementContext context, UnaryOperator<EventInbox> change) {
        context.transaction().objects().notes().put(NOTE, object, change.apply(of(object, context)));
    }

    /** Adds a delivery, which names some files or asks for a listing. */
    EventInbox with(Optional<Set<String>> named, Optional<Instant> at) {
        long number = received + 1;
        Map<String, Long> all = new TreeMap<>(paths);
        named.ifPresent(present -> present.forEach(path -> all.put(path, number)));
        boolean list = named.isEmpty() || all.size() > MAX_PATHS;
        return new EventInbox(number, list ? Map.of() : all, list ? number : listAfter, at, listedAt, fault, leftOut);
    }

    /** Returns this inbox without the deliveries that a run has handled, given the inbox that the run started from. */
    EventInbox after(EventInbox answered, Optional<Instant> listed, Optional<Remark> newlyLeftOut) {
        Map<String, Long> later = new TreeMap<>(paths);
        later.values().removeIf(number -> number <= answered.received);
        return new EventInbox(
                received,
                later,
                listAfter > answered.received ? listAfter : 0,
                receivedAt,
                listed.or(this::listedAt),
                Optional.empty(),
                newlyLeftOut.or(this::leftOut));
    }

    EventInbox failed(Remark why) {
        return new EventInbox(received, paths, listAfter, receivedAt, listedAt, Optional.of(why), leftOut);
    }

    Instant nextListing(Duration interval) {
        return listedAt.filter(last -> listAfter == 0)
                .map(last -> last.plus(interval))
                .orElse(Instant.MIN);
    }

    /** Returns the members of a SYSTEM$PIPE_STATUS. */
    public SortedMap<String, Object> status(String executionState, Optional<String> channel) {
        SortedMap<String, Object> status = Json.newObject();
        status.put(
                "executionState",
                executionState.equals("RUNNING") && fault.isPresent() ? "STALLED_EXECUTION_ERROR" : executionState);
        status.put("pendingFileCount", BigDecimal.valueOf(paths.size()));
        channel.ifPresent(name -> status.put("notificationChannelName", name));
        receivedAt.ifPresent(at -> status.put("lastForwardedMessageTimestamp", at.toString()));
        listedAt.ifPresent(at -> status.put("lastListedTimestamp", at.toString()));
        fault.ifPresent(remark -> status.putAll(Map.of(
                "fault", remark.text(), "lastPipeFaultTimestamp", remark.at().toString())));
        leftOut.ifPresent(remark -> status.putAll(Map.of(
                "error", remark.text(), "lastPipeErrorTimestamp", remark.at().toString())));
        return status;
    }
}
