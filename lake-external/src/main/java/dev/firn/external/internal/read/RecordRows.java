package dev.firn.external.internal.read;

import dev.firn.api.Field;
import dev.firn.api.Row;
import dev.firn.external.internal.read.batch.FileTally;
import dev.firn.external.internal.read.batch.NamedField;
import dev.firn.external.internal.read.batch.RecordColumns;
import dev.firn.external.internal.read.record.HeaderNames;
import dev.firn.external.internal.read.record.MalformedFileException;
import dev.firn.external.internal.read.record.Records;
import dev.firn.sql.spi.json.Json;
import dev.firn.sql.spi.plan.Column;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/** The records of files as rows, one file open at a time. The first column is the index of a row's file. */
final class RecordRows implements Iterator<Row>, AutoCloseable {
    private static final int MAX_SHAPES = 1024;

    private final RecordSource source;
    private final Iterator<FileTally> files;
    private final RecordColumns columns;
    private final List<Field> fields;
    private final boolean lenient;
    private @Nullable FileTally file;
    private @Nullable Records records;
    private Optional<Records.Item> pending = Optional.empty();
    /** The names in the pending record, and the index among them of each named field. */
    private List<String> names = List.of();

    private List<Integer> found = List.of();
    /** The indexes for the lists of names that have been seen, as records with optional members alternate between a few. */
    private final Map<List<String>, List<Integer>> shapes = new HashMap<>();

    /** When lenient, a malformed record is noted in its file's tally and skipped. */
    RecordRows(RecordSource source, List<FileTally> files, RecordColumns columns, boolean lenient) {
        this.source = source;
        this.files = files.iterator();
        this.columns = columns;
        this.fields = columns.all().stream().map(Column::field).toList();
        this.lenient = lenient;
    }

    List<Field> fields() {
        return fields;
    }

    @Override
    public boolean hasNext() {
        while (pending.isEmpty() && (records != null || files.hasNext())) {
            source.cancellation().check();
            if (records == null) {
                file = files.next();
            }
            advance(Objects.requireNonNull(file));
        }
        return pending.isPresent();
    }

    private void advance(FileTally tally) {
        try {
            if (records == null) {
                records = source.open(tally.file());
            }
            Optional<Records.Item> item = tally.hasEnded() ? Optional.empty() : records.next();
            if (item.isPresent() && !columns.named().isEmpty()) {
                findNamed(item.get(), records);
            }
            pending = item;
            if (pending.isPresent()) {
                tally.count(1);
            } else {
                tally.warn(records.warnings());
                close();
            }
        } catch (IOException e) {
            if (!lenient || !(e instanceof MalformedFileException malformed)) {
                throw tally.file().failure(e);
            }
            tally.count(1);
            if (malformed.endsFile() || records == null) {
                tally.abandon(malformed.problem());
                close();
            } else {
                tally.reject(tally.records(), -1, malformed.problem());
            }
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
        values.add((long) Objects.requireNonNull(file).index());
        values.add(file.records());
        for (int position : columns.parts().keySet()) {
            values.add(part(item, position));
        }
        for (int index : found) {
            if (index < 0) {
                values.add(null);
            } else if (item instanceof Records.Document document) {
                values.add(Json.text(Objects.requireNonNull(((Map<?, ?>) document.tree()).get(names.get(index)))));
            } else {
                values.add(part(item, index + 1));
            }
        }
        return new Row(fields, values);
    }

    /** Finds the named fields in a record, unless it has the same names as the record before it. */
    private void findNamed(Records.Item item, Records reader) throws MalformedFileException {
        List<String> present = item instanceof Records.Document document && document.tree() instanceof Map<?, ?> members
                ? members.keySet().stream().map(String.class::cast).toList()
                : reader.header();
        if (!found.isEmpty() && present.equals(names)) {
            return;
        } else if (shapes.size() >= MAX_SHAPES) {
            shapes.clear();
        }
        List<Integer> indexes = shapes.computeIfAbsent(
                present, key -> NamedField.find(columns.named().keySet(), key));
        Optional<String> ambiguity = NamedField.ambiguity(columns.named().keySet(), indexes);
        if (ambiguity.isPresent()) {
            throw MalformedFileException.ofRecord(
                    ambiguity.get(), reader.spot(0).orElse(Records.Spot.START), NamedField.REMEDY);
        }
        names = present;
        found = indexes;
    }

    static @Nullable String part(Records.Item item, int position) {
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
                object.put(HeaderNames.positional(i), value);
            }
        }
        return Json.text(object);
    }

    @Override
    public void close() {
        Records open = records;
        records = null;
        try {
            if (open != null) {
                open.close();
            }
        } catch (IOException e) {
            throw Objects.requireNonNull(file).file().failure(e);
        }
    }
}
