package dev.firn.volume.internal.store;

import dev.firn.api.ErrorCode;
import dev.firn.volume.Credentials;
import dev.firn.volume.StorageLocation;
import dev.firn.volume.StorageProvider;
import dev.firn.volume.internal.Urls;
import dev.firn.volume.internal.VolumeSettings;
import java.net.URI;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.regions.providers.AwsProfileRegionProvider;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;

/**
 * Which S3 server to talk to, and as whom. Locations with equal connections share a client.
 *
 * @param endpoint absent for Amazon's own
 * @param credentials absent for the AWS default chain
 */
public record S3Connection(Optional<URI> endpoint, Optional<String> region, Optional<Credentials> credentials) {

    /** Fills in what a location leaves open from the settings, then from the standard variables. */
    public static S3Connection of(StorageLocation location, VolumeSettings settings) {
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
        return new S3Connection(
                endpoint,
                Optional.ofNullable(location.region())
                        .or(() -> firstSet(environment, "AWS_REGION", "AWS_DEFAULT_REGION")),
                Optional.ofNullable(location.credentials()).map(keys -> keys.resolve(environment)));
    }

    /** Tells whether the bucket goes in the path: only Amazon is sure to have a host name for each bucket. */
    public boolean pathStyle() {
        return endpoint.filter(uri -> !uri.getHost().endsWith(".amazonaws.com")).isPresent();
    }

    S3Client newClient() {
        S3ClientBuilder builder = S3Client.builder()
                .httpClientBuilder(Apache5HttpClient.builder().useIdleConnectionReaper(false))
                .region(region.map(Region::of).orElseGet(S3Connection::profileRegion))
                .credentialsProvider(credentials
                        .map(S3Connection::provider)
                        .orElseGet(() -> DefaultCredentialsProvider.builder().build()))
                .crossRegionAccessEnabled(endpoint.isEmpty())
                .forcePathStyle(pathStyle());
        endpoint.ifPresent(builder::endpointOverride);
        return builder.build();
    }

    private static Region profileRegion() {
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

    private static Optional<String> firstSet(Map<String, String> environment, String... names) {
        return Stream.of(names)
                .map(name -> environment.getOrDefault(name, ""))
                .filter(value -> !value.isBlank())
                .findFirst();
    }
}
