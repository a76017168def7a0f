package dev.firn.cli.internal.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code firn run FILE...}. */
@Command(name = "run", description = "Runs SQL scripts in one session, and stops at the first statement that fails.")
final class RunCommand extends Subcommand {
    private static final String BYTE_ORDER_MARK = "\uFEFF";

    @Parameters(paramLabel = "FILE", arity = "1..*", description = "A script in UTF-8, or - for standard input.")
    private List<Path> files = List.of();

    @Option(names = "--dry-run", description = "Checks the statements' syntax, names and types, and changes nothing.")
    private boolean dryRun;

    @Mixin
    private final Variables variables = new Variables();

    @Override
    public Integer call() {
        ScriptRunner runner = new ScriptRunner(this, variables);
        // Every file is read before any runs, so that a mistyped name changes nothing.
        for (Path file : files) {
            try {
                runner.add(file.toString(), read(file));
            } catch (IOException e) {
                terminal().err().println("Cannot read " + file + ": " + reason(e) + ".");
                return ExitCode.USAGE;
            }
        }
        return dryRun ? runner.check() : runner.run();
    }

    private String read(Path file) throws IOException {
        byte[] bytes = file.toString().equals("-") ? terminal().in().readAllBytes() : Files.readAllBytes(file);
        String text = UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
        return text.startsWith(BYTE_ORDER_MARK) ? text.substring(1) : text;
    }

    private static String reason(IOException failure) {
        if (failure instanceof NoSuchFileException) {
            return "there is no such file";
        }
        return failure instanceof CharacterCodingException ? "it is not UTF-8 text" : "it is not a readable file";
    }
}
