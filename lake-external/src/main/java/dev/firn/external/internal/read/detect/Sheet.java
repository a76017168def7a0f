package dev.firn.external.internal.read.detect;

import dev.firn.api.Field;
import dev.firn.external.LoadOptions;
import dev.firn.external.internal.format.FileFormat;
import dev.firn.external.internal.read.cell.CellText;
import dev.firn.external.internal.read.detect.SheetSample.Line;
import dev.firn.external.internal.read.record.HeaderNames;
import dev.firn.external.internal.read.record.MalformedFileException;
import dev.firn.external.internal.read.record.RecordLayout;
import dev.firn.external.internal.read.record.Records;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where the table is in a delimited file that a person or a spreadsheet saved: its delimiter, its header, and the rows that are no data. */
final class Sheet {
    /**
     * The delimiters to try, in order of preference. If a comma and another both fit, the comma is probably a decimal
     * separator.
     */
    private static final List<String> DELIMITERS = List.of("\t", ";", "|", ",");

    private static final Pattern DECLARED = Pattern.compile("(?i)\"?sep=(.)\"?\\R");
    private static final Pattern UNIT = Pattern.compile("[(\\[].*[)\\]]|\\P{L}{0,2}");
    private static final Pattern VALUE_WORD =
            Pattern.compile("(?i)null|none|nan|n/?a|#.*|\\?|unknown|y(es)?|no?|on|off|tb[acd]|todo|nil|void|open");
    private static final Pattern NAMED_UNIT = Pattern.compile("[(\\[].*[)\\]]|.{0,4}|.*[/%°].*|(?i)in .{1,4}");

    private final FileFormat.Csv format;
    private final Set<String> warnings = new LinkedHashSet<>();
    private final Set<Long> leftOut = new HashSet<>();
    private List<String> header = List.of();
    private long headerLine;

    private Sheet(FileFormat.Csv format) {
        this.format = format;
    }

    /** Detects, from the start of a file, the options that its format does not set. */
    static Sheet find(String start, FileFormat.Csv asked, FileFormat.Text text, RecordLayout layout)
            throws IOException {
        Matcher declared = DECLARED.matcher(start);
        List<String> delimiters = !asked.detects("FIELD_DELIMITER")
                ? List.of(asked.punctuation().fieldDelimiter())
                : declared.lookingAt() ? List.of(declared.group(1)) : DELIMITERS;
        List<SheetSample> samples = new ArrayList<>();
        for (String delimiter : delimiters) {
            samples.add(SheetSample.of(start, with(asked, text, delimiter)));
        }
        Comparator<SheetSample> fit = Comparator.<SheetSample>comparingLong(sample -> sample.named(layout)
                        .map(line -> SheetSample.matches(line, layout))
                        .orElse(0L))
                .thenComparingLong(sample -> sample.agreement(layout));
        SheetSample best = samples.stream()
                .reduce((first, other) -> fit.compare(other, first) > 0 ? other : first)
                .orElseThrow();
        Sheet sheet = new Sheet(best.format());
        if (!best.lines().isEmpty()) {
            sheet.findHeader(best, layout);
        }
        return sheet;
    }

    private static FileFormat.Csv with(FileFormat.Csv asked, FileFormat.Text text, String delimiter) {
        FileFormat.Punctuation marks = asked.punctuation();
        FileFormat.Values values = asked.values();
        return new FileFormat.Csv(
                text,
                new FileFormat.Punctuation(
                        marks.recordDelimiter(),
                        delimiter,
                        asked.detects("FIELD_OPTIONALLY_ENCLOSED_BY") ? "\"" : marks.quote(),
                        marks.escape(),
                        asked.detects("ESCAPE_UNENCLOSED_FIELD") ? "" : marks.escapeUnenclosed()),
                new FileFormat.Values(
                        values.trimSpace() || asked.detects("TRIM_SPACE"),
                        values.nullIf(),
                        values.dateFormat(),
                        values.timeFormat(),
                        values.timestampFormat(),
                        values.binaryFormat()),
                asked.skipHeader(),
                asked.parseHeader(),
                asked.emptyFieldAsNull(),
                asked.skipBlankLines(),
                asked.multiLine(),
                asked.errorOnColumnCountMismatch());
    }

    private void findHeader(SheetSample sample, RecordLayout layout) throws MalformedFileException {
        if (!format.parseHeader() && !format.detects("PARSE_HEADER")) {
            return;
        }
        Line first = sample.lines().get(0);
        // With SKIP_HEADER and no PARSE_HEADER the header has been skipped, unless the next line names the table's
        // columns.
        boolean skipped = format.skipHeader() > 0 && !format.parseHeader();
        Optional<Line> found = !layout.columns().isEmpty()
                ? sample.named(layout)
                : sample.labelled()
                        .filter(line -> !skipped)
                        .or(() -> Optional.of(first).filter(line -> format.parseHeader()));
        if (found.isPresent()) {
            take(found.get(), sample);
        } else if (!layout.columns().isEmpty()
                && (layout.match() != LoadOptions.Match.NONE
                        || format.parseHeader()
                        || (!skipped && first.hasOnlyLabels()))) {
            Line likely = sample.labelled().orElse(first);
            throw MalformedFileException.ofFile(
                    "no header names a column of the table: the file has " + HeaderNames.listed(likely.names())
                            + ", and the table "
                            + HeaderNames.listed(
                                    layout.columns().stream().map(Field::name).toList()),
                    new Records.Spot(likely.number(), 1),
                    "To load by position, set PARSE_HEADER = FALSE, and SKIP_HEADER if there is a header.");
        } else if (!skipped) {
            warnings.add(
                    "No header was found, so the columns go by position; PARSE_HEADER = TRUE takes the first line for one.");
        }
    }

    private void take(Line line, SheetSample sample) throws MalformedFileException {
        header = line.names();
        headerLine = line.number();
        int index = sample.lines().indexOf(line);
        if (index > 0) {
            warnings.add("The header is line " + headerLine + "; the title or notes above it were left out.");
        }
        List<Line> body = sample.lines().subList(index + 1, sample.lines().size());
        requireNoData(sample.lines().subList(0, index), body);
        List<Line> labels =
                body.stream().limit(2).takeWhile(Line::hasOnlyLabels).toList();
        for (Line doubtful : labels) {
            judge(doubtful, body.subList(labels.size(), body.size()));
        }
    }

    /**
     * Fails if a line above the header looks like data. A title has few cells, or only words above columns of numbers
     * and dates.
     */
    private void requireNoData(List<Line> above, List<Line> body) throws MalformedFileException {
        boolean allText = body.stream().allMatch(Line::hasOnlyLabels);
        for (Line line : above) {
            if (2 * line.filled() > (header.size() == 1 ? 1 : header.size() + 1)
                    && line.cells().size() <= header.size() + 1
                    && (allText || !line.hasOnlyLabels())
                    && !DECLARED.matcher(line.cells().get(0) + "\n").matches()) {
                throw MalformedFileException.ofFile(
                        "the line looks like data, but stands above the header in line " + headerLine,
                        new Records.Spot(line.number(), 1),
                        "If it is a note, set SKIP_HEADER = " + (headerLine - 1)
                                + ". If the file has no header, set PARSE_HEADER = FALSE.");
            }
        }
    }

    /** Decides whether a line of words between the header and the data holds units or more names. */
    private void judge(Line line, List<Line> data) {
        int overTyped = 0;
        boolean restAreUnits = true;
        for (int i = 0; i < line.cells().size(); i++) {
            int column = i;
            String cell = CellText.strip(Objects.requireNonNullElse(line.cells().get(i), ""));
            List<@Nullable String> below = data.stream()
                    .filter(row -> column < row.cells().size())
                    .<@Nullable String>map(row -> row.cells().get(column))
                    .filter(value -> !CellText.isBlank(value))
                    .toList();
            if (2 * below.stream().filter(CellText::isTyped).count() > below.size()) {
                boolean word = !cell.isEmpty() && !VALUE_WORD.matcher(cell).matches();
                overTyped += word ? 1 : 0;
                restAreUnits &= !word || NAMED_UNIT.matcher(cell).matches();
            } else {
                restAreUnits &= UNIT.matcher(cell).matches();
            }
        }
        // With words in the columns of text too, it may as well be a record with bad values.
        if (overTyped > 0 && restAreUnits) {
            leaveOut(line.number(), "holds units or a second header");
        } else if (overTyped > 0) {
            warnings.add("Line " + line.number() + " may hold units or a second header, and was taken as data.");
        }
    }

    void warn(String sentence) {
        warnings.add(sentence);
    }

    void leaveOut(long line, String reason) {
        if (leftOut.add(line)) {
            warnings.add("Line " + line + " " + reason + ", and was left out.");
        }
    }

    boolean isData(long line) {
        return line > headerLine && !leftOut.contains(line);
    }

    FileFormat.Csv format() {
        return format;
    }

    List<String> header() {
        return header;
    }

    /** Returns the first warnings, and how many more there are. */
    List<String> warnings() {
        int shown = 10;
        return warnings.size() <= shown
                ? List.copyOf(warnings)
                : Stream.concat(
                                warnings.stream().limit(shown),
                                Stream.of((warnings.size() - shown) + " more lines have warnings."))
                        .toList();
    }
}
