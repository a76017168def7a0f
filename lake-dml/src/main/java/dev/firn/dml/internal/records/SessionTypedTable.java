package dev.firn.dml.internal.records;

import dev.firn.api.TypedRows;
import dev.firn.dml.TypedTable;
import dev.firn.dml.TypedWrites;
import java.util.Optional;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;

/** A table whose rows are of one Java class, as one session reaches it. */
final class SessionTypedTable<T> extends SessionWrites<T> implements TypedTable<T> {
    private final SessionTable table;
    private final Class<T> type;

    SessionTypedTable(SessionTable table, Class<T> type) {
        super(table.name, table.runner, RecordFormats.of(type), Optional.empty());
        this.table = table;
        this.type = type;
    }

    @Override
    public TypedWrites<T> batch(String id) {
        return new SessionWrites<>(name, runner, format, Optional.of(id));
    }

    @Override
    public TypedRows<T> scan() {
        return scan(Expressions.alwaysTrue());
    }

    @Override
    public TypedRows<T> scan(Expression filter) {
        return table.scan(filter, format::scanned).as(type);
    }
}
