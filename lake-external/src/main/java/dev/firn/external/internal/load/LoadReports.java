package dev.firn.external.internal.load;

import dev.firn.api.ErrorCode;
import dev.firn.api.Name;
import dev.firn.api.Rows;
import dev.firn.catalog.spi.history.History;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.object.Privilege;
import dev.firn.external.internal.load.LoadHistory.Event;
import dev.firn.external.internal.read.Rejection;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.resolve.TableArguments;
import dev.firn.sql.spi.syntax.Node;
import dev.firn.sql.spi.syntax.ObjectName;
import dev.firn.statement.spi.Listing;
import dev.firn.statement.spi.Registry;
import dev.firn.statement.spi.Result;
import dev.firn.statement.spi.StatementContext;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;

/** The rows by which loads are reported: the result of COPY, VALIDATE, COPY_HISTORY and LOAD_HISTORY. */
public final class LoadReports {
    /** The columns of VALIDATION_MODE and VALIDATE. */
    public static final Listing<Rejection> REJECTIONS = new Listing<Rejection>()
            .text("ERROR", Rejection::message)
            .text("FILE", Rejection::file)
            .number("LINE", Rejection::line)
            .number("CHARACTER", LoadReports::character)
            .number("BYTE_OFFSET", rejection -> null)
            .text(
                    "CATEGORY",
                    rejection -> rejection.code() == ErrorCode.NULL_NOT_ALLOWED
                            ? "check_constraint"
                            : rejection.column().isEmpty() ? "parsing" : "conversion")
            .text("CODE", Rejection::code)
            .text("SQL_STATE", rejection -> rejection.code().sqlState())
            .text("COLUMN_NAME", LoadReports::column)
            .number("ROW_NUMBER", Rejection::rowNumber)
            .number("ROW_START_LINE", Rejection::startLine)
            .text("REJECTED_RECORD", Rejection::record);

    private static final Listing<FileLoad> OUTCOMES = new Listing<FileLoad>()
            .text("file", FileLoad::file)
            .text("status", FileLoad::status)
            .number("rows_parsed", FileLoad::rowsParsed)
            .number("rows_loaded", FileLoad::rowsLoaded)
            .number("error_limit", FileLoad::errorLimit)
            .number("errors_seen", FileLoad::errorsSeen)
            .text("first_error", load -> load.firstError().map(Rejection::message))
            .number(
                    "first_error_line",
                    load -> load.firstError().map(Rejection::line).filter(line -> line > 0))
            .number("first_error_character", load -> load.firstError().flatMap(LoadReports::character))
            .text("first_error_column_name", load -> load.firstError().flatMap(LoadReports::column));

    private static final Listing<Event> HISTORY = new Listing<Event>()
            .text("FILE_NAME", Event::name)
            .text(
                    "STAGE_LOCATION",
                    event -> event.file()
                            .location()
                            .substring(
                                    0,
                                    event.file().location().length()
                                            - event.name().length()))
            .instant("LAST_LOAD_TIME", Event::at)
            .number("ROW_COUNT", event -> event.outcome().rowsLoaded())
            .number("ROW_PARSED", event -> event.outcome().rowsParsed())
            .number("FILE_SIZE", event -> event.file().size())
            .text("FIRST_ERROR_MESSAGE", event -> event.outcome().firstError().map(Rejection::message))
            .number(
                    "FIRST_ERROR_LINE_NUMBER",
                    event -> event.outcome().firstError().map(Rejection::line))
            .number(
                    "FIRST_ERROR_CHARACTER_POS",
                    event -> event.outcome().firstError().flatMap(LoadReports::character))
            .text(
                    "FIRST_ERROR_COLUMN_NAME",
                    event -> event.outcome().firstError().flatMap(LoadReports::column))
            .number("ERROR_COUNT", event -> event.outcome().errorsSeen())
            .number("ERROR_LIMIT", event -> event.outcome().errorLimit());

    private LoadReports() {}

    static void install(Registry registry) {
        registry.tableFunction("VALIDATE", LoadReports::validate);
        registry.tableFunction("COPY_HISTORY", LoadReports::copyHistory);
        registry.systemView(
                "LOAD_HISTORY",
                (database, context) -> HISTORY.text(
                                "STATUS", event -> event.outcome().status())
                        .text("SCHEMA_NAME", event -> event.table().parts().get(1))
                        .text("TABLE_NAME", event -> event.table().last())
                        .plan(context.objects().list(Kinds.TABLE, database).stream()
                                .flatMap(table -> loads(table, context))
                                .filter(event -> event.pipe().isEmpty())
                                .toList()));
    }

    /** Returns the result of a COPY. It has a column for warnings only if there is one. */
    static Result result(List<FileLoad> outcomes, boolean failedOnly) {
        if (outcomes.isEmpty()) {
            return Result.status("Copy executed with 0 files processed.");
        }
        Rows rows = listing(outcomes)
                .result(outcomes.stream()
                        .filter(load -> !failedOnly || load.errorsSeen() > 0)
                        .toList())
                .rows();
        return new Result(
                rows,
                OptionalLong.of(
                        outcomes.stream().mapToLong(FileLoad::rowsLoaded).sum()));
    }

    /** Returns a row for each file, and no row for none. */
    public static Result outcomes(List<FileLoad> outcomes) {
        return listing(outcomes).result(outcomes);
    }

    private static Listing<FileLoad> listing(List<FileLoad> outcomes) {
        return outcomes.stream().allMatch(load -> load.warnings().isEmpty())
                ? OUTCOMES
                : OUTCOMES.text(
                        "warnings", load -> load.warnings().isEmpty() ? null : String.join(" ", load.warnings()));
    }

    private static Optional<Long> character(Rejection rejection) {
        return Optional.of(rejection.character()).filter(character -> character > 0);
    }

    private static Optional<String> column(Rejection rejection) {
        return Optional.of(rejection.column()).filter(name -> !name.isEmpty());
    }

    private static Plan validate(TableArguments arguments, StatementContext context) {
        CatalogObject<?> table = table(arguments.declare("TABLE_NAME", "JOB_ID"), context);
        context.rights().require(table, Privilege.INSERT);
        History history = context.transaction().history();
        Optional<String> job = arguments.text("JOB_ID").map(id -> {
            Set<String> wanted = id.equalsIgnoreCase("_last")
                    ? Set.copyOf(context.session().environment(context.now()).queryIds())
                    : Set.of(id);
            return history.read(LoadHistory.LOADS, table.id()).stream()
                    .map(Event::queryId)
                    .filter(wanted::contains)
                    .reduce((first, second) -> second)
                    .orElseThrow(() -> ErrorCode.INVALID_ARGUMENT
                            .error("No load of " + table.name() + " has the JOB_ID '" + id + "'")
                            .withRemedy("Leave JOB_ID out for the rejected records of all its loads."));
        });
        RejectionVisibility values = new RejectionVisibility(table, context.rights());
        return REJECTIONS.plan(history.read(LoadHistory.REJECTED, table.id()).stream()
                .filter(rejected -> job.map(rejected.queryId()::equals).orElse(true))
                .flatMap(rejected -> rejected.records().stream().map(bad -> values.shown(bad, rejected.sources())))
                .toList());
    }

    private static Plan copyHistory(TableArguments arguments, StatementContext context) {
        CatalogObject<?> table = table(arguments.declare("TABLE_NAME", "START_TIME", "END_TIME"), context);
        Instant start = arguments.instant("START_TIME").orElse(Instant.MIN);
        Instant end = arguments.instant("END_TIME").orElse(Instant.MAX);
        return HISTORY.text(
                        "STATUS",
                        event -> event.outcome().status().name().charAt(0)
                                + event.outcome()
                                        .status()
                                        .name()
                                        .substring(1)
                                        .toLowerCase(Locale.ROOT)
                                        .replace('_', ' '))
                .text("TABLE_CATALOG_NAME", event -> table.name().parts().get(0))
                .text("TABLE_SCHEMA_NAME", event -> table.name().parts().get(1))
                .text("TABLE_NAME", event -> table.name().last())
                .text("PIPE_NAME", event -> event.pipe().map(Name::last))
                .text("QUERY_ID", Event::queryId)
                .plan(loads(table, context)
                        .filter(event ->
                                !event.at().isBefore(start) && !event.at().isAfter(end))
                        .toList());
    }

    private static Stream<Event> loads(CatalogObject<?> table, StatementContext context) {
        RejectionVisibility values = new RejectionVisibility(table, context.rights());
        return context.transaction().history().read(LoadHistory.LOADS, table.id()).stream()
                .map(values::shown);
    }

    private static CatalogObject<?> table(TableArguments arguments, StatementContext context) {
        Node written = arguments.required("TABLE_NAME");
        Name name = written instanceof Node.ColumnName bare
                ? bare.name()
                : Name.parse(arguments.text("TABLE_NAME").orElse(""));
        return context.require(Kinds.TABLE, new ObjectName(name, written.position()));
    }
}
