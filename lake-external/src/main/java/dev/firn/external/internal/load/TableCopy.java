package dev.firn.external.internal.load;

import dev.firn.api.Name;
import dev.firn.api.Row;
import dev.firn.catalog.spi.ancestry.Ancestries;
import dev.firn.catalog.spi.ancestry.Ancestry;
import dev.firn.catalog.spi.ancestry.LoadedFiles.Load;
import dev.firn.catalog.spi.object.Privilege;
import dev.firn.catalog.spi.schema.TableColumn;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.dml.spi.table.TargetTable;
import dev.firn.external.LoadOptions;
import dev.firn.external.LoadedFile;
import dev.firn.external.OnError;
import dev.firn.external.internal.format.FileFormat;
import dev.firn.external.internal.format.FormatOptions;
import dev.firn.external.internal.read.record.ListingColumns;
import dev.firn.external.internal.read.record.LocalCopy;
import dev.firn.external.internal.stage.FileFilter;
import dev.firn.external.internal.stage.StagedPath;
import dev.firn.sql.spi.syntax.ObjectName;
import dev.firn.sql.spi.syntax.Options;
import dev.firn.sql.spi.syntax.Place;
import dev.firn.sql.spi.syntax.StageReference;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.spi.StatementContext;
import dev.firn.volume.spi.file.StoredFile;
import dev.firn.volume.spi.location.StorageProvider;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A bound COPY INTO a table, which loads the files that it is given in its context's transaction. {@link CopyIntoTable}
 * chooses the files for the statement, and a pipe chooses its own.
 */
public final class TableCopy {
    private final Statement.CopyIntoTable statement;
    private final StatementContext context;
    private final Optional<CopyTransformation> transform;
    private final StagedPath source;
    private final FileFormat format;
    private final CopyOptions options;
    private final LoadHistory history;
    private final OpenFiles openFiles = new OpenFiles();
    /** Of each file that has been read, the write that staged its rows. */
    private final Map<Row, Ancestry.Mark> marks = new HashMap<>();

    private TargetTable target;
    private ColumnMapping mapping;

    /** Checks the statement against the table, the stage and the format as they are now. It touches no file. */
    public TableCopy(Statement.CopyIntoTable statement, StatementContext context) {
        Options written = new Options(statement.options(), statement.position());
        this.statement = statement;
        this.context = context;
        this.target = TargetTable.named(statement.table(), context);
        context.rights().require(target.table().owner(), Privilege.INSERT);
        this.transform = statement
                .transform()
                .map(query -> new CopyTransformation(
                        query,
                        statement.options().stream()
                                .filter(option -> option.name().equals("FILE_FORMAT"))
                                .findFirst(),
                        context));
        this.source = transform
                .map(query -> query.stage().staged())
                .orElseGet(() -> StagedPath.of(statement.from().orElseGet(this::ownStage), written, context));
        FileFormat given = source.format(written, context);
        this.format = transform.map(query -> query.stage().format()).orElse(given);
        this.options = CopyOptions.read(written);
        written.finish();
        check(written);
        this.history = new LoadHistory(target.table().owner(), context);
        this.mapping = mapping();
    }

    private Place ownStage() {
        List<String> parts = new ArrayList<>(target.table().name().parts());
        parts.add("%" + parts.remove(parts.size() - 1));
        return new StageReference(
                new ObjectName(new Name(parts), statement.table().position()), "");
    }

    private void check(Options written) {
        if (options.match() == LoadOptions.Match.NONE) {
            FormatOptions.requireNoHeader(format, written::invalid);
        } else if (transform.isPresent() || format instanceof FileFormat.Xml) {
            throw written.invalid(
                    CopyOptions.MATCH, transform.isPresent() ? "cannot stand beside a query" : "is not for XML");
        } else if (format instanceof FileFormat.Csv csv && !csv.parseHeader() && !csv.detects("PARSE_HEADER")) {
            throw written.invalid(CopyOptions.MATCH, "needs PARSE_HEADER = TRUE for CSV");
        }
        checkBeside(written);
    }

    private void checkBeside(Options written) {
        boolean detects = format.detection().isPresent();
        if (options.validation().isPresent() && (transform.isPresent() || options.match() != LoadOptions.Match.NONE)) {
            throw written.invalid(
                            "VALIDATION_MODE",
                            "cannot stand beside " + (transform.isPresent() ? "a query" : CopyOptions.MATCH))
                    .withRemedy("Load with ON_ERROR = CONTINUE in a transaction, query VALIDATE, and roll back.");
        } else if (!options.metadata().isEmpty() && options.match() == LoadOptions.Match.NONE) {
            throw written.invalid("INCLUDE_METADATA", "needs " + CopyOptions.MATCH);
        } else if (!options.metadata().isEmpty()
                && !detects
                && format instanceof FileFormat.Csv csv
                && csv.errorOnColumnCountMismatch()) {
            throw written.invalid("INCLUDE_METADATA", "needs ERROR_ON_COLUMN_COUNT_MISMATCH = FALSE for CSV");
        }
    }

    private ColumnMapping mapping() {
        Map<Integer, String> metadata = new LinkedHashMap<>();
        options.metadata()
                .forEach((column, name) ->
                        metadata.put(target.ordinals(List.of(column)).get(0), name));
        List<Integer> ordinals = Stream.concat(
                        target.ordinals(statement.columns()).stream(), metadata.keySet().stream())
                .distinct()
                .toList();
        List<TableColumn> columns =
                ordinals.stream().map(target.table().columns()::get).toList();
        ColumnConversions conversions =
                new ColumnConversions(format, options.truncates(), context.binder(), statement.position());
        boolean wholeDocuments = columns.size() == 1 && columns.get(0).type().isJson();
        boolean implied =
                format instanceof FileFormat.Json && format.detection().isPresent() && !wholeDocuments;
        return statement.position().locate(() -> {
            if (transform.isPresent()) {
                return transform.get().mapping(ordinals, columns, conversions);
            } else if (options.match() == LoadOptions.Match.NONE && !implied) {
                return ColumnFormulas.byPosition(ordinals, columns, format, conversions);
            }
            return ColumnFormulas.byName(
                    ordinals,
                    columns,
                    format,
                    options.match() == LoadOptions.Match.NONE ? LoadOptions.Match.CASE_INSENSITIVE : options.match(),
                    metadata,
                    conversions,
                    context.now());
        });
    }

    public IcebergTable table() {
        return target.table();
    }

    /** Returns the stage, and the path in it, that the statement names. */
    public StagedPath source() {
        return source;
    }

    CopyOptions options() {
        return options;
    }

    /** Returns the statement's PATTERN, or else that of its query. */
    public FileFilter filter() {
        return options.filter().pattern().isPresent()
                ? options.filter()
                : transform.map(query -> query.stage().filter()).orElse(options.filter());
    }

    public LoadHistory history() {
        return history;
    }

    /** Tells whether a local file is being written, and may end within a record. */
    public boolean isUnfinished(Row file) {
        return isOpen(file) && openFiles.isUnfinished(source.files().file(file));
    }

    /** Tells whether a program has a local file open for writing. Parquet cannot be read before it is complete. */
    boolean isOpen(Row file) {
        return !source.files().isInternal()
                && !(format instanceof FileFormat.Parquet)
                && openFiles.isOpen(source.files().file(file));
    }

    /**
     * Stages the rows of these files and their history, whether or not they have been loaded before.
     *
     * @param files of the {@link #source}, as it lists them; if one has changed since, the error is INVALID_STATE
     * @param starts the earlier load of each file that has only grown since. A pipe loads the rest of such a file. A
     *     statement loads it in full, unless the earlier load read it while it was being written
     * @param otherwise applies if the statement has no ON_ERROR
     * @param pipe whose load this is, for the history to show
     * @return an outcome for each file, in order
     */
    public List<FileLoad> load(List<Row> files, Map<Row, Load> starts, OnError otherwise, Optional<Name> pipe) {
        history.convert();
        if (files.isEmpty()) {
            return List.of();
        }
        List<LocalCopy> copies = fetch(files);
        boolean byName = mapping.layout().match() != LoadOptions.Match.NONE
                && statement.columns().isEmpty();
        if (byName && SchemaEvolution.apply(target.table(), mapping.layout(), format, copies, context)) {
            target = TargetTable.named(statement.table(), context);
            mapping = mapping();
        }
        OnError onError = options.onError().orElse(otherwise);
        Map<Row, FileLoad> outcomes = new HashMap<>();
        List<LocalCopy> whole = new ArrayList<>();
        for (LocalCopy file : copies) {
            Optional.ofNullable(starts.get(file.row()))
                    .flatMap(start -> continuation(file, start, pipe.isPresent()))
                    .ifPresentOrElse(
                            rest -> outcomes.put(file.row(), loadRest(file, rest, onError)), () -> whole.add(file));
        }
        List<FileLoad> inserted = whole.isEmpty() ? List.of() : insert(whole, onError, 0);
        for (int i = 0; i < whole.size(); i++) {
            outcomes.put(whole.get(i).row(), inserted.get(i));
        }
        // A query may call a function that reads, with its owner's rights, what the loader may not.
        boolean hidden = outcomes.values().stream().anyMatch(load -> load.errorsSeen() > 0)
                && !context.rights().mayRead(Optional.of(context.reads().all()));
        List<FileLoad> inOrder = files.stream()
                .map(outcomes::get)
                .map(load -> hidden ? RejectionVisibility.withoutValues(load) : load)
                .toList();
        record(files, inOrder, pipe);
        // A local file is read in place, so one that was still being written shows only now.
        if (source.files().volume().location().provider() == StorageProvider.LOCAL) {
            fetch(files);
        }
        return inOrder;
    }

    private List<FileLoad> insert(List<LocalCopy> files, OnError onError, long loaded) {
        List<FileLoad> outcomes = ingestion(files).insert(onError, loaded, source.files()::url);
        target = TargetTable.named(statement.table(), context);
        Ancestry.Mark mark = Ancestries.of(context.transaction()).mark(target.table());
        files.forEach(file -> marks.put(file.row(), mark));
        return outcomes;
    }

    private Optional<GrownFile> continuation(LocalCopy file, Load start, boolean ofPipe) {
        GrownFile rest =
                GrownFile.of(start, source.files().file(file.row()), file, each -> ingestion(List.of(each)), history);
        boolean goesOn = ofPipe
                || start.local().orElseThrow().open()
                || (rest.loaded() < start.records()
                        && rest.isTornIn(target.table().owner(), context));
        return Optional.of(rest).filter(any -> goesOn);
    }

    private FileLoad loadRest(LocalCopy file, GrownFile rest, OnError onError) {
        FileLoad outcome = insert(List.of(file), onError, rest.loaded()).get(0);
        if (outcome.status() == LoadedFile.Status.LOAD_FAILED) {
            return outcome;
        }
        boolean mended = rest.deleteTorn(target.table().owner(), context);
        target = TargetTable.named(statement.table(), context);
        return mended
                ? outcome
                : outcome.withWarning("Record " + (rest.loaded() + 1) + " was cut off when the file was first loaded."
                        + " It has been loaded whole, but the row that it gave then could not be deleted.");
    }

    private void record(List<Row> files, List<FileLoad> outcomes, Optional<Name> pipe) {
        for (int i = 0; i < files.size(); i++) {
            StoredFile file = source.files().file(files.get(i));
            if (outcomes.get(i).status() != LoadedFile.Status.LOAD_FAILED) {
                history.add(
                        file, outcomes.get(i), isOpen(files.get(i)), Objects.requireNonNull(marks.get(files.get(i))));
            }
            history.report(file, ListingColumns.name(files.get(i)), outcomes.get(i), pipe);
        }
        history.reset();
    }

    List<LocalCopy> fetch(List<Row> files) {
        return source.files().scan(format, "Run the statement again.").fetch(files, context.workspace());
    }

    FileInsert ingestion(List<LocalCopy> files) {
        return new FileInsert(target, mapping, format, files, context.workspace());
    }
}
