package dev.firn.it.peer;

import dev.firn.it.Environment;
import java.net.URI;
import java.util.Map;
import java.util.UUID;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;

/** The MinIO that {@code lake-it/run} started. Its keys are in the {@code AWS_*} variables. */
public final class Minio {
    private Minio() {}

    public static URI endpoint() {
        return URI.create(Environment.variable("FIRN_IT_MINIO"));
    }

    public static S3Client client() {
        return S3Client.builder()
                .endpointOverride(endpoint())
                .region(Region.US_EAST_1)
                .forcePathStyle(true)
                .build();
    }

    /** Returns the properties that lead Iceberg's {@code S3FileIO} here. */
    public static Map<String, String> icebergProperties() {
        return Map.of(
                "s3.endpoint", endpoint().toString(), "s3.path-style-access", "true", "client.region", "us-east-1");
    }

    /** Makes an empty bucket, and returns its name. */
    public static String newBucket() {
        String name = "firn-" + UUID.randomUUID();
        try (S3Client s3 = client()) {
            s3.createBucket(request -> request.bucket(name));
        }
        return name;
    }
}
