package dev.firn.engine.internal.duckdb;

import dev.firn.api.Field;
import dev.firn.api.FirnException;
import dev.firn.engine.internal.result.ResultRows;
import dev.firn.volume.spi.CachedCopies;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows of a query that DuckDB is running. */
final class DuckDbRows extends ResultRows {
    /** How often the files are checked: sooner than a folder can be cleared, and seldom enough to cost nothing. */
    private static final long CHECK_NANOS = 200_000;

    private final DuckDbLink link;
    private final List<CachedCopies> files;
    private final Statement statement;
    private final List<DuckDbEncoding> encodings;
    private long checkedAt = System.nanoTime();

    DuckDbRows(DuckDbLink link, Statement statement, List<Field> fields, List<CachedCopies> files) throws SQLException {
        super(fields, statement.getResultSet());
        this.files = files;
        this.link = link;
        this.statement = statement;
        this.encodings =
                fields.stream().map(field -> DuckDbEncoding.of(field.type())).toList();
    }

    @Override
    protected boolean advance(ResultSet results) throws SQLException {
        // DuckDB ignores a cancellation while rows are being fetched.
        link.cancellation().check();
        restoreFiles();
        boolean found = results.next();
        if (!found && files.stream().anyMatch(CachedCopies::isDamaged)) {
            throw DuckDbWorkspace.lostFiles();
        }
        return found;
    }

    /**
     * Fetches again any cached file that has been deleted. DuckDB opens a file only when it reaches it, and by then the
     * query cannot start again, because rows have been handed out.
     */
    private void restoreFiles() {
        if (!files.isEmpty() && System.nanoTime() - checkedAt > CHECK_NANOS) {
            files.forEach(CachedCopies::restore);
            checkedAt = System.nanoTime();
        }
    }

    @Override
    protected @Nullable Object value(ResultSet results, int ordinal) throws SQLException {
        Object wire = results.getObject(ordinal + 1);
        return wire == null ? null : encodings.get(ordinal).fromWire().apply(wire);
    }

    @Override
    protected FirnException explain(SQLException failure) {
        return link.explain(failure);
    }

    @Override
    protected void release() {
        try {
            statement.close();
        } catch (SQLException e) {
            throw DuckDbErrors.of(e);
        }
    }
}
