package dev.firn.cli.internal.output;

import dev.firn.api.Field;
import dev.firn.api.Row;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** An aligned table for people. The first rows set the widths; a later, longer value is never cut. */
final class TableOutput {
    private static final int ROWS_MEASURED = 1000;
    private static final Pattern CONTROL = Pattern.compile("\\p{Cc}");

    private final List<Field> fields;
    private final Writer out;
    private final int[] widths;

    TableOutput(List<Field> fields, Writer out) {
        this.fields = fields;
        this.out = out;
        this.widths = new int[fields.size()];
    }

    void write(Iterator<Row> rows) throws IOException {
        List<String> header =
                fields.stream().map(field -> printable(field.name())).toList();
        measure(header);
        List<List<String>> first = new ArrayList<>();
        while (first.size() < ROWS_MEASURED && rows.hasNext()) {
            first.add(cells(rows.next()));
        }
        first.forEach(this::measure);
        rule();
        line(header);
        rule();
        for (List<String> cells : first) {
            line(cells);
        }
        while (rows.hasNext()) {
            line(cells(rows.next()));
        }
        if (!first.isEmpty()) {
            rule();
        }
    }

    private List<String> cells(Row row) {
        return IntStream.range(0, widths.length)
                .mapToObj(i -> printable(Objects.requireNonNullElse(row.text(i), "NULL")))
                .toList();
    }

    /** Spells out control characters, which would break the lines or drive the terminal. */
    private static String printable(String text) {
        return CONTROL.matcher(text)
                .replaceAll(match -> Matcher.quoteReplacement(
                        switch (match.group()) {
                            case "\n" -> "\\n";
                            case "\r" -> "\\r";
                            case "\t" -> "\\t";
                            default ->
                                "\\x"
                                        + HexFormat.of().toHexDigits((byte)
                                                match.group().charAt(0));
                        }));
    }

    private void measure(List<String> cells) {
        for (int i = 0; i < widths.length; i++) {
            widths[i] = Math.max(widths[i], width(cells.get(i)));
        }
    }

    private static int width(String text) {
        return text.codePointCount(0, text.length());
    }

    private void rule() throws IOException {
        for (int width : widths) {
            out.write("+" + "-".repeat(width + 2));
        }
        out.write("+\n");
    }

    private void line(List<String> cells) throws IOException {
        for (int i = 0; i < widths.length; i++) {
            String cell = cells.get(i);
            String padding = " ".repeat(Math.max(0, widths[i] - width(cell)));
            out.write("| " + (fields.get(i).type().isNumeric() ? padding + cell : cell + padding) + " ");
        }
        out.write("|\n");
    }
}
