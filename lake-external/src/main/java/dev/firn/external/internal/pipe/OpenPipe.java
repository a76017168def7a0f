package dev.firn.external.internal.pipe;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Row;
import dev.firn.catalog.spi.ancestry.LoadedFiles.Load;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Privilege;
import dev.firn.external.LoadedFile;
import dev.firn.external.OnError;
import dev.firn.external.internal.load.FileLoad;
import dev.firn.external.internal.load.LoadHistory;
import dev.firn.external.internal.load.OpenFiles;
import dev.firn.external.internal.load.RejectionVisibility;
import dev.firn.external.internal.load.TableCopy;
import dev.firn.external.internal.notification.SubscriberKind;
import dev.firn.external.internal.read.Rejection;
import dev.firn.external.internal.read.record.ListingColumns;
import dev.firn.external.internal.stage.StagedPath;
import dev.firn.statement.spi.StatementContext;
import dev.firn.volume.spi.file.StoredFile;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A pipe with its COPY bound, as one transaction sees it. */
final class OpenPipe {
    /** The temporary paths of Spark and Hadoop. A file there is later renamed, and would then load a second time. */
    private static final Pattern UNFINISHED = Pattern.compile("(^|/)_temporary/|\\._COPYING_$");

    private static final String CHANGED =
            " has changed since it was loaded, and a pipe loads each name once. COPY INTO loads it in full.";

    private final CatalogObject<PipeDefinition> pipe;
    private final StatementContext context;
    private final TableCopy copy;
    private final StagedPath source;

    OpenPipe(CatalogObject<PipeDefinition> pipe, StatementContext caller) {
        this.pipe = pipe;
        this.context = caller.with(SubscriberKind.owning(pipe, caller));
        this.copy = bind(pipe, context);
        this.source = copy.source();
    }

    /** Fails if a pipe cannot run as things stand. */
    static void check(CatalogObject<PipeDefinition> pipe, StatementContext caller) {
        bind(pipe, caller.with(SubscriberKind.owning(pipe, caller)));
    }

    /** Returns what a reader may see of the pipe's bad records. */
    RejectionVisibility valuesFor(StatementContext reader) {
        return new RejectionVisibility(copy.table().owner(), reader.rights());
    }

    /** Tells whether a reader may see the values that the pipe's errors quote. */
    static boolean showsValues(CatalogObject<PipeDefinition> pipe, StatementContext reader) {
        StatementContext own = reader.withOwnReads();
        try {
            return new OpenPipe(pipe, own)
                    .valuesFor(reader)
                    .shows(Optional.of(own.reads().all()));
        } catch (FirnException cannotRun) {
            return reader.rights().has(pipe, Privilege.OWNERSHIP);
        }
    }

    /** Binds the stored COPY. Its errors lose their positions, which would mean nothing in the statement that reports them. */
    private static TableCopy bind(CatalogObject<PipeDefinition> pipe, StatementContext context) {
        try {
            TableCopy copy = new TableCopy(pipe.definition().statement(), context);
            if (!location(copy.source()).equals(pipe.definition().source())) {
                throw ErrorCode.INVALID_STATE
                        .error("its stage has moved since it was created")
                        .withRemedy("Create the pipe again.");
            }
            return copy;
        } catch (FirnException e) {
            throw e.code()
                    .error(pipe.title() + " cannot run: " + e.problem())
                    .on(pipe.name())
                    .withRemedy(e.remedy().orElse(""))
                    .causedBy(e);
        }
    }

    static String location(StagedPath source) {
        return source.files().location(source.path());
    }

    /** Returns the pipe's files whose paths go on with a prefix. */
    List<Row> list(String prefix) {
        return source.files().list(path(prefix)).stream().filter(this::takes).toList();
    }

    /** Refuses a prefix that {@link #list} would refuse, without listing anything. */
    void checkPrefix(String prefix) {
        source.files().location(path(prefix));
    }

    private String path(String prefix) {
        return source.path()
                + (source.path().isEmpty() || source.path().endsWith("/") ? prefix.replaceFirst("^/", "") : prefix);
    }

    /** Returns the pipe's files at these paths, as far as they are there. */
    List<Row> find(List<String> paths) {
        return paths.stream()
                .flatMap(path -> source.files().find(source.path() + path).stream())
                .filter(this::takes)
                .toList();
    }

    /** Tells whether a file is still as it was listed. */
    boolean isCurrent(Row file) {
        return source.files()
                .find(source.files().path(ListingColumns.name(file)))
                .map(now -> source.files().file(now).etag())
                .equals(Optional.of(source.files().file(file).etag()));
    }

    /** PATTERN sees only what follows the location. */
    private boolean takes(Row file) {
        String rest = source.files()
                .path(ListingColumns.name(file))
                .substring(source.path().length());
        return source.files().file(file).size() > 0
                && copy.filter().holdsData(rest)
                && !UNFINISHED.matcher(rest).find();
    }

    private StoredFile stored(Row file) {
        return source.files().file(file);
    }

    /** Keeps the files of which the pipe has not seen this version. */
    List<Row> unseen(List<Row> files) {
        return files.isEmpty() ? files : unseen(files, known(files, new PipeLoadHistory(pipe, context)));
    }

    private List<Row> unseen(List<Row> files, PipeLoadHistory.Known known) {
        return files.stream()
                .filter(file -> !known.hasSeen(ListingColumns.name(file), stored(file)))
                .toList();
    }

    /** Returns what the pipe's history has of some files, less the loads that a rollback of the table has taken back. */
    private PipeLoadHistory.Known known(List<Row> files, PipeLoadHistory pipeHistory) {
        Set<PipeLoadHistory.Entry> entries = new HashSet<>(pipeHistory.about(files));
        LoadHistory history = copy.history();
        if (!history.isWhole()) {
            history.expect(files.stream().map(this::stored).toList());
            entries.removeIf(entry -> entry.loaded()
                    && history.wasTakenBack(
                            source.files().location(source.files().path(entry.name())), entry.listedEtag()));
        }
        return PipeLoadHistory.Known.of(entries);
    }

    /** Loads whatever is selected and has never been loaded: also what failed before, or was there before the pipe. */
    List<FileLoad> refresh(PipeDefinition.Selection selection) {
        Instant after = selection.modifiedAfter().orElse(Instant.MIN);
        List<Row> files = list(selection.prefix()).stream()
                .filter(file -> stored(file).modified().isAfter(after))
                .toList();
        PipeLoadHistory pipeHistory = new PipeLoadHistory(pipe, context);
        PipeLoadHistory.Known known = known(files, pipeHistory);
        Map<Boolean, List<Row>> byUnfinished = files.stream()
                .filter(file -> !known.hasLoaded(ListingColumns.name(file), stored(file)))
                .collect(Collectors.partitioningBy(copy::isUnfinished));
        List<FileLoad> outcomes = load(byUnfinished.getOrDefault(false, List.of()), known, pipeHistory);
        byUnfinished
                .getOrDefault(true, List.of())
                .forEach(file -> outcomes.add(FileLoad.skipped(source.files(), file, OpenFiles.UNFINISHED)));
        return outcomes;
    }

    /** Loads those of some files that are new, and returns a sentence about each that is not wholly in the table. */
    List<String> ingest(List<Row> files) {
        PipeLoadHistory pipeHistory = new PipeLoadHistory(pipe, context);
        PipeLoadHistory.Known known = known(files, pipeHistory);
        List<Row> finished = unseen(files, known).stream()
                .filter(Predicate.not(copy::isUnfinished))
                .toList();
        List<String> remarks = new ArrayList<>();
        for (FileLoad outcome : load(finished, known, pipeHistory)) {
            outcome.firstError().ifPresent(error -> remarks.add(remark(outcome, error)));
            outcome.warnings().forEach(warning -> remarks.add("File " + outcome.file() + ": " + warning));
        }
        return remarks;
    }

    private static String remark(FileLoad outcome, Rejection error) {
        return "File " + error.file()
                + switch (outcome.status()) {
                    case LOAD_SKIPPED -> CHANGED;
                    case LOAD_FAILED -> " was not loaded. " + error.message();
                    case LOADED, PARTIALLY_LOADED -> " was loaded in part. " + error.message();
                };
    }

    /** Loads whatever part of these files the table lacks, and records them in the pipe's history. */
    private List<FileLoad> load(List<Row> files, PipeLoadHistory.Known known, PipeLoadHistory pipeHistory) {
        LoadHistory history = copy.history();
        history.expect(files.stream().map(this::stored).toList());
        Set<PipeLoadHistory.Entry> entries = new LinkedHashSet<>();
        Map<Row, Load> starts = new HashMap<>();
        List<Row> due = new ArrayList<>();
        List<FileLoad> rewritten = new ArrayList<>();
        for (Row file : files) {
            String name = ListingColumns.name(file);
            boolean loadedBefore = known.loaded().contains(name);
            if (history.find(stored(file), loadedBefore).isPresent()) {
                entries.add(PipeLoadHistory.Entry.of(name, stored(file), true));
                continue;
            }
            history.findStart(stored(file), loadedBefore).ifPresent(start -> starts.put(file, start));
            if (!loadedBefore || starts.containsKey(file)) {
                due.add(file);
            } else {
                rewritten.add(leaveOut(file, FileLoad.skipped(source.files(), file, "File" + CHANGED), known));
                entries.add(PipeLoadHistory.Entry.ofRewrite(name, stored(file)));
            }
        }
        List<FileLoad> outcomes = new ArrayList<>(copy.load(due, starts, OnError.SKIP_FILE, Optional.of(pipe.name())));
        for (int i = 0; i < due.size(); i++) {
            boolean loaded = outcomes.get(i).status() != LoadedFile.Status.LOAD_FAILED;
            entries.add(PipeLoadHistory.Entry.of(ListingColumns.name(due.get(i)), stored(due.get(i)), loaded));
        }
        entries.removeAll(known.entries());
        pipeHistory.add(List.copyOf(entries));
        outcomes.addAll(rewritten);
        return outcomes;
    }

    /** Puts a version that is not loaded in the table's COPY_HISTORY, once. */
    private FileLoad leaveOut(Row file, FileLoad outcome, PipeLoadHistory.Known known) {
        if (!known.hasSeen(ListingColumns.name(file), stored(file))) {
            copy.history().report(stored(file), ListingColumns.name(file), outcome, Optional.of(pipe.name()));
        }
        return outcome;
    }

    /** Records that these versions of files load only on an explicit REFRESH. */
    void passOver(List<Row> files) {
        new PipeLoadHistory(pipe, context)
                .add(files.stream()
                        .map(file -> PipeLoadHistory.Entry.of(ListingColumns.name(file), stored(file), false))
                        .toList());
    }

    /** Records that a version of a file has failed as a whole. Only an explicit REFRESH tries it again. */
    void setAside(Row file, FirnException cause) {
        String name = ListingColumns.name(file);
        FileLoad failed =
                FileLoad.unread(source.files().url(name), LoadedFile.Status.LOAD_FAILED, cause.code(), cause.problem());
        copy.history().report(stored(file), name, failed, Optional.of(pipe.name()));
        passOver(List.of(file));
    }
}
