package dev.firn.catalog.internal.metastore.bucket;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.volume.spi.DeletionGuard;
import dev.firn.volume.spi.DeletionProof;
import dev.firn.volume.spi.Volume;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The files of a metastore in a bucket. Those in {@code log/} are the truth, and are never changed or deleted: a number
 * that was free again could be taken by a writer that slept through everything after it. Those in {@code checkpoint/}
 * and {@code history/} repeat the log in a form that is quicker to read, and any of them may be missing or damaged.
 * Beside the checkpoints, a writer that closes leaves a {@link Mark} of its last commit, as the log has no other end.
 */
final class LogFiles {
    private static final String LOG = "log/";
    private static final String CHECKPOINT = "checkpoint/";
    private static final String HISTORY = "history/";
    private static final Pattern NUMBERED =
            Pattern.compile(".*/(\\d{20})(?:\\.json(?:\\.gz)?|-(\\p{XDigit}{8})\\.mark)", Pattern.DOTALL);
    private static final ObjectMapper JSON =
            new ObjectMapper().enable(DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES);
    private static final Logger LOGGER = LoggerFactory.getLogger(LogFiles.class);

    private final Volume volume;

    private record Events(List<Commit.Event> events) {}

    /**
     * A file whose name shows that the log has reached a number.
     *
     * @param commit the hash of that commit's id, if the name has it
     */
    record Mark(String location, long number, Optional<String> commit) {
        static String hash(String id) {
            return HexFormat.of().toHexDigits(id.hashCode());
        }
    }

    LogFiles(Volume volume) {
        this.volume = volume;
    }

    void requireConditionalWrites() {
        volume.requireConditionalWrites(volume.resolve(LOG));
    }

    /** Makes a commit the one with a number, unless another is, and tells whether it did. */
    boolean append(long number, Commit commit) {
        return volume.create(log(number), encode(commit, false));
    }

    /** Returns so many commits from a number on, or as many of them as there are without a gap. */
    List<Commit> commits(long first, int count) {
        List<String> files =
                LongStream.range(first, first + count).mapToObj(this::log).toList();
        List<Optional<byte[]>> contents = volume.read(files);
        return IntStream.range(0, count)
                .takeWhile(i -> contents.get(i).isPresent())
                .mapToObj(i -> commit(files.get(i), contents.get(i).orElseThrow()))
                .toList();
    }

    private static Commit commit(String file, byte[] content) {
        try {
            return decode(content, Commit.class);
        } catch (IOException e) {
            throw ErrorCode.STORAGE_FAILURE
                    .error("The metastore's file " + file + " is damaged, or is from a newer version of Firn")
                    .withRemedy("Restore it from a backup.")
                    .causedBy(e);
        }
    }

    /** Returns the checkpoints, and the marks that writers left beside them. */
    List<Mark> marks() {
        return list(CHECKPOINT);
    }

    /** Returns the files of the log that are near enough after a number for no checkpoint to tell of them. */
    List<Mark> logAfter(long number) {
        return LongStream.of(number + 1, number + State.INTERVAL)
                .map(each -> each / 100)
                .distinct()
                .mapToObj(hundreds -> list(String.format(Locale.ROOT, "%s%018d", LOG, hundreds)))
                .flatMap(List::stream)
                .toList();
    }

    void mark(State state) {
        volume.write(
                volume.resolve(String.format(
                        Locale.ROOT, "%s%020d-%s.mark", CHECKPOINT, state.version(), Mark.hash(state.lastId()))),
                new byte[0]);
    }

    /** Returns the newest of some checkpoints that is whole, if it is after a commit. */
    Optional<State.Checkpoint> checkpointAfter(long number, List<Mark> marks) {
        List<Mark> newestFirst = marks.stream()
                .filter(mark -> mark.commit().isEmpty() && mark.number() > number)
                .sorted(Comparator.comparing(Mark::number).reversed())
                .toList();
        for (Mark mark : newestFirst) {
            Optional<State.Checkpoint> checkpoint = volume.read(mark.location())
                    .flatMap(bytes -> unpack(mark.location(), bytes, State.Checkpoint.class))
                    .filter(found -> found.version() == mark.number());
            if (checkpoint.isPresent()) {
                return checkpoint;
            }
        }
        return Optional.empty();
    }

    /** Returns the events of each segment. */
    List<List<Commit.Event>> events(List<Segment> segments) {
        List<String> files =
                segments.stream().map(segment -> packed(HISTORY, segment.end())).toList();
        List<Optional<byte[]>> stored = volume.read(files);
        return IntStream.range(0, segments.size())
                .mapToObj(i -> stored.get(i)
                        .flatMap(bytes -> unpack(files.get(i), bytes, Events.class))
                        .map(Events::events)
                        .filter(segments.get(i)::describes)
                        .orElseGet(() -> eventsInLog(segments.get(i))))
                .toList();
    }

    private List<Commit.Event> eventsInLog(Segment segment) {
        long first = segment.end() - State.INTERVAL + 1;
        List<Commit> commits = commits(first, State.INTERVAL);
        if (commits.size() < State.INTERVAL) {
            throw damaged(first + commits.size(), "is missing");
        }
        for (int i = 1; i < commits.size(); i++) {
            if (!commits.get(i).parent().equals(commits.get(i - 1).id())) {
                throw damaged(first + i, "does not follow from the one before it");
            }
        }
        return commits.stream().flatMap(commit -> commit.events().stream()).toList();
    }

    /** Stores a state with the events since the checkpoint before it, and deletes what that makes needless. */
    void checkpoint(State.Checkpoint checkpoint, List<Commit.Event> events) {
        long number = checkpoint.version();
        if (!events.isEmpty()) {
            volume.write(packed(HISTORY, number), encode(new Events(events), true));
        }
        volume.write(packed(CHECKPOINT, number), encode(checkpoint, true));
        Set<Long> kept = checkpoint.segments().stream().map(Segment::end).collect(Collectors.toSet());
        delete(HISTORY, end -> end <= number && !kept.contains(end));
        // The one before stays for whoever has just listed it.
        delete(CHECKPOINT, older -> older < number - State.INTERVAL);
    }

    private void delete(String folder, Predicate<Long> needless) {
        DeletionGuard.delete(
                volume,
                list(folder).stream()
                        .filter(file -> needless.test(file.number()))
                        .map(Mark::location)
                        .toList(),
                DeletionProof.within(volume.resolve(folder)));
    }

    private List<Mark> list(String prefix) {
        return volume.list(volume.resolve(prefix)).stream()
                .map(file -> NUMBERED.matcher(file.location()))
                .filter(Matcher::matches)
                .map(name -> new Mark(name.group(), Long.parseLong(name.group(1)), Optional.ofNullable(name.group(2))))
                .toList();
    }

    private String log(long number) {
        return volume.resolve(String.format(Locale.ROOT, "%s%020d.json", LOG, number));
    }

    private String packed(String folder, long number) {
        return volume.resolve(String.format(Locale.ROOT, "%s%020d.json.gz", folder, number));
    }

    private static byte[] encode(Object value, boolean pack) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = pack ? new GZIPOutputStream(bytes) : bytes) {
            JSON.writeValue(out, value);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    private static <T> Optional<T> unpack(String file, byte[] content, Class<T> type) {
        try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(content))) {
            // The checksum is at the end, where a parser does not go.
            return Optional.of(decode(in.readAllBytes(), type));
        } catch (IOException e) {
            LOGGER.warn("The metastore's file {} is damaged, so the log is read instead", file);
            return Optional.empty();
        }
    }

    private static <T> T decode(byte[] content, Class<T> type) throws IOException {
        return Optional.ofNullable(JSON.readValue(content, type)).orElseThrow(() -> new IOException("It holds null"));
    }

    /** Returns the error for a log that does not lead to a mark. */
    FirnException lost(long number, Mark mark) {
        return ErrorCode.STORAGE_FAILURE
                .error("The metastore's file " + log(number) + " is missing or was replaced, as " + mark.location()
                        + " shows")
                .withRemedy("Restore it from a backup. To give up that commit and all after it, delete the metastore's"
                        + " files of that and higher numbers.");
    }

    /** Returns the error for a file of the log; the complaint completes "File X ...". */
    FirnException damaged(long number, String complaint) {
        return ErrorCode.STORAGE_FAILURE
                .error("The metastore's file " + log(number) + " " + complaint)
                .withRemedy(
                        "Nothing may change or delete the files of the log. If the lakehouse was replaced, open it again.");
    }
}
