package dev.firn.examples;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.api.Row;
import dev.firn.dml.ManagedTable;
import dev.firn.dml.Upsert;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Types;

/** Keeps a copy of a database's table from batches of its change log, and a dynamic table on that copy. */
public final class ChangeDataJob {
    private static final Record CHANGE = GenericRecord.create(new Schema(
            Types.NestedField.required(1, "id", Types.LongType.get()),
            Types.NestedField.required(2, "lsn", Types.LongType.get()),
            Types.NestedField.required(3, "country", Types.StringType.get()),
            Types.NestedField.required(4, "is_deleted", Types.BooleanType.get())));

    private static final Upsert BY_ID = Upsert.byKey("id").orderedBy("lsn").deletedWhen("is_deleted");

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
    static List<Row> run(Session session) {
        session.executeScript("""
                CREATE SCHEMA IF NOT EXISTS change_data;
                CREATE ICEBERG TABLE IF NOT EXISTS change_data.customers (id BIGINT, lsn BIGINT, country STRING);

                CREATE OR ALTER DYNAMIC ICEBERG TABLE change_data.countries TARGET_LAG = '1 minute' AS
                SELECT country, COUNT(*) AS customers FROM change_data.customers GROUP BY country""");

        // A batch's id commits with its rows, so a batch that is delivered twice is applied once.
        ManagedTable customers = session.table("change_data.customers");
        customers.batch("lsn-3").upsert(List.of(put(1, 1, "NO"), put(2, 2, "NO"), put(3, 3, "PE")), BY_ID);

        // Customer 1 moves twice, and the log says so out of order. Customer 3 leaves.
        Record gone = put(3, 6, "PE").copy("is_deleted", true);
        customers.batch("lsn-6").upsert(List.of(put(1, 5, "NP"), put(1, 4, "CH"), gone), BY_ID);

        session.dynamicTable("change_data.countries").refresh();
        return session.query("SELECT * FROM change_data.countries ORDER BY country")
                .toList();
    }

    private static Record put(long id, long lsn, String country) {
        return CHANGE.copy(Map.of("id", id, "lsn", lsn, "country", country, "is_deleted", false));
    }
}
