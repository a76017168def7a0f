package dev.firn.external.internal.pipe;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Row;
import dev.firn.catalog.internal.object.CatalogObject;
import dev.firn.engine.internal.statement.StatementContext;
import dev.firn.external.LoadedFile;
import dev.firn.external.internal.load.FileLoad;
import dev.firn.external.internal.load.OnError;
import dev.firn.external.internal.load.TableCopy;
import dev.firn.external.internal.notification.Subscribers;
import dev.firn.external.internal.read.FileColumns;
import dev.firn.external.internal.stage.StagedPath;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A pipe with its COPY bound, as one transaction sees it. */
final class OpenPipe {
    /** Where Spark and Hadoop write what they later rename, and which would then load a second time. */
    private static final Pattern UNFINISHED = Pattern.compile("(^|/)_temporary/|\\._COPYING_$");

    private final CatalogObject<Pipe> pipe;
    private final StatementContext context;
    private final TableCopy copy;
    private final StagedPath source;

    OpenPipe(CatalogObject<Pipe> pipe, StatementContext caller) {
        this.pipe = pipe;
        this.context = caller.with(Subscribers.owning(pipe, caller));
        this.copy = bind(pipe, context);
        this.source = copy.source();
    }

    /** Fails if a pipe cannot run as things stand. */
    static void check(CatalogObject<Pipe> pipe, StatementContext caller) {
        bind(pipe, caller.with(Subscribers.owning(pipe, caller)));
    }

    /** A position in the stored text would mean nothing in the statement that reports the error. */
    private static TableCopy bind(CatalogObject<Pipe> pipe, StatementContext context) {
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
        String rest = source.path().isEmpty() || source.path().endsWith("/") ? prefix.replaceFirst("^/", "") : prefix;
        return source.files().list(source.path() + rest).stream()
                .filter(this::takes)
                .toList();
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
                .find(source.files().path(FileColumns.name(file)))
                .map(now -> source.files().file(now).etag())
                .equals(Optional.of(source.files().file(file).etag()));
    }

    /** PATTERN sees only what follows the location. */
    private boolean takes(Row file) {
        String rest = source.files()
                .path(FileColumns.name(file))
                .substring(source.path().length());
        return source.files().file(file).size() > 0
                && copy.filter().holdsData(rest)
                && !UNFINISHED.matcher(rest).find();
    }

    /** Keeps the files of which the pipe has not seen this version. */
    List<Row> unseen(List<Row> files) {
        return files.isEmpty()
                ? files
                : files.stream()
                        .filter(Predicate.not(new Ledger(pipe, context).about(files)::hasSeen))
                        .toList();
    }

    /** Loads whatever is selected and has never been loaded: also what failed before, or was there before the pipe. */
    List<FileLoad> refresh(Pipe.Selection selection) {
        Instant after = selection.modifiedAfter().orElse(Instant.MIN);
        List<Row> files = list(selection.prefix()).stream()
                .filter(file -> source.files().file(file).modified().isAfter(after))
                .toList();
        Ledger ledger = new Ledger(pipe, context);
        Ledger.Known known = ledger.about(files);
        List<Ledger.Entry> entries = new ArrayList<>();
        List<FileLoad> outcomes =
                load(files.stream().filter(Predicate.not(known::hasLoaded)).toList(), entries);
        entries.removeAll(known.entries());
        ledger.add(entries);
        return outcomes;
    }

    /** Loads those of some files that are new, and returns a sentence about each that is not wholly in the table. */
    List<String> ingest(List<Row> files) {
        Ledger ledger = new Ledger(pipe, context);
        Ledger.Known known = ledger.about(files);
        Map<Boolean, List<Row>> byLoaded = files.stream()
                .filter(Predicate.not(known::hasSeen))
                .collect(Collectors.partitioningBy(known::hasLoaded));
        List<Ledger.Entry> entries = new ArrayList<>();
        List<String> remarks = new ArrayList<>();
        for (FileLoad outcome : load(byLoaded.getOrDefault(false, List.of()), entries)) {
            String fate =
                    outcome.status() == LoadedFile.Status.LOAD_FAILED ? " was not loaded. " : " was loaded in part. ";
            outcome.firstError().ifPresent(error -> remarks.add("File " + error.file() + fate + error.message()));
        }
        for (Row file : byLoaded.getOrDefault(true, List.of())) {
            entries.add(Ledger.Entry.of(file, false));
            remarks.add("File " + FileColumns.name(file)
                    + " has changed since it was loaded, and a pipe loads each name once.");
        }
        ledger.add(entries);
        return remarks;
    }

    private List<FileLoad> load(List<Row> files, List<Ledger.Entry> entries) {
        List<Row> due = new ArrayList<>();
        for (Row file : files) {
            if (copy.history().contains(source.files().file(file))) {
                entries.add(Ledger.Entry.of(file, true));
            } else {
                due.add(file);
            }
        }
        List<FileLoad> outcomes = copy.load(due, OnError.SKIP_FILE, Optional.of(pipe.name()));
        for (int i = 0; i < due.size(); i++) {
            entries.add(Ledger.Entry.of(due.get(i), outcomes.get(i).status() != LoadedFile.Status.LOAD_FAILED));
        }
        return outcomes;
    }

    /** Notes that these versions of files are not to be loaded unasked. */
    void passOver(List<Row> files) {
        new Ledger(pipe, context)
                .add(files.stream().map(file -> Ledger.Entry.of(file, false)).toList());
    }
}
