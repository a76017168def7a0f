package dev.firn.cli.internal.start;

import com.sun.net.httpserver.HttpServer;
import dev.firn.cli.internal.command.FirnCommand;
import dev.firn.cli.internal.command.Terminal;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.Writer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Map;

/** A small job that the launcher runs once, with no environment, so that the JVM can archive the classes that jobs load. */
public final class TrainingRun {
    private static final String JOB = """
            CREATE TABLE t (k INT, v NUMBER(9,2), s STRING, d DATE, j VARIANT);
            INSERT INTO t SELECT column1, 1.5, 'a', CURRENT_DATE, {'a': [1]} FROM VALUES (1), (2), (3), (4), (5);
            CREATE DYNAMIC TABLE d TARGET_LAG = '1 minute' AS
              SELECT a.k, SUM(b.v * 2) AS v, COUNT(*) AS n FROM t a JOIN t b ON a.k = b.k, LATERAL FLATTEN(a.j:a) GROUP BY a.k;
            MERGE INTO t USING (SELECT 1 AS k) s ON t.k = s.k WHEN MATCHED THEN UPDATE SET v = 2;
            DELETE FROM t WHERE k = 2""";

    private TrainingRun() {}

    /** Takes an empty folder, which the caller deletes. */
    public static void main(String[] arguments) throws IOException {
        String lake = Path.of(arguments[0]).resolve("lake").toString();
        System.setProperty("user.home", arguments[0]);
        run(lake, JOB);
        run(lake, "ALTER DYNAMIC TABLE d REFRESH; SELECT * FROM d ORDER BY k");
        // A bucket that refuses everything is enough to load the S3 client.
        HttpServer bucket = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        bucket.createContext("/", exchange -> {
            exchange.getRequestBody().readAllBytes();
            exchange.sendResponseHeaders(403, -1);
            exchange.close();
        });
        bucket.start();
        run(lake, """
                CREATE EXTERNAL VOLUME v STORAGE_LOCATIONS = ((NAME = 'v' STORAGE_PROVIDER = 'S3COMPAT'
                  STORAGE_BASE_URL = 's3compat://training/' STORAGE_ENDPOINT = 'http://127.0.0.1:%s'
                  CREDENTIALS = (AWS_KEY_ID = 'none' AWS_SECRET_KEY = 'none')));
                CREATE ICEBERG TABLE remote (k INT) EXTERNAL_VOLUME = 'v'""".formatted(bucket.getAddress().getPort()));
        bucket.stop(0);
        System.exit(0);
    }

    private static void run(String lake, String script) {
        Terminal silent = new Terminal(
                InputStream.nullInputStream(),
                Writer.nullWriter(),
                new PrintWriter(System.err, true, StandardCharsets.UTF_8),
                Map.of());
        FirnCommand.execute(silent, "--lake", lake, "sql", script);
    }
}
