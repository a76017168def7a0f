package dev.firn.external.internal.read.record;

import dev.firn.api.ErrorCode;
import dev.firn.external.internal.format.FileFormat;
import dev.firn.external.internal.read.cell.CellText;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Suggests the file format option that would probably mend a failed load. */
public final class OptionHints {
    private OptionHints() {}

    public static String forCount(FileFormat.Csv format, String record, int fields) {
        FileFormat.Punctuation marks = format.punctuation();
        Optional<String> other = Stream.of(";", "\t", "|", ",")
                .filter(mark -> record.contains(mark) && !mark.equals(marks.fieldDelimiter()))
                .findFirst();
        if (record.isBlank()) {
            return "Set SKIP_BLANK_LINES = TRUE to pass over blank lines.";
        } else if (record.startsWith("{") || record.startsWith("[")) {
            return "If the file is JSON, set TYPE = JSON.";
        } else if (record.indexOf('\r') >= 0 && record.indexOf('\n') < 0) {
            return "Its lines end in CR: set RECORD_DELIMITER = '\\r'.";
        } else if (other.isPresent() && (fields == 1 || record.split(Pattern.quote(other.get()), -1).length > fields)) {
            return "Set FIELD_DELIMITER = '" + other.get().replace("\t", "\\t") + "', or AUTO_DETECT = TRUE.";
        } else if (marks.quote().isEmpty() && record.contains("\"")) {
            return "Set FIELD_OPTIONALLY_ENCLOSED_BY = '\"'.";
        }
        return "Correct the record, or set ERROR_ON_COLUMN_COUNT_MISMATCH = FALSE.";
    }

    /** Returns the remedy for a value that did not convert, or the empty string. */
    public static String forValue(FileFormat format, RecordError problem, String value, long rowNumber) {
        String bare = value.strip();
        if (problem.code() == ErrorCode.STRING_TOO_LONG) {
            return "Widen the column, or set TRUNCATECOLUMNS = TRUE.";
        } else if (problem.code() != ErrorCode.INVALID_CAST) {
            return "";
        } else if (format instanceof FileFormat.Csv csv
                && csv.punctuation().quote().isEmpty()
                && bare.startsWith("\"")) {
            return "Set FIELD_OPTIONALLY_ENCLOSED_BY = '\"'.";
        } else if (problem.field() > 0 && bare.matches("(?i)\"?(|null|none|nan|n/?a|#n/a|-)\"?")) {
            return "If that means no value, add it to NULL_IF.";
        } else if (mayBeHeader(format, bare, rowNumber)) {
            return "If that line is a header, set SKIP_HEADER = 1.";
        } else if (format instanceof FileFormat.Csv
                && format.detection().isPresent()
                && rowNumber == 1
                && bare.matches("\\D+")) {
            return "If that line holds units or a second header, remove it.";
        }
        return forSpelling(format, problem.text(), bare);
    }

    private static boolean mayBeHeader(FileFormat format, String value, long rowNumber) {
        return format instanceof FileFormat.Csv csv
                && rowNumber == 1
                && csv.skipHeader() == 0
                && !csv.parseHeader()
                && csv.detection().isEmpty()
                && value.matches("\\D+");
    }

    private static String forSpelling(FileFormat format, String problem, String value) {
        if (!(format instanceof FileFormat.Textual)) {
            return "";
        }
        String words = problem.toUpperCase(Locale.ROOT).replaceAll("'.*'|\".*\"", "");
        return Stream.of("TIMESTAMP", "DATE", "TIME")
                .filter(words::contains)
                .findFirst()
                .map(type -> "Set " + type + "_FORMAT to the file's spelling.")
                .or(() -> Optional.of("Check BINARY_FORMAT.").filter(unused -> words.contains("ENCODED")))
                .orElseGet(() -> forNumber(format, value));
    }

    private static String forNumber(FileFormat format, String value) {
        if (value.matches("\\p{Sc}\\h*[-\\d.,]+|[-\\d.,]+\\h*[\\p{Sc}%\\p{L}°]+")) {
            return "A number takes no unit or currency sign: remove it, or load from a query that does.";
        }
        return CellText.number(value).isPresent() && format.detection().isEmpty()
                ? "For decimal commas and grouped digits, set AUTO_DETECT = TRUE."
                : "";
    }
}
