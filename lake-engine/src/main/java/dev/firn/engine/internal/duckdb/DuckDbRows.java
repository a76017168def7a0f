package dev.firn.engine.internal.duckdb;

import dev.firn.api.Field;
import dev.firn.api.Row;
import dev.firn.api.Rows;
import dev.firn.volume.internal.Copies;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/** The rows of a running query, fetched as they are read. */
final class DuckDbRows implements Rows {
    /** Shorter than it takes to clear a folder, and long enough for the look to cost nothing. */
    private static final long LOOK_NANOS = 200_000;

    private final DuckDbLink link;
    private final List<Copies> files;
    private final Statement statement;
    private final ResultSet results;
    private final List<Field> fields;
    private final List<DuckDbEncoding> encodings;
    private @Nullable Row next;
    private boolean ended;
    private long lookedAt = System.nanoTime();

    DuckDbRows(DuckDbLink link, Statement statement, List<Field> fields, List<Copies> files) throws SQLException {
        this.files = files;
        this.link = link;
        this.statement = statement;
        this.results = statement.getResultSet();
        this.fields = fields;
        this.encodings =
                fields.stream().map(field -> DuckDbEncoding.of(field.type())).toList();
    }

    @Override
    public List<Field> fields() {
        return fields;
    }

    @Override
    public Iterator<Row> iterator() {
        return new Iterator<>() {
            @Override
            public boolean hasNext() {
                return peek() != null;
            }

            @Override
            public Row next() {
                Row row = peek();
                if (row == null) {
                    throw new NoSuchElementException();
                }
                next = null;
                return row;
            }
        };
    }

    private @Nullable Row peek() {
        if (next == null && !ended) {
            // The engine does not hear a cancellation while it is being fetched from.
            link.cancellation().check();
            restoreFiles();
            try {
                ended = !results.next();
                next = ended ? null : read();
            } catch (SQLException e) {
                throw link.explain(e);
            }
            if (ended && files.stream().anyMatch(Copies::isDamaged)) {
                throw DuckDbWorkspace.lostFiles();
            }
        }
        return next;
    }

    /** The engine opens a file when it comes to it, and rows that were handed out cannot be taken back to start again. */
    private void restoreFiles() {
        if (!files.isEmpty() && System.nanoTime() - lookedAt > LOOK_NANOS) {
            files.forEach(Copies::restore);
            lookedAt = System.nanoTime();
        }
    }

    private Row read() throws SQLException {
        List<@Nullable Object> values = new ArrayList<>(fields.size());
        for (DuckDbEncoding encoding : encodings) {
            Object wire = results.getObject(values.size() + 1);
            values.add(wire == null ? null : encoding.fromWire().apply(wire));
        }
        return new Row(fields, values);
    }

    @Override
    public void close() {
        ended = true;
        try {
            statement.close();
        } catch (SQLException e) {
            throw DuckDbErrors.of(e);
        }
    }
}
