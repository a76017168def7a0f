package dev.firn.cli.internal.command;

import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code firn sql "TEXT"}. */
@Command(name = "sql", description = "Runs the statements in its argument, and stops at the first that fails.")
final class SqlCommand extends Subcommand {
    /** What Java puts in place of the bytes that the locale cannot decode. */
    private static final char UNDECODED = '\uFFFD';

    @Parameters(paramLabel = "TEXT", description = "Statements, separated by semicolons.")
    private String text = "";

    @Mixin
    private final Variables variables = new Variables();

    @Override
    public Integer call() {
        if (text.indexOf(UNDECODED) >= 0) {
            terminal().err().println("The text does not fit the locale. Set LC_ALL=C.UTF-8, or use firn run.");
            return ExitCode.USAGE;
        }
        ScriptRunner runner = new ScriptRunner(this, variables);
        runner.add("", text);
        return runner.run();
    }
}
