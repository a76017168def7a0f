package dev.firn.cli.internal.output;

import dev.firn.api.Field;
import dev.firn.api.Row;
import java.io.IOException;
import java.io.Writer;
import java.util.List;

/** A way to print a result. Each one streams, so a result of any size prints in constant memory. */
public enum Format {
    TABLE,
    CSV,
    JSON;

    public void write(List<Field> fields, Iterable<Row> rows, Writer out) throws IOException {
        switch (this) {
            case TABLE -> new TableOutput(fields, out).write(rows.iterator());
            case CSV -> CsvOutput.write(fields, rows, out);
            case JSON -> JsonOutput.write(fields, rows, out);
        }
    }
}
