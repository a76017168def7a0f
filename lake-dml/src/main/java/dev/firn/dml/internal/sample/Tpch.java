package dev.firn.dml.internal.sample;

import dev.firn.api.Field;
import dev.firn.api.Row;
import dev.firn.api.SqlType;
import dev.firn.catalog.spi.schema.TableColumn;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.stream.StreamSupport;

/** The tables of TPC-H at scale 1. No other class needs the generator, which is optional. */
final class Tpch {
    private Tpch() {}

    static List<TableColumn> columns(String table) {
        return generator(table).getColumns().stream()
                .map(column -> TableColumn.of(column.getColumnName().toUpperCase(Locale.ROOT), type(column)))
                .toList();
    }

    static Iterator<Row> rows(String table, List<Field> fields) {
        return rows(generator(table), fields);
    }

    private static TpchTable<?> generator(String table) {
        return TpchTable.getTable(table.toLowerCase(Locale.ROOT));
    }

    private static SqlType type(TpchColumn<?> column) {
        return switch (column.getType().getBase()) {
            case IDENTIFIER, INTEGER -> SqlType.BIGINT;
            case DATE -> SqlType.DATE;
            case DOUBLE -> SqlType.decimal(12, 2);
            case VARCHAR -> SqlType.VARCHAR;
        };
    }

    private static <E extends TpchEntity> Iterator<Row> rows(TpchTable<E> table, List<Field> fields) {
        List<TpchColumn<E>> columns = table.getColumns();
        return StreamSupport.stream(table.createGenerator(1, 1, 1).spliterator(), false)
                .map(row -> new Row(
                        fields,
                        columns.stream().map(column -> value(column, row)).toList()))
                .iterator();
    }

    private static <E extends TpchEntity> Object value(TpchColumn<E> column, E row) {
        return switch (column.getType().getBase()) {
            case IDENTIFIER -> column.getIdentifier(row);
            case INTEGER -> (long) column.getInteger(row);
            case DATE -> LocalDate.ofEpochDay(column.getDate(row));
            case DOUBLE -> BigDecimal.valueOf(Math.round(column.getDouble(row) * 100), 2);
            case VARCHAR -> column.getString(row);
        };
    }
}
