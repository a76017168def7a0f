import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.dml.ManagedTable;
import java.util.List;
import org.apache.iceberg.data.GenericRecord;

/** A user's program, run from source. It takes the lakehouse's folder and the URL of a bucket. */
final class Job {
    private Job() {}

    public static void main(String[] arguments) {
        try (Lakehouse lake =
                        Lakehouse.builder().set("default_volume", arguments[1]).open(arguments[0]);
                Session session = lake.session()) {
            session.execute("CREATE ICEBERG TABLE t (k BIGINT, doc VARIANT) ICEBERG_VERSION = 3");
            ManagedTable table = session.table("t");
            table.append(List.of(GenericRecord.create(table.schema()).copy("k", 1L)));
            session.executeScript("""
                    CREATE DYNAMIC TABLE d TARGET_LAG = '1 minute' AS SELECT SUM(k + doc:n::INT) AS total FROM t;
                    INSERT INTO t SELECT 2, {'n': 40}::VARIANT;
                    DELETE FROM t WHERE k = 1;
                    ALTER DYNAMIC TABLE d REFRESH""");
            session.query("SELECT total FROM d").forEach(System.out::println);
        }
    }
}
