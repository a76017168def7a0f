package dev.firn.catalog.internal.source;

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

/** Who signs the requests to Glue and to a SigV4 catalog. Iceberg's AWS clients make it by name. */
public final class AwsKeys implements AwsCredentialsProvider, AutoCloseable {
    /** The property that names this class. Its own properties follow that name and a dot. */
    public static final String PROVIDER = "client.credentials-provider";

    public static final String KEY_ID = "access-key-id";
    public static final String SECRET_KEY = "secret-access-key";
    public static final String TOKEN = "session-token";
    public static final String ROLE = "role-arn";
    public static final String EXTERNAL_ID = "external-id";
    public static final String REGION = "region";
    public static final String STS_ENDPOINT = "sts-endpoint";

    private final AwsCredentialsProvider keys;

    private final Optional<StsClient> sts;

    private AwsKeys(AwsCredentialsProvider keys, Optional<StsClient> sts) {
        this.sts = sts;
        this.keys = keys;
    }

    public static AwsKeys create(Map<String, String> properties) {
        AwsCredentialsProvider own = own(properties);
        if (!properties.containsKey(ROLE)) {
            return new AwsKeys(own, Optional.empty());
        }
        StsClientBuilder sts = StsClient.builder().credentialsProvider(own);
        Optional.ofNullable(properties.get(REGION)).map(Region::of).ifPresent(sts::region);
        Optional.ofNullable(properties.get(STS_ENDPOINT)).map(URI::create).ifPresent(sts::endpointOverride);
        StsClient client = sts.build();
        return new AwsKeys(
                StsAssumeRoleCredentialsProvider.builder()
                        .stsClient(client)
                        .refreshRequest(request -> request.roleArn(properties.get(ROLE))
                                .externalId(properties.get(EXTERNAL_ID))
                                .roleSessionName("firn"))
                        .build(),
                Optional.of(client));
    }

    @Override
    public void close() {
        sts.ifPresent(StsClient::close);
    }

    private static AwsCredentialsProvider own(Map<String, String> properties) {
        String id = properties.get(KEY_ID);
        if (id == null) {
            return DefaultCredentialsProvider.builder().build();
        }
        return StaticCredentialsProvider.create(
                properties.containsKey(TOKEN)
                        ? AwsSessionCredentials.create(id, properties.get(SECRET_KEY), properties.get(TOKEN))
                        : AwsBasicCredentials.create(id, properties.get(SECRET_KEY)));
    }

    @Override
    public AwsCredentials resolveCredentials() {
        return keys.resolveCredentials();
    }
}
