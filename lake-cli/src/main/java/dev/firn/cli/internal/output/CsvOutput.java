package dev.firn.cli.internal.output;

import static java.util.stream.Collectors.joining;

import dev.firn.api.Field;
import dev.firn.api.Row;
import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A header, then a line for each row. NULL is an empty field, and the empty string a pair of quotes. */
final class CsvOutput {
    private CsvOutput() {}

    static void write(List<Field> fields, Iterable<Row> rows, Writer out) throws IOException {
        out.write(fields.stream().map(field -> cell(field.name())).collect(joining(",", "", "\n")));
        for (Row row : rows) {
            out.write(IntStream.range(0, fields.size())
                    .mapToObj(i -> cell(row.text(i)))
                    .collect(joining(",", "", "\n")));
        }
    }

    private static String cell(@Nullable String text) {
        if (text == null) {
            return "";
        }
        boolean plain = !text.isEmpty() && text.chars().noneMatch(c -> c == ',' || c == '"' || c == '\n' || c == '\r');
        return plain ? text : '"' + text.replace("\"", "\"\"") + '"';
    }
}
