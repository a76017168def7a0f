package dev.firn.cli.internal.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firn.Session;
import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.runtime.spi.Version;
import dev.firn.sql.spi.parse.Parser;
import dev.firn.statement.spi.run.Interpreter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.Optional;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.UserInterruptException;
import org.jline.terminal.Terminal.Signal;
import org.jline.terminal.TerminalBuilder;
import org.jline.terminal.impl.DumbTerminal;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;

/** {@code firn shell}. */
@Command(name = "shell", description = "Runs statements as they are typed, in one session.")
final class ShellCommand extends Subcommand {
    @Mixin
    private final Variables variables = new Variables();

    @Override
    public Integer call() {
        return inLakehouse(lake -> {
            try (Session session = lake.session();
                    var screen = screen()) {
                variables.setIn(session);
                screen.handle(Signal.INT, signal -> session.cancel());
                boolean interactive = !screen.getType().startsWith(org.jline.terminal.Terminal.TYPE_DUMB);
                boolean succeeded = converse(
                        session, LineEditor.open(screen, (Interpreter) session, historyFile(interactive)), interactive);
                return succeeded || interactive ? ExitCode.OK : ExitCode.SOFTWARE;
            } catch (IOException e) {
                throw ErrorCode.STORAGE_FAILURE
                        .error("Cannot use the terminal: " + e.getMessage())
                        .causedBy(e);
            }
        });
    }

    /** Prompts go to standard error, so that standard output holds results alone. */
    @SuppressWarnings("ReferenceEquality")
    private org.jline.terminal.Terminal screen() throws IOException {
        if (terminal().in() != System.in) {
            return new DumbTerminal(terminal().in(), OutputStream.nullOutputStream());
        }
        return TerminalBuilder.builder()
                .systemOutput(TerminalBuilder.SystemOutput.SysErrOrSysOut)
                .encoding(UTF_8)
                .dumb(true)
                .build();
    }

    private Optional<Path> historyFile(boolean interactive) {
        String chosen = terminal().environment().get("FIRN_HISTORY");
        if (chosen != null) {
            return chosen.isEmpty() ? Optional.empty() : Optional.of(Path.of(chosen));
        }
        return interactive ? Optional.of(Path.of(System.getProperty("user.home"), ".firn_history")) : Optional.empty();
    }

    /** Returns whether every statement succeeded. */
    private boolean converse(Session session, LineReader editor, boolean interactive) {
        if (interactive) {
            terminal()
                    .err()
                    .println("Firn " + Version.TEXT
                            + ". End a statement with a semicolon. Tab completes; Ctrl-D leaves.");
        }
        boolean succeeded = true;
        while (true) {
            try {
                String text = editor.readLine(interactive ? prompt((Interpreter) session) : "");
                if (LineEditor.isExit(text)) {
                    return succeeded;
                }
                succeeded &= run(session, text, interactive);
            } catch (UserInterruptException e) {
                // Ctrl-C at the prompt only drops what was typed.
            } catch (EndOfFileException e) {
                String unfinished = editor.getBuffer().toString();
                return (interactive || run(session, unfinished, false)) && succeeded;
            }
        }
    }

    /** A star marks an open transaction. JLine would expand a percent sign. */
    private static String prompt(Interpreter session) {
        String path = String.join(".", session.state().path()).replaceAll("[%\\p{Cc}]", "?");
        return path + (session.inTransaction() ? "*" : "") + "> ";
    }

    private boolean run(Session session, String text, boolean interactive) {
        if (Parser.split(text).isEmpty()) {
            return true;
        }
        PrintWriter err = terminal().err();
        try (Progress progress = new Progress(err, interactive)) {
            session.executeScript(
                    text,
                    rows -> print(rows, progress::hideDuring),
                    message -> progress.hideDuring(() -> err.println(message)));
            progress.hideDuring(() -> err.println(progress.elapsed()));
            return true;
        } catch (FirnException e) {
            report("", e);
            return false;
        }
    }
}
