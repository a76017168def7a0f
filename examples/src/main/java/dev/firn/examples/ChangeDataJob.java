package dev.firn.examples;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.dml.TableSpec;
import dev.firn.dml.TypedTable;
import dev.firn.dml.Upsert;
import dev.firn.dynamic.DynamicTable;
import dev.firn.dynamic.DynamicTableSpec;
import dev.firn.statement.SchemaSpec;
import java.time.Duration;
import java.util.List;

/** Keeps a copy of a database's table from batches of its change log, and a dynamic table on that copy. */
public final class ChangeDataJob {
    private static final Upsert BY_ID = Upsert.byKey("id").orderedBy("lsn").deletedWhen("is_deleted");

    /** A row of the copy. */
    record Customer(long id, long lsn, String country) {}

    /** An entry of the change log. */
    record Change(long id, long lsn, String country, boolean isDeleted) {}

    record Country(String country, long customers) {}

    private ChangeDataJob() {}

    /** Takes the lakehouse's location. */
    public static void main(String[] arguments) {
        if (arguments.length != 1) {
            throw new IllegalArgumentException("Usage: ChangeDataJob LAKEHOUSE");
        }
        try (Lakehouse lake = Lakehouse.open(arguments[0]);
                Session session = lake.session()) {
            run(session).forEach(System.out::println);
        }
    }

    /** Applies two batches, and returns the customers of each country. A second run changes nothing. */
    static List<Country> run(Session session) {
        session.schemas().createOrAlter(SchemaSpec.named("change_data"));
        TypedTable<Change> customers = session.tables()
                .createOrAlter(TableSpec.named("customers").columnsOf(Customer.class))
                .as(Change.class);
        DynamicTable countries = session.dynamicTables()
                .createOrAlter(DynamicTableSpec.named("countries")
                        .targetLag(Duration.ofMinutes(1))
                        .query("SELECT country, COUNT(*) AS customers FROM customers GROUP BY country"));

        // A batch's id commits with its rows, so a batch that is delivered twice is applied once.
        customers.batch("lsn-3").upsert(List.of(put(1, 1, "NO"), put(2, 2, "NO"), put(3, 3, "PE")), BY_ID);
        // Customer 1 moves twice, and the log says so out of order. Customer 3 leaves.
        Change gone = new Change(3, 6, "PE", true);
        customers.batch("lsn-6").upsert(List.of(put(1, 5, "NP"), put(1, 4, "CH"), gone), BY_ID);

        countries.refresh();
        return session.query("SELECT * FROM countries ORDER BY country")
                .as(Country.class)
                .toList();
    }

    private static Change put(long id, long lsn, String country) {
        return new Change(id, lsn, country, false);
    }
}
