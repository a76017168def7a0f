package dev.firn.cli.internal.command;

import dev.firn.api.Field;
import dev.firn.api.FirnException;
import dev.firn.api.Row;
import dev.firn.api.SqlType;
import dev.firn.api.spi.InMemoryRows;
import dev.firn.external.LoadedFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code firn load TABLE FILE... [--with OPTIONS]}. */
@Command(
        name = "load",
        description = "Loads files into a table, working out their format, and creates the table if it is missing.")
final class LoadCommand extends Subcommand {
    private static final List<Field> FIELDS = List.of(
            new Field("file", SqlType.VARCHAR),
            new Field("status", SqlType.VARCHAR),
            new Field("rows_loaded", SqlType.BIGINT),
            new Field("rows_rejected", SqlType.BIGINT));

    @Parameters(index = "0", paramLabel = "TABLE", description = "The table.")
    private String table = "";

    @Parameters(
            index = "1..*",
            paramLabel = "FILE",
            arity = "1..*",
            description = "CSV, JSON, Parquet, Avro, ORC or XML files, or folders of them.")
    private List<Path> files = List.of();

    @Option(
            names = "--with",
            paramLabel = "OPTIONS",
            description = "Options of a file format or of COPY, as in --with \"DATE_FORMAT = 'DD/MM/YYYY'\".")
    private List<String> options = new ArrayList<>();

    @Override
    public Integer call() {
        return inSession(session -> {
            List<LoadedFile> loaded;
            try {
                loaded = session.load(table, files, String.join(" ", options));
            } catch (FirnException e) {
                report("", e);
                if (e.remedy()
                        .filter(remedy -> remedy.matches("(?s).*([A-Z]+_[A-Z]+|ENCODING).*"))
                        .isPresent()) {
                    terminal().err().println("Options go after --with, as in --with \"NAME = 'value'\".");
                }
                return ExitCode.SOFTWARE;
            }
            loaded.forEach(file -> file.messages()
                    .forEach(message -> terminal().err().println("warning: " + file.file() + ": " + message)));
            print(InMemoryRows.of(
                    FIELDS,
                    loaded.stream()
                            .map(file -> new Row(
                                    FIELDS,
                                    List.of(file.file(), file.status().name(), file.rowsLoaded(), file.rowsRejected())))
                            .toList()));
            return loaded.stream().anyMatch(file -> file.status() == LoadedFile.Status.LOAD_FAILED)
                    ? ExitCode.SOFTWARE
                    : ExitCode.OK;
        });
    }
}
