package dev.firn.catalog.internal.metastore.bucket;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.catalog.spi.metastore.Change;
import dev.firn.catalog.spi.metastore.Condition;
import dev.firn.catalog.spi.metastore.Metastore;
import dev.firn.catalog.spi.metastore.Metastore.Entry;
import dev.firn.catalog.spi.metastore.Metastore.Outcome;
import dev.firn.catalog.spi.metastore.Metastore.View;
import dev.firn.volume.spi.Volume;
import java.lang.ref.SoftReference;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A metastore that is nothing but files: a numbered log, in which a commit is the conditional write of the next number.
 * The state is held in memory, so a view costs one request, which finds that the log has not grown, and a commit one.
 */
public final class BucketMetastore implements Metastore {
    private static final int MOST_AT_ONCE = 16;
    private static final Logger LOG = LoggerFactory.getLogger(BucketMetastore.class);

    private final LogFiles files;
    private final AtomicReference<State> known;
    private final Map<Long, SoftReference<List<Commit.Event>>> segmentEvents = new ConcurrentHashMap<>();
    /** For each commit whose write failed, and so may yet arrive, the state that it was to follow. */
    private final Map<String, State> inDoubt = new ConcurrentHashMap<>();
    /** Keeps this process's own threads from racing for a number. */
    private final Object turn = new Object();

    private volatile boolean closed;

    /** What the log must lead to, as it was listed at the start. The first look at the log settles it. */
    private volatile List<LogFiles.Mark> marks;

    /** The state after this process's last commit. */
    private volatile @Nullable State written;

    private BucketMetastore(LogFiles files) {
        this.files = files;
        this.marks = files.marks();
        this.known = new AtomicReference<>(
                files.checkpointAfter(0, marks).map(State::of).orElse(State.EMPTY));
    }

    /** Opens the metastore that a volume holds. An empty volume holds an empty one. */
    public static Metastore open(Volume volume) {
        return new BucketMetastore(new LogFiles(volume));
    }

    /** As {@link #open}, and fails at once if the log has a gap. */
    public static Metastore openWhole(Volume volume) {
        BucketMetastore metastore = new BucketMetastore(new LogFiles(volume));
        metastore.requireNoGap();
        return metastore;
    }

    @Override
    public void requireWhole() {
        List<LogFiles.Mark> listed = files.marks();
        requireReached(listed, requireNoGap());
    }

    /** Reading stops at the first number that is missing, so only a listing shows the commits beyond a lost one. */
    private State requireNoGap() {
        State state = catchUp();
        long read = state.version();
        List<LogFiles.Mark> later = files.logAfter(read).stream()
                .filter(file -> file.number() > read)
                .toList();
        if (!later.isEmpty()) {
            state = catchUp();
            requireReached(later, state);
        }
        return state;
    }

    /** The marks were listed before the state was read. */
    private void requireReached(List<LogFiles.Mark> listed, State state) {
        for (LogFiles.Mark mark : listed) {
            if (mark.number() > state.version()) {
                throw files.lost(state.version() + 1, mark);
            }
            Optional<String> found = state.id(mark.number()).map(LogFiles.Mark::hash);
            if (found.isPresent() && mark.commit().isPresent() && !found.equals(mark.commit())) {
                throw files.lost(mark.number(), mark);
            }
        }
    }

    @Override
    public View view() {
        return new StateView(catchUp());
    }

    @Override
    public Outcome commit(String id, List<Condition> conditions, List<Change> changes) {
        files.requireConditionalWrites();
        synchronized (turn) {
            // If the known state is behind, its next number is taken; so only a refusal needs a look at the log first.
            State state = known();
            state = holds(conditions, state) ? state : catchUp();
            while (!state.remembers(id)) {
                if (!holds(conditions, state)) {
                    return Outcome.REFUSED;
                }
                inDoubt.put(id, state);
                boolean won = append(state, Commit.after(state, id, changes));
                inDoubt.remove(id);
                if (won) {
                    break;
                }
                state = catchUpBeyond(state);
            }
            return Outcome.DONE;
        }
    }

    private boolean holds(List<Condition> conditions, State state) {
        View view = new StateView(state);
        return conditions.stream().allMatch(condition -> condition.holdsIn(view));
    }

    private boolean append(State state, Commit commit) {
        if (!files.append(state.version() + 1, commit)) {
            return false;
        }
        State next = state.plus(commit);
        advance(next);
        written = next;
        if (next.isCheckpoint()) {
            try {
                files.checkpoint(next.checkpoint(), state.eventsWith(commit));
            } catch (FirnException e) {
                LOG.warn("The metastore does without a checkpoint", e);
            }
        }
        return true;
    }

    @Override
    public boolean landed(String id) {
        State before = inDoubt.get(id);
        if (before == null) {
            return known().remembers(id) || catchUp().remembers(id);
        }
        // The write may still be on its way. Once its number is taken, if need be by an empty commit, it cannot land.
        append(before, Commit.after(before, UUID.randomUUID().toString(), List.of()));
        Commit winner =
                files.commits(before.version() + 1, 1).stream().findFirst().orElseThrow(() -> unreadable(before));
        inDoubt.remove(id);
        return winner.id().equals(id);
    }

    private State catchUpBeyond(State overtaken) {
        State state = catchUp();
        if (state.version() <= overtaken.version()) {
            throw unreadable(overtaken);
        }
        return state;
    }

    private FirnException unreadable(State before) {
        return files.damaged(before.version() + 1, "can be neither made nor read");
    }

    /** Reads the log to its end: more files at once the more it finds, and from a checkpoint if it is far behind. */
    private State catchUp() {
        State state = known();
        boolean skipped = false;
        for (int read = 0; ; ) {
            int wanted = Math.min(Math.max(read, 1), MOST_AT_ONCE);
            List<Commit> commits = files.commits(state.version() + 1, wanted);
            for (Commit commit : commits) {
                if (!commit.parent().equals(state.lastId())) {
                    throw files.damaged(state.version() + 1, "does not follow from the one before it");
                }
                state = state.plus(commit);
            }
            if (commits.size() < wanted) {
                requireReached(marks, state);
                marks = List.of();
                return advance(state);
            }
            read += wanted;
            if (read >= State.INTERVAL && !skipped) {
                skipped = true;
                state = files.checkpointAfter(state.version(), files.marks())
                        .map(State::of)
                        .orElse(state);
            }
        }
    }

    private State advance(State state) {
        return known.accumulateAndGet(state, (old, found) -> found.version() > old.version() ? found : old);
    }

    private State known() {
        if (closed) {
            throw ErrorCode.INVALID_STATE.error("The lakehouse is closed");
        }
        return Objects.requireNonNull(known.get());
    }

    private List<Commit.Event> events(List<Segment> segments) {
        NavigableMap<Long, List<Commit.Event>> found = new TreeMap<>();
        List<Segment> missing = new ArrayList<>();
        for (Segment segment : segments) {
            Optional.ofNullable(segmentEvents.get(segment.end()))
                    .map(SoftReference::get)
                    .ifPresentOrElse(events -> found.put(segment.end(), events), () -> missing.add(segment));
        }
        List<List<Commit.Event>> read = files.events(missing);
        for (int i = 0; i < missing.size(); i++) {
            found.put(missing.get(i).end(), read.get(i));
            segmentEvents.put(missing.get(i).end(), new SoftReference<>(read.get(i)));
        }
        segmentEvents
                .keySet()
                .retainAll(known().segments().stream().map(Segment::end).collect(Collectors.toSet()));
        return found.values().stream().flatMap(List::stream).toList();
    }

    @Override
    public void close() {
        closed = true;
        State last = written;
        written = null;
        // After a write that failed, the store may well be out of reach.
        if (last != null && inDoubt.isEmpty()) {
            try {
                files.mark(last);
            } catch (RuntimeException e) {
                LOG.debug("The metastore does without a mark", e);
            }
        }
    }

    private final class StateView implements View {
        private final State state;

        StateView(State state) {
            this.state = state;
        }

        @Override
        public long version() {
            return state.version();
        }

        @Override
        public Optional<Entry> get(String key) {
            return state.get(key);
        }

        @Override
        public List<Entry> scan(String prefix) {
            return List.copyOf(state.starting(prefix).values());
        }

        @Override
        public List<Entry> history(String topicPrefix, Instant now) {
            long time = now.toEpochMilli();
            List<Segment> segments = state.segments().stream()
                    .filter(segment -> segment.mayHold(topicPrefix, time))
                    .toList();
            return Stream.concat(events(segments).stream(), state.events().stream())
                    .filter(event -> event.topic().startsWith(topicPrefix) && event.keepUntil() >= time)
                    .map(event -> new Entry(event.topic(), event.version(), event.value()))
                    .toList();
        }

        @Override
        public void close() {}
    }
}
