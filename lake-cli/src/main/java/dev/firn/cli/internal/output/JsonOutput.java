package dev.firn.cli.internal.output;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.firn.api.Field;
import dev.firn.api.Row;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** An array with an object for each row, one a line. Numbers keep all their digits, and a VARIANT stays JSON. */
final class JsonOutput {
    private JsonOutput() {}

    static void write(List<Field> fields, Iterable<Row> rows, Writer out) throws IOException {
        List<String> keys = keys(fields);
        boolean first = true;
        for (Row row : rows) {
            StringJoiner object = new StringJoiner(",", first ? "[\n{" : ",\n{", "}");
            for (int i = 0; i < keys.size(); i++) {
                object.add(keys.get(i) + ":" + value(row, i));
            }
            out.write(object.toString());
            first = false;
        }
        out.write(first ? "[]\n" : "\n]\n");
    }

    /** A repeated name gets a number, as a reader of JSON would keep only one of its values. */
    private static List<String> keys(List<Field> fields) {
        List<String> keys = new ArrayList<>();
        for (Field field : fields) {
            String key = quote(field.name());
            for (int number = 2; keys.contains(key); number++) {
                key = quote(field.name() + "_" + number);
            }
            keys.add(key);
        }
        return keys;
    }

    private static String value(Row row, int index) {
        String text = row.text(index);
        if (text == null) {
            return "null";
        }
        Object value = row.get(index);
        boolean bare = value instanceof Double number
                ? Double.isFinite(number)
                : value instanceof Number || value instanceof Boolean;
        return bare || row.fields().get(index).type().isJson() ? text : quote(text);
    }

    private static String quote(String text) {
        return '"' + new String(JsonStringEncoder.getInstance().quoteAsString(text)) + '"';
    }
}
