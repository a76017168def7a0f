package dev.firn.external.internal.unload;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Name;
import dev.firn.api.SqlType;
import dev.firn.external.internal.format.FileFormat;
import dev.firn.sql.spi.plan.Column;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Joins fields so that the same format reads them back as they were, or fails where it could not. */
final class CsvLines {
    private final FileFormat.Csv format;
    private final FileFormat.Punctuation marks;
    private final List<Column> columns;
    private final String escape;
    private final Pattern special;

    CsvLines(FileFormat.Csv format, List<Column> columns) {
        this.format = format;
        this.marks = format.punctuation();
        this.columns = columns;
        this.escape = marks.escape().isEmpty() ? marks.escapeUnenclosed() : marks.escape();
        Stream<String> symbols = Stream.of(marks.fieldDelimiter(), marks.recordDelimiter(), escape, marks.quote())
                .filter(symbol -> !symbol.isEmpty())
                .map(Pattern::quote);
        this.special = Pattern.compile(Stream.concat(Stream.of(marks.endsAtNewline() ? "\r?\n" : "(?!)"), symbols)
                .collect(Collectors.joining("|")));
    }

    String line(List<@Nullable String> fields) {
        StringJoiner line = new StringJoiner(marks.fieldDelimiter(), "", marks.recordDelimiter());
        for (int i = 0; i < fields.size(); i++) {
            String field = fields.get(i);
            line.add(
                    field == null
                            ? format.values().nullIf().stream().findFirst().orElse("")
                            : field(field, columns.get(i)));
        }
        return line.toString();
    }

    private String field(String text, Column column) {
        boolean plain = !special.matcher(text).find();
        if (!marks.quote().isEmpty()) {
            boolean bare = plain
                    && (column.type().isNumeric() || column.type().kind() == SqlType.Kind.BOOLEAN)
                    && !Character.isUpperCase(text.charAt(0));
            return bare ? text : enclosed(text);
        } else if (text.isEmpty() && format.emptyFieldAsNull()) {
            throw unwritable(
                    "an empty string, which would be read back as NULL",
                    column,
                    "Set FIELD_OPTIONALLY_ENCLOSED_BY = '\"', or EMPTY_FIELD_AS_NULL = FALSE.");
        } else if (plain) {
            return text;
        } else if (escape.isEmpty()) {
            throw unwritable(
                    "a delimiter, and the format can neither enclose nor escape it",
                    column,
                    "Set FIELD_OPTIONALLY_ENCLOSED_BY = '\"'.");
        }
        return special.matcher(text).replaceAll(Matcher.quoteReplacement(escape) + "$0");
    }

    private String enclosed(String text) {
        String quote = marks.quote();
        String inner = marks.escape().isEmpty() || escape.equals(quote)
                ? text.replace(quote, quote + quote)
                : text.replace(escape, escape + escape).replace(quote, escape + quote);
        return quote + inner + quote;
    }

    private static FirnException unwritable(String what, Column column, String remedy) {
        return ErrorCode.INVALID_OPTION
                .error("Cannot unload column " + Name.quote(column.name()) + ": it holds " + what)
                .withRemedy(remedy);
    }
}
