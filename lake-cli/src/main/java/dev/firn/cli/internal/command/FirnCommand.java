package dev.firn.cli.internal.command;

import dev.firn.Lakehouse;
import dev.firn.cli.internal.output.Format;
import dev.firn.runtime.spi.Version;
import java.io.PrintWriter;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The {@code firn} command, with the options that all its subcommands share. */
@Command(
        name = "firn",
        description = "Snowflake's lakehouse on plain Apache Iceberg.",
        mixinStandardHelpOptions = true,
        scope = ScopeType.INHERIT)
public final class FirnCommand {
    @Option(
            names = "--lake",
            paramLabel = "LOCATION",
            scope = ScopeType.INHERIT,
            description =
                    "A folder, s3://bucket/path or jdbc:postgresql://host/database. Default: FIRN_LAKE, or else ./lakehouse.")
    private @Nullable String lake;

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            scope = ScopeType.INHERIT,
            description = "How results print: table (the default), csv or json.")
    private Format format = Format.TABLE;

    private final Terminal terminal;

    private FirnCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    /** Runs a command line, and returns its exit code. */
    public static int execute(Terminal terminal, String... arguments) {
        FirnCommand firn = new FirnCommand(terminal);
        CommandLine line = new CommandLine(firn)
                .addSubcommand(new RunCommand())
                .addSubcommand(new SqlCommand())
                .addSubcommand(new LoadCommand())
                .addSubcommand(new ShellCommand())
                .addSubcommand(new RefreshCommand())
                .addSubcommand(new MaintainCommand())
                .addSubcommand(new ServeCommand())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExpandAtFiles(false)
                .setOut(new PrintWriter(terminal.out(), true))
                .setErr(terminal.err());
        line.getCommandSpec().version("Firn " + Version.TEXT);
        return line.execute(arguments);
    }

    Terminal terminal() {
        return terminal;
    }

    Format format() {
        return format;
    }

    Lakehouse open() {
        return Lakehouse.open(location());
    }

    String location() {
        String fromEnvironment = terminal.environment().getOrDefault("FIRN_LAKE", "");
        return lake != null ? lake : fromEnvironment.isEmpty() ? "./lakehouse" : fromEnvironment;
    }
}
