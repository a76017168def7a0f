package dev.firn.external.internal.load;

import dev.firn.external.internal.read.FileReader;
import dev.firn.external.internal.read.record.ListingColumns;
import dev.firn.external.internal.read.record.RecordLayout;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Operation;
import dev.firn.sql.spi.plan.Plan;
import java.util.List;
import java.util.Set;

/** How the records of files become the values of some of a table's columns. */
interface ColumnMapping {
    /** Returns the ordinals of the columns that get values. */
    List<Integer> ordinals();

    RecordLayout layout();

    /** Returns the ordinals of the columns whose values are the same whenever a record is loaded. */
    List<Integer> repeatable();

    /** Tells whether a value is one of those. A time that reads no column is taken for that of the load. */
    static boolean isRepeatable(Expr value, List<Column> files) {
        Set<Column> read = Exprs.columns(value);
        return read.isEmpty()
                ? Exprs.determinism(value) == Operation.Determinism.IMMUTABLE
                        && !value.type().isTemporal()
                : Exprs.determinism(value) != Operation.Determinism.VOLATILE
                        && files.stream()
                                .filter(read::contains)
                                .allMatch(ListingColumns.find(files, ListingColumns.NAME)::equals);
    }

    /** Tells whether each record gives exactly one row. */
    boolean keepsCount();

    /** Returns the values, by a strict reading. */
    Plan rows(FileReader reader);

    /** Returns the values by a lenient reading, and then each row's file index and row number. */
    Plan traced(FileReader reader);

    /** Returns new columns for the rows of listed files. */
    static List<Column> fileColumns() {
        return ListingColumns.ALL.stream()
                .map(field -> Column.of(field.name(), field.type()))
                .toList();
    }
}
