package dev.firn.external.internal.read;

import dev.firn.api.ErrorCode;
import dev.firn.api.Field;
import dev.firn.api.FirnException;
import dev.firn.api.Row;
import dev.firn.engine.internal.warehouse.Cancellation;
import dev.firn.engine.internal.warehouse.Workspace;
import dev.firn.external.internal.format.FileFormat;
import dev.firn.sql.internal.json.Json;
import dev.firn.sql.internal.plan.Column;
import dev.firn.sql.internal.plan.Plan;
import dev.firn.sql.internal.plan.Plans;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * The records of CSV, JSON or XML files as rows, one file open at a time. They are parsed here and not by the
 * warehouse, whose readers round long numbers and follow other rules for quotes and escapes.
 */
final class TextRows implements Iterator<Row>, AutoCloseable {
    private final FileFormat.Textual format;
    private final List<LocalCopy> files;
    private final RecordColumns columns;
    private final List<Field> fields;
    private final Cancellation cancellation;
    private int file = -1;
    private long rowNumber;
    private @Nullable TextInput input;
    private Records records = Optional::empty;
    private Optional<Records.Item> pending = Optional.empty();

    TextRows(FileFormat.Textual format, List<LocalCopy> files, RecordColumns columns, Cancellation cancellation) {
        this.format = format;
        this.files = files;
        this.columns = columns;
        this.fields = columns.all().stream().map(Column::field).toList();
        this.cancellation = cancellation;
    }

    static Plan read(FileFormat.Textual format, List<LocalCopy> files, RecordColumns columns, Workspace workspace) {
        try (TextRows rows = new TextRows(format, files, columns, workspace.cancellation())) {
            return Plans.as(workspace.load(rows.fields, rows).scan(), columns.all());
        }
    }

    @Override
    public boolean hasNext() {
        cancellation.check();
        try {
            if (pending.isEmpty()) {
                pending = records.next();
            }
            while (pending.isEmpty() && file + 1 < files.size()) {
                openNext();
                pending = records.next();
            }
            return pending.isPresent();
        } catch (IOException e) {
            throw failure(e);
        }
    }

    @Override
    public Row next() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        Records.Item item = pending.orElseThrow();
        pending = Optional.empty();
        List<@Nullable Object> values = new ArrayList<>(fields.size());
        values.add((long) file);
        values.add(++rowNumber);
        for (int position : columns.parts().keySet()) {
            values.add(part(item, position));
        }
        return new Row(fields, values);
    }

    private void openNext() throws IOException {
        close();
        LocalCopy next = files.get(++file);
        rowNumber = 0;
        TextInput text = new TextInput(next.path(), next.name(), format.text());
        input = text;
        if (text.isExhausted()) {
            records = Optional::empty;
        } else if (format instanceof FileFormat.Csv csv) {
            records = new CsvRecords(text, csv);
        } else if (format instanceof FileFormat.Json json) {
            records = new JsonRecords(text, json);
        } else {
            records = new XmlRecords(text, (FileFormat.Xml) format);
        }
    }

    private static @Nullable String part(Records.Item item, int position) {
        if (item instanceof Records.Document document) {
            return Json.text(document.tree());
        }
        List<@Nullable String> values = ((Records.Fields) item).values();
        if (position != RecordColumns.WHOLE) {
            return position <= values.size() ? values.get(position - 1) : null;
        }
        SortedMap<String, Object> object = Json.newObject();
        for (int i = 0; i < values.size(); i++) {
            String value = values.get(i);
            if (value != null) {
                object.put("c" + (i + 1), value);
            }
        }
        return Json.text(object);
    }

    private FirnException failure(IOException cause) {
        String name = files.get(file).name();
        return cause instanceof MalformedFileException malformed ? malformed.in(name) : unreadable(name, cause);
    }

    static FirnException unreadable(String name, IOException cause) {
        return ErrorCode.STORAGE_FAILURE
                .error("Cannot read file " + name)
                .on(name)
                .withRemedy("Check that it is still there, and that this process may read it.")
                .causedBy(cause);
    }

    @Override
    public void close() {
        try {
            if (input != null) {
                input.close();
                input = null;
            }
        } catch (IOException e) {
            throw failure(e);
        }
    }
}
