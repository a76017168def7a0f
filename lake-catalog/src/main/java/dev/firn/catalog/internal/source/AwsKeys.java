package dev.firn.catalog.internal.source;

import dev.firn.catalog.spi.integration.CatalogSources.Aws;
import java.net.URI;
import java.util.Map;
import java.util.Optional;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.sts.StsClient;
import software.amazon.awssdk.services.sts.StsClientBuilder;
import software.amazon.awssdk.services.sts.auth.StsAssumeRoleCredentialsProvider;

/**
 * Gives the credentials that sign the requests to Glue and to a SigV4 catalog. Iceberg's AWS clients make it by name, and integrations
 * store that name, so this class must not be moved or renamed.
 */
public final class AwsKeys implements AwsCredentialsProvider, AutoCloseable {

    private final AwsCredentialsProvider keys;

    private final Optional<StsClient> sts;

    private AwsKeys(AwsCredentialsProvider keys, Optional<StsClient> sts) {
        this.sts = sts;
        this.keys = keys;
    }

    public static AwsKeys create(Map<String, String> properties) {
        AwsCredentialsProvider own = own(properties);
        if (!properties.containsKey(Aws.ROLE)) {
            return new AwsKeys(own, Optional.empty());
        }
        StsClientBuilder sts = StsClient.builder().credentialsProvider(own);
        Optional.ofNullable(properties.get(Aws.REGION)).map(Region::of).ifPresent(sts::region);
        Optional.ofNullable(properties.get(Aws.STS_ENDPOINT)).map(URI::create).ifPresent(sts::endpointOverride);
        StsClient client = sts.build();
        return new AwsKeys(
                StsAssumeRoleCredentialsProvider.builder()
                        .stsClient(client)
                        .refreshRequest(request -> request.roleArn(properties.get(Aws.ROLE))
                                .externalId(properties.get(Aws.EXTERNAL_ID))
                                .roleSessionName("firn"))
                        .build(),
                Optional.of(client));
    }

    @Override
    public void close() {
        sts.ifPresent(StsClient::close);
    }

    private static AwsCredentialsProvider own(Map<String, String> properties) {
        String id = properties.get(Aws.KEY_ID);
        if (id == null) {
            return DefaultCredentialsProvider.builder().build();
        }
        return StaticCredentialsProvider.create(
                properties.containsKey(Aws.TOKEN)
                        ? AwsSessionCredentials.create(id, properties.get(Aws.SECRET_KEY), properties.get(Aws.TOKEN))
                        : AwsBasicCredentials.create(id, properties.get(Aws.SECRET_KEY)));
    }

    @Override
    public AwsCredentials resolveCredentials() {
        return keys.resolveCredentials();
    }
}
