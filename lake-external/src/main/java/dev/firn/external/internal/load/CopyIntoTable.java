package dev.firn.external.internal.load;

import dev.firn.api.ErrorCode;
import dev.firn.api.Row;
import dev.firn.catalog.spi.ancestry.LoadedFiles.Load;
import dev.firn.catalog.spi.object.Privilege;
import dev.firn.external.LoadedFile;
import dev.firn.external.OnError;
import dev.firn.external.internal.stage.StageFiles;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.spi.Registry;
import dev.firn.statement.spi.Result;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.StatementHandler;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.UnaryOperator;

/** One run of the statement COPY INTO a table: it chooses the files that have not been loaded, and reports on each. */
public final class CopyIntoTable {
    private final StatementContext context;
    private final TableCopy copy;
    private final CopyOptions options;
    private final StageFiles files;
    private final List<FileLoad> unread = new ArrayList<>();

    public CopyIntoTable(Statement.CopyIntoTable statement, StatementContext context) {
        this.context = context;
        this.copy = new TableCopy(statement, context);
        this.options = copy.options();
        this.files = copy.source().files();
        if (options.purge()) {
            copy.source().stage().ifPresent(stage -> context.rights().require(stage, Privilege.WRITE));
        }
    }

    public static void install(Registry registry) {
        registry.statement(
                Statement.CopyIntoTable.class,
                StatementHandler.Effect.WRITE,
                (statement, context) -> context.unlessDryRun(new CopyIntoTable(statement, context)::run),
                "COPY INTO TABLE");
        LoadReports.install(registry);
    }

    private Result run() {
        if (options.validation().isEmpty()) {
            return LoadReports.result(load(outcome -> outcome), options.failedOnly());
        }
        FileInsert ingestion = copy.ingestion(copy.fetch(choose()));
        long rows = options.validation().getAsLong();
        return rows > 0
                ? Result.of(context.workspace().query(ingestion.firstRows(rows)))
                : LoadReports.REJECTIONS.result(ingestion.errors());
    }

    /** Loads the files, and returns an outcome for each that was read or named. The function may add warnings to the outcome of a file that was read. */
    public List<FileLoad> load(UnaryOperator<FileLoad> warning) {
        List<Row> chosen = choose();
        List<FileLoad> read = copy.load(chosen, starts(chosen), OnError.ABORT, Optional.empty()).stream()
                .map(warning)
                .toList();
        List<FileLoad> outcomes =
                new ArrayList<>(options.purge() ? Purge.afterCommit(copy, chosen, read, context) : read);
        outcomes.addAll(unread);
        return outcomes;
    }

    private Map<Row, Load> starts(List<Row> chosen) {
        Map<Row, Load> starts = new HashMap<>();
        if (!options.force()) {
            chosen.forEach(file ->
                    copy.history().findStart(files.file(file), false).ifPresent(start -> starts.put(file, start)));
        }
        return starts;
    }

    private List<Row> choose() {
        List<Row> listed =
                options.files().map(this::named).orElseGet(() -> copy.source().data(copy.filter()));
        copy.history().expect(listed.stream().map(files::file).toList());
        List<Row> chosen = new ArrayList<>();
        long bytes = 0;
        for (Row file : listed) {
            if (bytes <= options.sizeLimit() && isDue(file)) {
                chosen.add(file);
                bytes += files.file(file).size();
            }
        }
        return chosen;
    }

    /** Tells whether to load a file. A skipped file is reported, unless it was loaded before and FILES does not name it. */
    private boolean isDue(Row file) {
        if (options.force()) {
            return true;
        }
        Optional<Load> load = copy.history().find(files.file(file), false);
        if (load.isPresent()) {
            if (options.validation().equals(OptionalLong.of(CopyOptions.ALL_ERRORS))
                    && load.get().errors() > 0) {
                return true;
            }
            options.files().ifPresent(named -> skip(file, "File was loaded before."));
        } else if (!options.loadUncertainFiles() && copy.history().isUncertain(files.file(file))) {
            skip(
                    file,
                    "File is older than the load history, and may have been loaded. Set LOAD_UNCERTAIN_FILES = TRUE to load it.");
        } else if (copy.isUnfinished(file)) {
            skip(file, OpenFiles.UNFINISHED + " Load it once it is closed.");
        } else {
            return true;
        }
        return false;
    }

    private void skip(Row file, String reason) {
        unread.add(FileLoad.skipped(files, file, reason));
    }

    private List<Row> named(List<String> names) {
        List<Row> found = new ArrayList<>();
        for (String path : copy.source().named(names)) {
            Optional<Row> file = files.find(path);
            if (file.isPresent() && files.file(file.get()).size() == 0) {
                unread.add(new FileLoad(
                        files.url(files.name(path)),
                        LoadedFile.Status.LOAD_SKIPPED,
                        0,
                        0,
                        1,
                        0,
                        List.of(),
                        List.of("The file is empty.")));
            } else if (file.isPresent()) {
                file.filter(each -> !found.contains(each)).ifPresent(found::add);
            } else if (options.onError().orElse(OnError.ABORT).equals(OnError.ABORT)) {
                throw copy.source().missing(path);
            } else {
                unread.add(FileLoad.unread(
                        files.url(files.name(path)),
                        LoadedFile.Status.LOAD_FAILED,
                        ErrorCode.OBJECT_NOT_FOUND,
                        "File was not found."));
            }
        }
        return found;
    }
}
