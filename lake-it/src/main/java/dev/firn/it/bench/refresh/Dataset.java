package dev.firn.it.bench.refresh;

import dev.firn.Session;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;

/**
 * Tables to refresh from. The first column of a dimension is its key, and the keys are consecutive. A scale above 1 is
 * that many copies of the facts under new keys, beside the dimensions of scale 1.
 */
interface Dataset {
    /**
     * A table whose rows each belong to an order.
     *
     * @param key the column with the order's number
     * @param update what an update of an order sets in these rows; empty if it leaves them alone
     */
    record Fact(String table, String key, String update) {
        /** Returns the statement that inserts the orders that meet a condition again, under numbers computed from theirs. */
        String copy(String condition, String number) {
            return "INSERT INTO %1$s SELECT * REPLACE (%3$s AS %2$s) FROM %1$s WHERE %4$s"
                    .formatted(table, key, number, condition);
        }
    }

    String name();

    /** Returns the facts, in groups that share their order numbers. The first table of a group has every order. */
    List<List<Fact>> channels();

    /** Creates and fills the tables, with one copy of the facts, at a scale of at most 1. */
    void load(Session session, double scale) throws IOException, SQLException;
}
