package dev.firn.external.internal.read.detect;

import dev.firn.external.internal.format.FileFormat;
import dev.firn.external.internal.read.cell.CellText;
import dev.firn.external.internal.read.record.HeaderNames;
import dev.firn.external.internal.read.record.MalformedFileException;
import dev.firn.external.internal.read.record.Records;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The data rows of a {@link Sheet}. Whether the last row is a total shows only at the end of the file, so the first
 * read records it in the sheet, and later reads leave it out.
 */
final class SheetRecords extends Records.Derived {
    private static final Pattern TOTAL = Pattern.compile(
            "(?iu)((grand|sub)[ -]?)?(totals?|sum|summe|gesamt(summe)?|totaal|totale|total général|итого|合计|合計)\\h*:?");

    private static final int CONVINCING_DIGITS = 3;

    private final Sheet sheet;
    private final FileFormat.Csv format;
    private final List<String> looseHeader;
    private final ColumnSums sums = new ColumnSums();
    private long suspect;

    SheetRecords(Records source, Sheet sheet) {
        super(source);
        this.sheet = sheet;
        this.format = sheet.format();
        this.looseHeader = sheet.header().stream().map(HeaderNames::loose).toList();
    }

    @Override
    public Optional<Item> next() throws IOException {
        while (true) {
            Optional<Item> item = nextInTable();
            if (item.isEmpty()) {
                if (suspect > 0) {
                    sheet.leaveOut(suspect, "is a total row");
                }
                return item;
            }
            List<@Nullable String> cells = CellText.withoutEmptyTail(
                    ((Records.Fields) item.get()).values(), header().isEmpty() ? Integer.MAX_VALUE : header().size());
            if (isData(cells)) {
                List<@Nullable String> values = new ArrayList<>(cells);
                if (format.detects("EMPTY_FIELD_AS_NULL")) {
                    values.replaceAll(cell -> cell == null || cell.isEmpty() ? null : cell);
                }
                return Optional.of(new Records.Fields(values));
            }
        }
    }

    /** Returns the next record of the table. Lines outside the table need not be well formed. */
    private Optional<Item> nextInTable() throws IOException {
        while (true) {
            try {
                Optional<Item> item = source.next();
                if (item.isEmpty() || sheet.isData(line())) {
                    return item;
                }
            } catch (MalformedFileException e) {
                if (e.endsFile() || sheet.isData(line())) {
                    throw e;
                }
            }
        }
    }

    private long line() {
        return source.spot(0).orElseThrow().line();
    }

    private boolean isData(List<@Nullable String> cells) {
        int first = 0;
        while (first < cells.size() && CellText.isBlank(cells.get(first))) {
            first++;
        }
        if (first == cells.size()) {
            // A row of NULL markers is data.
            return !format.detects("SKIP_BLANK_LINES")
                    || !source.text()
                            .replace(format.punctuation().fieldDelimiter(), "")
                            .matches("[\\s\\h\"]*");
        }
        String label = CellText.strip(Objects.requireNonNull(cells.get(first)));
        if (cells.size() == 1 && label.equals("```")) {
            sheet.leaveOut(line(), "is a Markdown fence");
        } else if (repeatsHeader(cells)) {
            sheet.leaveOut(line(), "is a second header row");
        } else {
            weigh(cells, first, label);
        }
        return sheet.isData(line());
    }

    private boolean repeatsHeader(List<@Nullable String> cells) {
        if (cells.size() != looseHeader.size() || cells.size() == 1) {
            return false;
        }
        for (int i = cells.size() - 1; i >= 0; i--) {
            String cell = cells.get(i);
            if (!HeaderNames.loose(cell == null ? HeaderNames.positional(i) : cell.replace("\uFEFF", ""))
                    .equals(looseHeader.get(i))) {
                return false;
            }
        }
        return true;
    }

    /**
     * Decides whether a row is a total: its numbers add up those above it, and its label says so. Without the label it
     * must be the last row, and have too many digits to add up by chance.
     */
    private void weigh(List<@Nullable String> cells, int first, String label) {
        boolean labelled = label.length() < 20 && TOTAL.matcher(label).matches();
        suspect = 0;
        List<List<String>> readings = new ArrayList<>();
        boolean words = false;
        int filled = 0;
        int summed = 0;
        int digits = 0;
        for (int i = 0; i < cells.size(); i++) {
            String cell = labelled && i == first ? "" : Objects.requireNonNullElse(cells.get(i), "");
            readings.add(ColumnSums.readings(cell));
            if (readings.get(i).isEmpty()) {
                words |= !CellText.isBlank(cell);
                continue;
            }
            filled++;
            if (sums.addUpTo(i, readings.get(i), labelled)) {
                summed++;
                digits += cell.replaceAll("\\D", "").replaceAll("^0+|0+$", "").length();
            }
        }
        if (!words && filled > 0) {
            if (labelled) {
                noteLabelled(label, summed > 0);
            } else if (first > 0 && summed == filled && digits >= CONVINCING_DIGITS && sums.rows() > 1) {
                suspect = line();
            }
        }
        count(readings);
    }

    private void count(List<List<String>> readings) {
        if (sheet.isData(line())) {
            sums.add(readings);
        } else {
            sums.endSection();
        }
    }

    private void noteLabelled(String label, boolean addsUp) {
        if (!addsUp) {
            sheet.warn("Line " + line() + " is labelled as a total but does not add up, and was taken as data.");
        } else if (sums.rows() > 1 || label.toLowerCase(Locale.ROOT).startsWith("sub")) {
            sheet.leaveOut(line(), "is a total row");
        } else {
            suspect = line();
        }
    }

    @Override
    public List<String> header() {
        return sheet.header();
    }

    @Override
    public List<String> warnings() {
        return sheet.warnings();
    }
}
