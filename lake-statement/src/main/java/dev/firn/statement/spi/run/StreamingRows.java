package dev.firn.statement.spi.run;

import dev.firn.api.Field;
import dev.firn.api.Row;
import dev.firn.api.Rows;
import dev.firn.sql.spi.syntax.SqlText;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;

/** A query's rows as its caller gets them. The last row, a failure, or closing them ends the execution. */
final class StreamingRows implements Rows {
    private final List<Field> fields;
    private final Iterator<Row> source;
    private final Execution execution;
    private final SqlText text;
    private boolean exhausted;

    StreamingRows(Rows rows, Execution execution, SqlText text) {
        this.fields = rows.fields();
        this.source = rows.iterator();
        this.execution = execution;
        this.text = text;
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
                if (!exhausted && !execution.fetch(text, source::hasNext)) {
                    exhausted = true;
                    close();
                }
                return !exhausted;
            }

            @Override
            public Row next() {
                if (!hasNext()) {
                    throw new NoSuchElementException();
                }
                return execution.fetch(text, source::next);
            }
        };
    }

    @Override
    public void close() {
        execution.close();
    }
}
