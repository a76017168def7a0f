package dev.firn.external.internal.read.detect;

import dev.firn.external.internal.format.FileFormat;
import dev.firn.external.internal.read.cell.CellText;
import dev.firn.external.internal.read.cell.NumberSpelling;
import dev.firn.external.internal.read.csv.CsvRecords;
import dev.firn.external.internal.read.record.HeaderNames;
import dev.firn.external.internal.read.record.MalformedFileException;
import dev.firn.external.internal.read.record.RecordLayout;
import dev.firn.external.internal.read.record.Records;
import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The first rows of a delimited file, without the blank ones, as one candidate format splits them. */
record SheetSample(FileFormat.Csv format, List<Line> lines) {
    private static final int MAX_LINES = 200;
    /** How far down a header is looked for. */
    private static final int MAX_PREAMBLE = 50;

    /** One record, and the line that it starts in. */
    record Line(long number, List<@Nullable String> cells) {
        long filled() {
            return cells.stream().filter(cell -> !CellText.isBlank(cell)).count();
        }

        /** Tells whether no cell is a number, a date or a boolean. */
        boolean hasOnlyLabels() {
            return cells.stream().noneMatch(CellText::isTyped);
        }

        /** Returns the cells as names, without the empty ones at the end. */
        List<String> names() {
            List<@Nullable String> names = new ArrayList<>();
            cells.forEach(cell -> names.add(cell == null ? null : CellText.strip(cell)));
            return HeaderNames.names(CellText.withoutEmptyTail(names, 0));
        }
    }

    static SheetSample of(String text, FileFormat.Csv format) throws IOException {
        List<Line> lines = new ArrayList<>();
        try (Records records = new CsvRecords(new StringReader(text), format)) {
            for (boolean more = true; more && lines.size() < MAX_LINES; ) {
                try {
                    Optional<Records.Item> item = records.next();
                    more = item.isPresent();
                    item.map(fields ->
                                    new Line(records.spot(0).orElseThrow().line(), ((Records.Fields) fields).values()))
                            .filter(line -> line.filled() > 0)
                            .ifPresent(lines::add);
                } catch (MalformedFileException e) {
                    more = !e.endsFile();
                }
            }
        }
        return new SheetSample(format, lines);
    }

    /** Returns the number of fields that the records seem to have. Titles and notes have one, and do not count. */
    private int width() {
        Map<Integer, Long> counts = lines.stream()
                .collect(Collectors.groupingBy(line -> line.cells().size(), Collectors.counting()));
        return counts.entrySet().stream()
                .filter(count -> count.getKey() > 1)
                .filter(count -> 2 * count.getValue() > lines.size()
                        || (count.getValue() > 1
                                && tail().allMatch(line -> line.cells().size() == count.getKey())))
                .max(Map.Entry.<Integer, Long>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
                .map(Map.Entry::getKey)
                .orElse(1);
    }

    private Stream<Line> tail() {
        return lines.stream().skip(lines.size() - 2L);
    }

    /**
     * Returns how many records have the usual number of fields, or 0 if that is one. The best delimiter has the most.
     */
    long agreement(RecordLayout layout) {
        int width = named(layout).map(header -> header.cells().size()).orElseGet(this::width);
        return width == 1 || isOneColumnOfDecimals()
                ? 0
                : lines.stream().filter(line -> line.cells().size() == width).count();
    }

    private boolean isOneColumnOfDecimals() {
        return format.punctuation().fieldDelimiter().equals(",")
                && lines.get(0).cells().size() == 1
                && lines.stream()
                        .skip(1)
                        .allMatch(line -> NumberSpelling.read(
                                        line.cells().stream()
                                                .map(String::valueOf)
                                                .collect(Collectors.joining(",")),
                                        ',')
                                .isPresent());
    }

    /** Returns the lines that may be the header. After a SKIP_HEADER that is only the first. */
    private Stream<Line> top() {
        return lines.stream().limit(format.detects("SKIP_HEADER") ? MAX_PREAMBLE : 1);
    }

    /** Returns the line that names the most columns of a layout, if any does so convincingly. */
    Optional<Line> named(RecordLayout layout) {
        return top().filter(line -> {
                    long matches = matches(line, layout);
                    return matches > 0
                            && (2 * matches > line.filled()
                                    || (line.hasOnlyLabels()
                                            && (matches > 1 || labelled().equals(Optional.of(line)))));
                })
                .reduce((best, line) -> matches(line, layout) > matches(best, layout) ? line : best);
    }

    static long matches(Line line, RecordLayout layout) {
        return Arrays.stream(layout.find(line.names(), true))
                .filter(index -> index != -1)
                .count();
    }

    /** Returns the line that looks like a header, with no names to go by: the fullest above the first row of data. */
    Optional<Line> labelled() {
        int width = width();
        List<Line> above = top().filter(line -> line.cells().size() >= width || 2 * line.filled() > width)
                .filter(line -> 2 * line.filled() >= width)
                .toList();
        List<Line> labels = above.stream().takeWhile(Line::hasOnlyLabels).toList();
        // Where all is text, a fuller line further down is just data.
        Stream<Line> candidates = labels.size() < above.size()
                ? labels.stream().limit(3)
                : labels.stream().filter(line -> 2 * line.filled() > width).limit(1);
        return candidates.reduce((best, line) ->
                line.filled() > best.filled() && best.filled() < width - 1 + (width <= 3 ? 1 : 0) ? line : best);
    }
}
