package dev.firn.external.internal.stage;

import dev.firn.api.ErrorCode;
import dev.firn.api.Position;
import dev.firn.api.Row;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.external.internal.read.record.ListingColumns;
import dev.firn.sql.spi.parse.Parser;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.resolve.TableArguments;
import dev.firn.sql.spi.syntax.Options;
import dev.firn.sql.spi.syntax.StageReference;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.spi.Listing;
import dev.firn.statement.spi.Registry;
import dev.firn.statement.spi.Result;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.StatementHandler;
import dev.firn.volume.spi.DeletionGuard;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** LIST, REMOVE and DIRECTORY(@stage). */
final class FileCommands {
    private FileCommands() {}

    static void install(Registry registry) {
        registry.statement(Statement.OnStage.class, StatementHandler.Effect.READ, FileCommands::list, "LIST");
        registry.statement(Statement.OnStage.class, StatementHandler.Effect.WRITE, FileCommands::remove, "REMOVE");
        registry.tableFunction("DIRECTORY", FileCommands::directory);
    }

    /** Returns the files under a path whose names, or whose URLs, match the PATTERN; and refuses any other option. */
    static List<Row> matching(StagedPath staged, Options options, StatementContext context) {
        FileFilter filter = FileFilter.read(options);
        options.finish();
        return listed(staged.files(), staged.path(), context).stream()
                .filter(file -> filter.matches(ListingColumns.name(file))
                        || filter.matches(staged.files().url(ListingColumns.name(file))))
                .toList();
    }

    /** A dry run checks the path, and lists nothing. */
    private static List<Row> listed(StageFiles files, String prefix, StatementContext context) {
        files.location(prefix);
        return context.isDryRun() ? List.of() : files.list(prefix);
    }

    private static Result list(Statement.OnStage list, StatementContext context) {
        StagedPath staged = StagedPath.of(list.location(), context);
        StageFiles files = staged.files();
        return new Listing<Row>()
                .text("name", file -> files.url(ListingColumns.name(file)))
                .number("size", file -> files.file(file).size())
                .text("md5", file -> files.file(file).etag())
                .text(
                        "last_modified",
                        file -> DateTimeFormatter.RFC_1123_DATE_TIME.format(
                                files.file(file).modified().atOffset(ZoneOffset.UTC)))
                .result(matching(staged, new Options(list.options(), list.position()), context));
    }

    private static Result remove(Statement.OnStage remove, StatementContext context) {
        StagedPath staged = StagedPath.of(remove.location(), context);
        StageFiles files = staged.files();
        List<Row> doomed = matching(staged, new Options(remove.options(), remove.position()), context);
        if (context.isDryRun()) {
            return Result.done();
        }
        List<String> locations =
                doomed.stream().map(file -> files.file(file).location()).toList();
        Map<String, String> kept =
                DeletionGuard.delete(files.volume(), locations, files.disposable(locations, context));
        return new Listing<Row>()
                .text("name", file -> files.url(ListingColumns.name(file)))
                .text(
                        "result",
                        file -> Optional.ofNullable(kept.get(files.file(file).location()))
                                .map(files::kept)
                                .orElse("removed"))
                .result(doomed);
    }

    static void requireDirectory(CatalogObject<StageDefinition> stage) {
        if (!stage.definition().directory()) {
            throw stage.error(ErrorCode.INVALID_STATE, "has no directory table")
                    .withRemedy("Set DIRECTORY = (ENABLE = TRUE) on it, or use LIST.");
        }
    }

    private static Plan directory(TableArguments arguments, StatementContext context) {
        Position position = arguments.declare("STAGE").required("STAGE").position();
        StageReference reference = Parser.stage(arguments.text("STAGE").orElse(""), position);
        requireDirectory(StageDefinition.require(reference, context));
        StageFiles files = StagedPath.of(reference, context).files();
        return new Listing<Row>()
                .text("RELATIVE_PATH", file -> files.path(ListingColumns.name(file)))
                .number("SIZE", file -> files.file(file).size())
                .instant("LAST_MODIFIED", file -> files.file(file).modified())
                .text("MD5", file -> files.file(file).etag())
                .text("ETAG", file -> files.file(file).etag())
                .text("FILE_URL", file -> files.url(ListingColumns.name(file)))
                .plan(listed(files, reference.path(), context));
    }
}
