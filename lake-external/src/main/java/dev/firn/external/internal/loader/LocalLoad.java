package dev.firn.external.internal.loader;

import dev.firn.api.ColumnSpec;
import dev.firn.api.ErrorCode;
import dev.firn.api.Name;
import dev.firn.api.Position;
import dev.firn.api.SqlType;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.catalog.spi.upkeep.ProtectedFiles;
import dev.firn.dml.TableSpec;
import dev.firn.dml.Tables;
import dev.firn.dml.spi.table.StorageProperties;
import dev.firn.dml.spi.table.TargetTable;
import dev.firn.external.FileFormatSpec;
import dev.firn.external.LoadOptions;
import dev.firn.external.LoadedFile;
import dev.firn.external.internal.format.FileFormat;
import dev.firn.external.internal.format.FormatOptions;
import dev.firn.external.internal.infer.FileSchema;
import dev.firn.external.internal.infer.InferredColumn;
import dev.firn.external.internal.load.CopyIntoTable;
import dev.firn.external.internal.load.CopyOptions;
import dev.firn.external.internal.load.FileLoad;
import dev.firn.external.internal.load.SchemaEvolution;
import dev.firn.external.internal.read.record.ListingColumns;
import dev.firn.external.internal.read.record.LocalCopy;
import dev.firn.external.internal.stage.FileFilter;
import dev.firn.sql.spi.syntax.ObjectName;
import dev.firn.sql.spi.syntax.Option;
import dev.firn.sql.spi.syntax.Options;
import dev.firn.sql.spi.syntax.Place;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.StatementHandler;
import dev.firn.statement.spi.StatementRunner;
import dev.firn.volume.spi.file.StoredFile;
import dev.firn.volume.spi.location.StorageLocation;
import dev.firn.volume.spi.location.Urls;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Loads local files of any format into a table in one commit, working out all that it is not told. */
public final class LocalLoad {
    private static final Set<String> OF_COPY = Set.of(
            "ON_ERROR",
            "FORCE",
            "LOAD_UNCERTAIN_FILES",
            "PURGE",
            "TRUNCATECOLUMNS",
            "ENFORCE_LENGTH",
            "INCLUDE_METADATA",
            CopyOptions.MATCH);
    private static final int MAX_NAMED = 1000;

    private final ObjectName table;
    private final List<Option> options;
    private final List<Path> paths;
    private final FileFilter filter;
    private final Map<Group, List<String>> groups = new LinkedHashMap<>();

    /** The files that one COPY loads. */
    private record Group(Path folder, FileFormatSpec.Type type, int part) {}

    /**
     * Touches no file.
     *
     * @param paths files, and folders for all the files in them
     * @param options of a file format and of COPY
     */
    public LocalLoad(Name table, List<Path> paths, List<Option> options) {
        this.table = new ObjectName(table, Position.NONE);
        this.filter = FileFilter.read(new Options(options, Position.NONE));
        this.options = options.stream()
                .filter(option -> !option.name().equals("PATTERN"))
                .toList();
        this.paths = paths;
    }

    /** Returns typed options as the constructor takes them. */
    public static List<Option> options(LoadOptions typed) {
        List<Option> options = new ArrayList<>(FormatOptions.options(typed.copyOptions()));
        typed.format().map(FormatOptions::options).ifPresent(options::addAll);
        return options;
    }

    private void findFiles(ProtectedFiles layout) {
        Optional<FileFormatSpec.Type> given =
                new Options(options, Position.NONE).choice("TYPE", FileFormatSpec.Type.class);
        List<Path> files = paths.stream()
                .map(path -> path.toAbsolutePath().normalize())
                .flatMap(path -> ordinaryFiles(path, layout).stream())
                .filter(file -> filter.holdsData(file.toString()))
                .distinct()
                .toList();
        for (int i = 0; i < files.size(); i++) {
            Path file = files.get(i);
            Group group = new Group(
                    Objects.requireNonNull(file.getParent()), given.orElseGet(() -> FileTypes.of(file)), i / MAX_NAMED);
            groups.computeIfAbsent(group, unused -> new ArrayList<>()).add(String.valueOf(file.getFileName()));
        }
    }

    /** The files of tables and lakehouses are passed over in a folder, and refused when they are named. */
    private static List<Path> ordinaryFiles(Path path, ProtectedFiles layout) {
        layout.reason(Urls.of(path)).filter(any -> Files.isRegularFile(path)).ifPresent(reason -> {
            throw ErrorCode.INVALID_ARGUMENT
                    .error("File " + path + " cannot be loaded, as " + reason)
                    .on(path)
                    .withRemedy("To read an Iceberg table, use CREATE ICEBERG TABLE with its metadata file.");
        });
        return files(path).stream()
                .filter(file -> layout.reason(Urls.of(file)).isEmpty())
                .toList();
    }

    private static List<Path> files(Path path) {
        if (Files.isRegularFile(path)) {
            return new FileFilter(Optional.empty()).holdsData(String.valueOf(path.getFileName()))
                    ? List.of(path)
                    : List.of();
        } else if (!Files.isDirectory(path)) {
            throw ErrorCode.OBJECT_NOT_FOUND
                    .error("File " + path + " does not exist, or is no regular file")
                    .on(path);
        }
        try (Stream<Path> below = Files.walk(path, FileVisitOption.FOLLOW_LINKS)) {
            return below.filter(Files::isRegularFile)
                    .sorted()
                    .flatMap(file -> files(file).stream())
                    .toList();
        } catch (IOException | UncheckedIOException e) {
            throw ErrorCode.STORAGE_FAILURE
                    .error("Cannot list " + path)
                    .withRemedy("Check that this process may read it.")
                    .causedBy(e);
        }
    }

    /** Loads the files. If it creates the table it commits as DDL does; otherwise it joins an open transaction. */
    public List<LoadedFile> run(StatementRunner runner) {
        boolean exists = runner.run(StatementHandler.Effect.READ, context -> {
            context.rights().process().requireLocalFiles();
            return exists(context);
        });
        findFiles(runner.run(
                StatementHandler.Effect.READ,
                context -> ProtectedFiles.local(context.engine().catalog().volumes())));
        return runner.run(exists ? StatementHandler.Effect.WRITE : StatementHandler.Effect.DEFINE, context -> {
            if (!exists && !exists(context)) {
                create(context);
            }
            List<LoadedFile> loaded = new ArrayList<>();
            groups.forEach((group, names) -> loaded.addAll(load(group, names, context)));
            return loaded;
        });
    }

    private boolean exists(StatementContext context) {
        return context.findAny(Kinds.TABLE, table).isPresent();
    }

    private void create(StatementContext context) {
        Map<LocalCopy, FileFormat> formats = new LinkedHashMap<>();
        groups.forEach((group, names) ->
                copies(group, names).forEach(file -> formats.put(file, format(group, "BINARY_AS_TEXT"))));
        List<ColumnSpec> columns = List.of(ColumnSpec.exactly("DOCUMENT").type(SqlType.VARIANT));
        boolean inferred = formats.isEmpty() || !formats.values().stream().allMatch(FileFormat.Xml.class::isInstance);
        if (inferred) {
            boolean lenient = options.stream().anyMatch(option -> option.name().equals("ON_ERROR"));
            FileFormat strictest = formats.values().stream()
                    .filter(format -> format.detection().isEmpty())
                    .findFirst()
                    .orElseGet(() -> format(new Group(Path.of(""), FileFormatSpec.Type.CSV, 0), ""));
            columns = InferredColumn.merge(
                            List.copyOf(formats.keySet()),
                            file -> FileSchema.of(
                                    file,
                                    Objects.requireNonNull(formats.get(file)),
                                    Long.MAX_VALUE,
                                    lenient,
                                    context.workspace().cancellation()),
                            formats.values().stream()
                                            .anyMatch(
                                                    format -> format.detection().isPresent())
                                    ? FileSchema::looseName
                                    : name -> name.toUpperCase(Locale.ROOT))
                    .stream()
                    .map(column -> ColumnSpec.exactly(SchemaEvolution.nameFor(column, strictest))
                            .type(column.roomyType()))
                    .toList();
        }
        if (columns.isEmpty()) {
            throw ErrorCode.MALFORMED_DATA
                    .error("The files are empty, so they give no columns for the new table " + table.name())
                    .withRemedy("Create the table first.");
        }
        context.engine()
                .registry()
                .api(Tables.class, StatementRunner.within(context))
                .create(TableSpec.named(table.name().toString()).columns(columns));
        if (inferred) {
            ColumnMatch.noteInferred(TargetTable.named(table, context).table(), context);
        }
    }

    private static List<LocalCopy> copies(Group group, List<String> names) {
        return names.stream()
                .filter(name -> group.folder().resolve(name).toFile().length() > 0)
                .map(name -> new LocalCopy(
                        group.folder().resolve(name),
                        ListingColumns.row(
                                new StoredFile(name, 0, group.folder().toString(), Instant.EPOCH), "")))
                .toList();
    }

    private FileFormat format(Group group, String offForParquet) {
        List<Option> written = formatOptions(group.type());
        if (group.type() == FileFormatSpec.Type.PARQUET) {
            addUnlessGiven(written, offForParquet, new Option.Text("FALSE"));
        }
        Options reader = new Options(written, Position.NONE);
        return FormatOptions.read(reader);
    }

    private List<Option> formatOptions(FileFormatSpec.Type type) {
        List<Option> written = new ArrayList<>(options.stream()
                .filter(option -> !OF_COPY.contains(option.name()))
                .toList());
        addUnlessGiven(written, "TYPE", new Option.Text(type.name()));
        addUnlessGiven(written, "AUTO_DETECT", new Option.Text("TRUE"));
        if (type != FileFormatSpec.Type.CSV && type != FileFormatSpec.Type.XML) {
            addUnlessGiven(written, "NULL_IF", new Option.Sequence(List.of()));
        }
        return written;
    }

    private List<LoadedFile> load(Group group, List<String> names, StatementContext context) {
        IcebergTable target = TargetTable.named(table, context).table();
        ColumnMatch match = new ColumnMatch(
                target,
                copies(group, names),
                format(group, "BINARY_AS_TEXT"),
                context.workspace().cancellation());
        boolean declared = !(match.format() instanceof FileFormat.Textual);
        boolean evolves = StorageProperties.evolvesSchema(target.metadata());
        boolean byName = new Options(options, Position.NONE)
                .choice(CopyOptions.MATCH, LoadOptions.Match.class)
                .map(given -> given != LoadOptions.Match.NONE)
                .orElseGet(() -> !match.takesWholeRecords());
        Map<String, List<String>> warnings = byName && declared && !evolves ? match.warnings() : Map.of();
        boolean saysSo = byName && (declared || evolves || ColumnMatch.fitsDocuments(target));
        return new CopyIntoTable(statement(group, names, saysSo), context)
                .load(outcome -> warned(outcome, warnings)).stream()
                        .map(outcome -> outcome.report(" FORCE = TRUE loads it all the same."))
                        .toList();
    }

    private static FileLoad warned(FileLoad outcome, Map<String, List<String>> byName) {
        FileLoad warned = outcome;
        for (String warning :
                byName.getOrDefault(outcome.file().substring(outcome.file().lastIndexOf('/') + 1), List.of())) {
            warned = warned.withWarning(warning);
        }
        return warned;
    }

    private Statement.CopyIntoTable statement(Group group, List<String> names, boolean byName) {
        List<Option> written = new ArrayList<>(options.stream()
                .filter(option -> OF_COPY.contains(option.name()))
                .toList());
        addUnlessGiven(written, "FILE_FORMAT", new Option.Group(formatOptions(group.type())));
        addUnlessGiven(
                written,
                "FILES",
                new Option.Sequence(
                        names.stream().<Option.Value>map(Option.Text::new).toList()));
        if (byName) {
            addUnlessGiven(written, CopyOptions.MATCH, new Option.Text("CASE_INSENSITIVE"));
        }
        return new Statement.CopyIntoTable(
                table,
                List.of(),
                Optional.of(new Place.Url(StorageLocation.local(group.folder()).url(), Position.NONE)),
                Optional.empty(),
                written,
                Position.NONE);
    }

    private static void addUnlessGiven(List<Option> options, String name, Option.Value value) {
        if (options.stream().noneMatch(option -> option.name().equals(name))) {
            options.add(new Option(name, value, Position.NONE));
        }
    }
}
