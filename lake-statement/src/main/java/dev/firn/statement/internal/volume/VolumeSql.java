package dev.firn.statement.internal.volume;

import dev.firn.api.ErrorCode;
import dev.firn.sql.spi.syntax.Options;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.ddl.DdlWriter;
import dev.firn.statement.spi.ddl.SqlAdapter;
import dev.firn.statement.spi.ddl.StorageOptions;
import dev.firn.volume.StorageSpec;
import dev.firn.volume.VolumeSpec;
import dev.firn.volume.spi.location.AssumedRole;
import dev.firn.volume.spi.location.Credentials;
import dev.firn.volume.spi.location.Encryption;
import dev.firn.volume.spi.location.StorageLocation;
import dev.firn.volume.spi.location.StorageProvider;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** CREATE EXTERNAL VOLUME, read and written. */
final class VolumeSql implements SqlAdapter<VolumeSpec> {
    static final String LOCATIONS = "STORAGE_LOCATIONS";
    static final String PROVIDER = "STORAGE_PROVIDER";
    static final String URL = "STORAGE_BASE_URL";
    static final String ENDPOINT = "STORAGE_ENDPOINT";
    static final String REGION = "STORAGE_REGION";

    @Override
    public VolumeSpec read(Statement.Create create, Options options, StatementContext context) {
        SqlAdapter.requireOptionsOnly(create);
        VolumeSpec spec = VolumeSpec.named(create.name().name().toString());
        for (Options each : options.groups(LOCATIONS).orElseThrow(() -> options.missing(LOCATIONS))) {
            Map.Entry<String, StorageSpec> location = location(each);
            spec = spec.location(location.getKey(), location.getValue());
        }
        return spec.allowWrites(options.flag("ALLOW_WRITES").orElse(true));
    }

    static Map.Entry<String, StorageSpec> location(Options options) {
        return options.position(PROVIDER).locate(() -> {
            StorageProvider provider =
                    StorageProvider.named(options.keyword(PROVIDER).orElseThrow(() -> options.missing(PROVIDER)));
            options.unsupported("STORAGE_AWS_ACCESS_POINT_ARN");
            if (options.flag("USE_PRIVATELINK_ENDPOINT").orElse(false)) {
                throw ErrorCode.UNSUPPORTED
                        .error("USE_PRIVATELINK_ENDPOINT is not supported")
                        .withRemedy("Give the private address as STORAGE_ENDPOINT.");
            }
            if (provider == StorageProvider.AZURE) {
                // Snowflake needs it to ask the tenant for consent. Here the process signs in by itself.
                options.text("AZURE_TENANT_ID");
            }
            Optional<String> name = options.text("NAME");
            Optional<String> url = options.text(URL);
            String endpoint = options.text(ENDPOINT).orElse(null);
            String region = options.text(REGION).orElse(null);
            Credentials keys = StorageOptions.credentials(options).orElse(null);
            AssumedRole role = StorageOptions.role(options).orElse(null);
            Encryption encryption = StorageOptions.encryption(options).orElse(null);
            options.finish();
            return Map.entry(
                    name.orElseThrow(() -> options.missing("NAME")),
                    new StorageSpec(new StorageLocation(
                            provider,
                            url.orElseThrow(() -> options.missing(URL)),
                            endpoint,
                            region,
                            keys,
                            role,
                            encryption)));
        });
    }

    @Override
    public void write(VolumeSpec spec, DdlWriter ddl) {
        List<Object> locations = spec.locations().stream()
                .map(named -> DdlWriter.group(options -> {
                    StorageLocation location = named.getValue().location();
                    options.option("NAME", named.getKey())
                            .option(PROVIDER, location.provider().name())
                            .option(URL, location.url())
                            .option(ENDPOINT, location.endpoint())
                            .option(REGION, location.region());
                    StorageOptions.write(location.role(), options);
                    StorageOptions.write(location.encryption(), options);
                    StorageOptions.write(location.credentials(), options);
                }))
                .toList();
        ddl.option(LOCATIONS, locations).option("ALLOW_WRITES", spec.allowWrites() ? null : false);
    }
}
