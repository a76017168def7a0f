package dev.firn.external.internal.infer;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Name;
import dev.firn.api.Position;
import dev.firn.api.Row;
import dev.firn.api.SqlType;
import dev.firn.external.internal.format.FileFormat;
import dev.firn.external.internal.format.FileFormatDefinition;
import dev.firn.external.internal.read.record.FileColumn;
import dev.firn.external.internal.read.record.LocalCopy;
import dev.firn.external.internal.stage.FileFilter;
import dev.firn.external.internal.stage.StagedPath;
import dev.firn.sql.spi.parse.Parser;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.resolve.TableArguments;
import dev.firn.sql.spi.syntax.Node;
import dev.firn.sql.spi.syntax.ObjectName;
import dev.firn.sql.spi.syntax.StageReference;
import dev.firn.sql.spi.text.Spelling;
import dev.firn.statement.spi.Listing;
import dev.firn.statement.spi.Registry;
import dev.firn.statement.spi.StatementContext;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** The table function INFER_SCHEMA. */
public final class InferSchema {
    private final TableArguments arguments;
    private final StatementContext context;

    private InferSchema(TableArguments arguments, StatementContext context) {
        this.arguments = arguments.declare(
                "LOCATION",
                "FILE_FORMAT",
                "FILES",
                "IGNORE_CASE",
                "MAX_FILE_COUNT",
                "MAX_RECORDS_PER_FILE",
                "KIND",
                "INFER_NESTED_TYPES");
        this.context = context;
    }

    public static void install(Registry registry) {
        registry.tableFunction("INFER_SCHEMA", (arguments, context) -> new InferSchema(arguments, context).rows());
        registry.function(ColumnDescriptions.FUNCTION.name(), context -> ColumnDescriptions.FUNCTION);
    }

    private Plan rows() {
        FileFormat format = format();
        StagedPath staged = location();
        boolean ignoresCase = flag("IGNORE_CASE");
        String kind = arguments.text("KIND").orElse("STANDARD").toUpperCase(Locale.ROOT);
        if (!kind.equals("STANDARD") && !kind.equals("ICEBERG")) {
            throw invalid("KIND", "must be 'STANDARD' or 'ICEBERG'");
        }
        TypeNames types =
                new TypeNames(kind.equals("ICEBERG"), flag("INFER_NESTED_TYPES"), format instanceof FileFormat.Json);
        long maxRecords = count("MAX_RECORDS_PER_FILE");
        List<Row> listed = named().map(names -> staged.named(names).stream()
                        .map(path -> staged.files().find(path).orElseThrow(() -> staged.missing(path)))
                        .filter(file -> staged.files().file(file).size() > 0)
                        .toList())
                .orElseGet(() -> staged.data(new FileFilter(Optional.empty())));
        List<LocalCopy> files = staged.files()
                .scan(format, "Run the statement again.")
                .fetch(listed.stream().limit(count("MAX_FILE_COUNT")).toList(), context.workspace());
        UnaryOperator<String> key = name -> ignoresCase ? name.toUpperCase(Locale.ROOT) : name;
        List<InferredColumn> columns = InferredColumn.merge(
                files,
                file -> FileSchema.of(
                        file, format, maxRecords, false, context.workspace().cancellation()),
                key);
        return new Listing<Integer>()
                .text("COLUMN_NAME", i -> key.apply(columns.get(i).column().name()))
                .text("TYPE", i -> types.of(columns.get(i).column()))
                .column(
                        "NULLABLE",
                        SqlType.BOOLEAN,
                        i -> columns.get(i).column().nullable())
                .text(
                        "EXPRESSION",
                        i -> path(columns.get(i).column(), ignoresCase)
                                .map(path ->
                                        path + "::" + types.of(columns.get(i).column())))
                .text("FILENAMES", i -> String.join(", ", columns.get(i).files()))
                .number("ORDER_ID", i -> i)
                .plan(IntStream.range(0, columns.size()).boxed().toList());
    }

    /**
     * Returns the expression that reads a column. There is none for a field whose position differs from file to file.
     */
    private static Optional<String> path(FileColumn column, boolean ignoresCase) {
        if (column.position() != 0) {
            return Optional.of("$" + column.position()).filter(unused -> column.position() > 0);
        }
        String name = column.name();
        return Optional.of(
                ignoresCase
                        ? "GET_IGNORE_CASE($1, " + Spelling.string(name.toUpperCase(Locale.ROOT)) + ")"
                        : "$1:" + (name.matches("[A-Za-z_]\\w*") ? name : TypeNames.quoted(name)));
    }

    private FileFormat format() {
        Node written = arguments.required("FILE_FORMAT");
        Name name = written instanceof Node.ColumnName bare
                ? bare.name()
                : Name.parse(arguments.text("FILE_FORMAT").orElse(""));
        FileFormat format = context.require(FileFormatDefinition.KIND, new ObjectName(name, written.position()))
                .definition()
                .format();
        if (format instanceof FileFormat.Xml) {
            throw invalid("FILE_FORMAT", "cannot be XML");
        }
        return format;
    }

    private StagedPath location() {
        Position position = arguments.required("LOCATION").position();
        StageReference reference = Parser.stage(arguments.text("LOCATION").orElse(""), position);
        if (reference.table().isPresent()) {
            throw invalid("LOCATION", "must be a named stage or the user's, not a table stage");
        }
        return StagedPath.of(reference, context);
    }

    private Optional<List<String>> named() {
        return arguments
                .syntax("FILES")
                .map(written -> (written instanceof Node.Tuple tuple ? tuple.items() : List.of(written))
                        .stream()
                                .map(name -> String.valueOf(context.binder()
                                        .constant(name, SqlType.VARCHAR)
                                        .value()))
                                .toList());
    }

    private boolean flag(String name) {
        return arguments.value(name, SqlType.BOOLEAN, Boolean.class).orElse(false);
    }

    private long count(String name) {
        long count = arguments.value(name, SqlType.BIGINT, Long.class).orElse(Long.MAX_VALUE);
        if (count < 1) {
            throw invalid(name, "must be at least 1");
        }
        return count;
    }

    private FirnException invalid(String name, String complaint) {
        return ErrorCode.INVALID_ARGUMENT
                .error("Argument " + name + " of INFER_SCHEMA " + complaint)
                .at(arguments.required(name).position());
    }
}
