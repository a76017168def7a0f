package dev.firn.examples;

import dev.firn.JobResult;
import dev.firn.Lakehouse;
import dev.firn.Session;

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
            session.execute(
                    "CREATE STAGE IF NOT EXISTS arrivals URL = ? FILE_FORMAT = (TYPE = JSON)", bucket + "/visits/");
            session.executeScript("""
                    CREATE ICEBERG TABLE IF NOT EXISTS visits (page STRING, seconds INT);

                    CREATE OR ALTER DYNAMIC ICEBERG TABLE pages TARGET_LAG = '1 hour' AS
                    SELECT page, COUNT(*) AS visits, SUM(seconds) AS seconds FROM visits GROUP BY page""");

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
