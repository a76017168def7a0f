package dev.firn.volume.internal.store;

import dev.firn.api.ErrorCode;
import dev.firn.volume.spi.location.AssumedRole;
import dev.firn.volume.spi.location.Credentials;
import dev.firn.volume.spi.location.Encryption;
import dev.firn.volume.spi.location.StorageLocation;
import dev.firn.volume.spi.location.StorageProvider;
import dev.firn.volume.spi.location.Urls;
import dev.firn.volume.spi.location.VolumeSettings;
import java.net.URI;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.regions.providers.AwsProfileRegionProvider;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;
import software.amazon.awssdk.services.sts.StsClient;
import software.amazon.awssdk.services.sts.StsClientBuilder;
import software.amazon.awssdk.services.sts.auth.StsAssumeRoleCredentialsProvider;

/**
 * Which S3 server to talk to, how, and as whom. Locations with equal connections share a client.
 *
 * @param endpoint absent for Amazon's own
 * @param pathStyle whether the bucket goes in the path, and not in the host's name
 * @param credentials with no reference left in them; absent for the AWS default chain
 * @param stsEndpoint where roles are assumed; absent for Amazon's own
 */
record S3Connection(
        Optional<URI> endpoint,
        boolean pathStyle,
        Optional<String> region,
        Optional<Credentials> credentials,
        Optional<AssumedRole> role,
        Optional<URI> stsEndpoint,
        Optional<Encryption> encryption) {
    private static final Map<StorageProvider, String> OWN_REGIONS =
            Map.of(StorageProvider.S3GOV, "us-gov-west-1", StorageProvider.S3CHINA, "cn-north-1");

    /**
     * Fills in what a location leaves open from the settings, then from the standard AWS variables.
     *
     * @param keys replace the location's keys, and are never read as {@code env:NAME} references
     */
    static S3Connection of(
            StorageLocation location,
            Optional<Credentials> keys,
            Optional<Boolean> pathStyle,
            VolumeSettings settings) {
        Map<String, String> environment = settings.environment();
        Optional<URI> endpoint = Optional.ofNullable(location.endpoint())
                .or(settings::s3Endpoint)
                .or(() -> firstSet(environment, "AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL"))
                .map(Urls::endpoint);
        if (endpoint.isEmpty() && location.provider() == StorageProvider.S3COMPAT) {
            throw ErrorCode.INVALID_OPTION
                    .error("S3-compatible location " + location.url() + " has no endpoint")
                    .withRemedy("Give it one, or set AWS_ENDPOINT_URL.");
        }
        Optional<URI> otherServer = endpoint.filter(uri -> !isAmazon(uri));
        return new S3Connection(
                endpoint,
                // Only Amazon is sure to have a host name for each bucket.
                pathStyle.orElse(otherServer.isPresent()),
                region(location, environment),
                keys,
                Optional.ofNullable(location.role()),
                firstSet(environment, "AWS_ENDPOINT_URL_STS")
                        .map(Urls::endpoint)
                        .or(() -> otherServer),
                Optional.ofNullable(location.encryption()));
    }

    private static Optional<String> region(StorageLocation location, Map<String, String> environment) {
        Optional<String> usual = firstSet(environment, "AWS_REGION", "AWS_DEFAULT_REGION");
        String own = OWN_REGIONS.get(location.provider());
        // Amazon redirects between the regions of a partition, but not from one partition to another.
        return Optional.ofNullable(location.region())
                .or(() -> own == null
                        ? usual
                        : usual.filter(name -> name.matches("(us-gov|cn)-.*")).or(() -> Optional.of(own)));
    }

    boolean isAmazon() {
        return endpoint.map(S3Connection::isAmazon).orElse(true);
    }

    static boolean isAmazon(URI server) {
        return server.getHost().matches(".*\\.amazonaws\\.com(\\.cn)?");
    }

    /** Returns a client, which connects at its first request, and leaves the connections open when it is closed. */
    S3Client newClient(SdkHttpClient http) {
        Region where = region.map(Region::of).orElseGet(S3Connection::profileRegion);
        S3ClientBuilder builder = S3Client.builder()
                .httpClient(http)
                .region(where)
                .credentialsProvider(identity(where, http))
                .crossRegionAccessEnabled(endpoint.isEmpty())
                .forcePathStyle(pathStyle);
        endpoint.ifPresent(builder::endpointOverride);
        if (!isAmazon()) {
            // Many other servers refuse the checksum that the SDK would send after the body.
            builder.requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED);
        }
        return builder.build();
    }

    /** Returns the keys that sign requests. */
    AwsCredentialsProvider identity(Region where, SdkHttpClient http) {
        AwsCredentialsProvider keys = credentials
                .map(S3Connection::provider)
                .orElseGet(() -> DefaultCredentialsProvider.builder().build());
        return role.map(wanted -> assuming(wanted, keys, where, http)).orElse(keys);
    }

    private AwsCredentialsProvider assuming(
            AssumedRole wanted, AwsCredentialsProvider keys, Region where, SdkHttpClient http) {
        StsClientBuilder sts =
                StsClient.builder().httpClient(http).region(where).credentialsProvider(keys);
        stsEndpoint.ifPresent(sts::endpointOverride);
        return StsAssumeRoleCredentialsProvider.builder()
                .stsClient(sts.build())
                .refreshRequest(request -> request.roleArn(wanted.arn())
                        .externalId(wanted.externalId())
                        .roleSessionName("firn"))
                .build();
    }

    static Region profileRegion() {
        try {
            return new AwsProfileRegionProvider().getRegion();
        } catch (SdkClientException e) {
            // Amazon redirects to the bucket's region, and other servers take this one.
            return Region.US_EAST_1;
        }
    }

    private static AwsCredentialsProvider provider(Credentials keys) {
        return StaticCredentialsProvider.create(
                keys.token() == null
                        ? AwsBasicCredentials.create(keys.keyId(), keys.secretKey())
                        : AwsSessionCredentials.create(keys.keyId(), keys.secretKey(), keys.token()));
    }

    static Optional<String> firstSet(Map<String, String> environment, String... names) {
        return Stream.of(names)
                .map(name -> environment.getOrDefault(name, ""))
                .filter(value -> !value.isBlank())
                .findFirst();
    }
}
