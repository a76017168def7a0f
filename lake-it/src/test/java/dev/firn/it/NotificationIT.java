package dev.firn.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.api.Row;
import dev.firn.it.peer.Minio;
import dev.firn.it.peer.Moto;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.Event;
import software.amazon.awssdk.services.s3.model.QueueConfiguration;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.model.QueueAttributeName;

/** A file that is put into a bucket reaches a dynamic table once, by an event alone, through processes that die. */
class NotificationIT {
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final String LISTED =
            "SELECT PARSE_JSON(SYSTEM$PIPE_STATUS('p')):lastListedTimestamp, PARSE_JSON(SYSTEM$EXTERNAL_TABLE_PIPE_STATUS('e')):lastListedTimestamp";

    private final String bucket = "firn-" + UUID.randomUUID();
    private Path lake;

    @BeforeEach
    void choose(@TempDir Path folder) {
        lake = folder.resolve("lake");
    }

    @Test
    void byMiniosWebhook() throws IOException, InterruptedException {
        try (S3Client s3 = Minio.client()) {
            follow(s3, Minio.endpoint(), "arn:minio:sqs::FIRN:webhook", "NOTIFICATION_PROVIDER = WEBHOOK");
        }
    }

    @Test
    void bySqs() throws IOException, InterruptedException {
        URI moto = Moto.endpoint();
        try (S3Client s3 = S3Client.builder()
                        .endpointOverride(moto)
                        .region(Region.US_EAST_1)
                        .forcePathStyle(true)
                        .build();
                SqsClient sqs = SqsClient.builder()
                        .endpointOverride(moto)
                        .region(Region.US_EAST_1)
                        .build()) {
            String name = sqs.createQueue(queue ->
                            queue.queueName(bucket).attributes(Map.of(QueueAttributeName.VISIBILITY_TIMEOUT, "3")))
                    .queueUrl();
            String url = moto.resolve(URI.create(name).getPath()).toString();
            Function<QueueAttributeName, String> attribute =
                    wanted -> sqs.getQueueAttributes(get -> get.queueUrl(url).attributeNames(wanted))
                            .attributes()
                            .getOrDefault(wanted, "");
            follow(
                    s3,
                    moto,
                    attribute.apply(QueueAttributeName.QUEUE_ARN),
                    "NOTIFICATION_PROVIDER = AWS_SQS POLL_INTERVAL_SECONDS = 1 AWS_SQS_URL = '" + url + "'");

            sqs.sendMessage(send -> send.queueUrl(url).messageBody("not an event"));
            try (Lakehouse opened = Lakehouse.open(lake.toString())) {
                assertThat(opened.runDue().stream().flatMap(job -> job.failure().stream()))
                        .singleElement()
                        .asString()
                        .contains("left there");
            }
            assertThat(Integer.parseInt(attribute.apply(QueueAttributeName.APPROXIMATE_NUMBER_OF_MESSAGES))
                            + Integer.parseInt(
                                    attribute.apply(QueueAttributeName.APPROXIMATE_NUMBER_OF_MESSAGES_NOT_VISIBLE)))
                    .isOne();
        }
    }

    private void follow(S3Client s3, URI endpoint, String target, String integration)
            throws IOException, InterruptedException {
        s3.createBucket(create -> create.bucket(bucket));
        s3.putBucketNotificationConfiguration(put -> put.bucket(bucket)
                .notificationConfiguration(all -> all.queueConfigurations(QueueConfiguration.builder()
                        .queueArn(target)
                        .events(Event.S3_OBJECT_CREATED, Event.S3_OBJECT_REMOVED)
                        .build())));
        List<String> listed = define(endpoint, integration);

        put(s3, "in/a b+é%.json", 1);
        int minutes = DoomedServer.Point.values().length;
        for (DoomedServer.Point point : DoomedServer.Point.values()) {
            DoomedServer.run(lake, point, Duration.ofMinutes(minutes--));
        }
        try (FirnServer server = new FirnServer(
                        lake,
                        Map.of("FIRN_TOKEN", Environment.variable("FIRN_IT_WEBHOOK_TOKEN")),
                        List.of("--port=" + Environment.variable("FIRN_IT_WEBHOOK_PORT")));
                Lakehouse opened = Lakehouse.open(lake.toString());
                Session reader = opened.session()) {
            assertThat(server.uri()).isNotEmpty();
            await(reader, "SELECT * FROM totals", "1|1");
            put(s3, "elsewhere/b.json", 100);
            put(s3, "in/c.json", 10);
            await(reader, "SELECT * FROM totals", "2|11");
            s3.deleteObject(delete -> delete.bucket(bucket).key("in/a b+é%.json"));
            await(reader, "SELECT file_name FROM TABLE(EXTERNAL_TABLE_FILES('e'))", "in/c.json");

            assertThat(server.stop()).doesNotContain("Exception");
            assertThat(rows(reader, "SELECT n FROM t ORDER BY n")).containsExactly("1", "10");
            assertThat(rows(reader, LISTED)).as("no listing found the files").isEqualTo(listed);
        }
    }

    /** Creates the objects, lets them make their first listings, and returns when those were. */
    private List<String> define(URI endpoint, String integration) {
        try (Lakehouse opened = DoomedServer.open(lake.toString(), Duration.ofMinutes(4), real -> real);
                Session session = opened.session()) {
            session.executeScript("""
                    ALTER ACCOUNT SET MIN_TARGET_LAG_SECONDS = 1;
                    CREATE NOTIFICATION INTEGRATION events %s;
                    CREATE STAGE s URL = 's3://%s/' ENDPOINT = '%s';
                    CREATE TABLE t (n INT);
                    CREATE PIPE p AUTO_INGEST = TRUE INTEGRATION = 'events'
                      AS COPY INTO t FROM (SELECT $1:n FROM @s/in/) FILE_FORMAT = (TYPE = JSON);
                    CREATE EXTERNAL TABLE e INTEGRATION = 'events' LOCATION = @s/in/ FILE_FORMAT = (TYPE = JSON);
                    CREATE DYNAMIC TABLE totals TARGET_LAG = '3 seconds' AS SELECT COUNT(*) AS c, SUM(n) AS total FROM t
                    """.formatted(integration, bucket, endpoint));
            assertThat(opened.runDue()).allMatch(job -> job.failure().isEmpty());
            return rows(session, LISTED);
        }
    }

    private void put(S3Client s3, String key, int n) {
        s3.putObject(put -> put.bucket(bucket).key(key), RequestBody.fromString("{\"n\": " + n + "}"));
    }

    /** The work is another process's, so there is nothing to wait on but its result. */
    private static void await(Session reader, String query, String row) {
        Instant end = Instant.now().plus(PATIENCE);
        while (!rows(reader, query).equals(List.of(row)) && Instant.now().isBefore(end)) {
            LockSupport.parkNanos(Duration.ofMillis(250).toNanos());
        }
        assertThat(rows(reader, query)).containsExactly(row);
    }

    private static List<String> rows(Session session, String sql) {
        return session.query(sql).toList().stream().map(Row::toString).toList();
    }
}
