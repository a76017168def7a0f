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

    /** Tells whether a value is the same whenever its record is loaded. A constant time is assumed to be the time of the load. */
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

    /** Returns the values of each record, from a reader that fails at a bad record. */
    Plan rows(FileReader reader);

    /** As {@link #rows}, from a reader that notes bad records. Each row ends in its file's index and its record's number. */
    Plan traced(FileReader reader);

    /** Returns new columns for the rows of listed files. */
    static List<Column> fileColumns() {
        return ListingColumns.ALL.stream().map(Column::of).toList();
    }
}
