package dev.firn.cli.internal.command;

import dev.firn.sql.spi.parse.Parser;
import dev.firn.sql.spi.syntax.SqlText;
import dev.firn.statement.spi.run.Interpreter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jline.reader.EOFError;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.ParsedLine;
import org.jline.reader.impl.DefaultParser;
import org.jline.reader.impl.history.DefaultHistory;

/** The shell's line editor: it takes lines until a statement ends, completes names, and remembers no secret. */
final class LineEditor {
    private static final Pattern EXIT = Pattern.compile("\\s*!?(exit|quit)\\s*;?\\s*", Pattern.CASE_INSENSITIVE);

    private LineEditor() {}

    static LineReader open(org.jline.terminal.Terminal screen, Interpreter session, Optional<Path> history) {
        return LineReaderBuilder.builder()
                .appName("firn")
                .terminal(screen)
                .parser(new StatementParser())
                .completer(new Completion(session))
                .history(new HistoryWithoutSecrets())
                .variable(
                        LineReader.HISTORY_FILE,
                        history.filter(LineEditor::makePrivate).orElse(null))
                .variable(LineReader.SECONDARY_PROMPT_PATTERN, "%P > ")
                .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
                .option(LineReader.Option.CASE_INSENSITIVE, true)
                .option(LineReader.Option.INSERT_TAB, true)
                .build();
    }

    static boolean isExit(String text) {
        return EXIT.matcher(text).matches();
    }

    /** Returns whether the file can be used. A shell works without it. */
    private static boolean makePrivate(Path file) {
        try {
            if (!Files.exists(file)
                    && file.getFileSystem().supportedFileAttributeViews().contains("posix")) {
                Files.createFile(
                        file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
            }
            return true;
        } catch (IOException e) {
            return false;
        }
    }

    /** Splits words at whatever is no part of a name, and leaves quotes and escapes to SQL. */
    private static final class StatementParser extends DefaultParser {
        StatementParser() {
            setQuoteChars(new char[0]);
            setEscapeChars(new char[0]);
        }

        @Override
        public ParsedLine parse(String line, int cursor, ParseContext context) {
            if (context == ParseContext.ACCEPT_LINE && !isExit(line) && !Parser.isComplete(line)) {
                throw new EOFError(-1, -1, "The statement has not ended");
            }
            return super.parse(line, cursor, context);
        }

        @Override
        public boolean isDelimiterChar(CharSequence buffer, int position) {
            char letter = buffer.charAt(position);
            return !Character.isLetterOrDigit(letter) && "_$".indexOf(letter) < 0;
        }
    }

    private static final class HistoryWithoutSecrets extends DefaultHistory {
        @Override
        public void add(Instant time, String line) {
            if (!SqlText.of(line).mayHoldSecret()) {
                super.add(time, line);
            }
        }
    }
}
