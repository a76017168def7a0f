package dev.firn.examples;

import dev.firn.JobResult;
import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.api.SqlType;
import dev.firn.dml.TableSpec;
import dev.firn.dynamic.DynamicTableSpec;
import dev.firn.external.FileFormatSpec;
import dev.firn.external.StageSpec;
import java.time.Duration;

/**
 * A job for cron or Airflow that owns no disk: the lakehouse is in a bucket, beside the files that it loads. Each run
 * loads the visits that have arrived, and brings a dynamic table up to date. Spark and Trino read it through {@code firn
 * serve}.
 */
public final class ScheduledJob {
    private ScheduledJob() {}

    /** Takes the bucket's name. The server, keys and region come from the {@code AWS_*} variables. */
    public static void main(String[] arguments) {
        if (arguments.length != 1) {
            throw new IllegalArgumentException("Usage: ScheduledJob BUCKET");
        }
        String bucket = "s3://" + arguments[0];
        try (Lakehouse lake = Lakehouse.open(bucket + "/lakehouse");
                Session session = lake.session()) {
            session.stages()
                    .createOrAlter(
                            StageSpec.named("arrivals").at(bucket + "/visits/").format(FileFormatSpec.json()));
            session.tables()
                    .createOrAlter(TableSpec.named("visits")
                            .column("page", SqlType.VARCHAR)
                            .column("seconds", SqlType.INT32));
            session.dynamicTables()
                    .createOrAlter(
                            DynamicTableSpec.named("pages")
                                    .targetLag(Duration.ofHours(1))
                                    .query(
                                            "SELECT page, COUNT(*) AS visits, SUM(seconds) AS seconds FROM visits GROUP BY page"));

            // Each file loads once, even if a run is killed or two overlap.
            session.execute("COPY INTO visits FROM @arrivals MATCH_BY_COLUMN_NAME = CASE_INSENSITIVE");
            System.out.println(session.dynamicTable("pages").refresh().action());

            // Compaction and expiry, when they are due.
            for (JobResult job : lake.runDue()) {
                job.failure().ifPresent(failure -> {
                    throw failure;
                });
            }
        }
    }
}
