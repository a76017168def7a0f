package dev.firn.statement.spi.run;

import dev.firn.api.Rows;
import dev.firn.api.spi.BatchedRows;
import dev.firn.api.spi.batch.RowBatch;
import dev.firn.sql.spi.syntax.SqlText;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A query's rows as its caller gets them. The last row, a failure, or closing them ends the execution. */
final class StreamingRows extends BatchedRows {
    private final Supplier<@Nullable RowBatch> source;
    private final Execution execution;
    private final SqlText text;

    StreamingRows(Rows rows, Execution execution, SqlText text) {
        super(rows.fields());
        this.source = batchesOf(rows);
        this.execution = execution;
        this.text = text;
    }

    /** Rows that have been fetched are withheld too once the execution has stopped. Fetching then gives the error. */
    @Override
    protected void check() {
        if (execution.hasStopped()) {
            fetch();
        }
    }

    @Override
    protected @Nullable RowBatch fetch() {
        RowBatch batch =
                execution.fetch(text, () -> Optional.ofNullable(source.get())).orElse(null);
        if (batch == null) {
            close();
        }
        return batch;
    }

    @Override
    public void close() {
        execution.close();
    }
}
