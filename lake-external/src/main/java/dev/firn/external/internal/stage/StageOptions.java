package dev.firn.external.internal.stage;

import dev.firn.api.FirnException;
import dev.firn.external.internal.ObjectLink;
import dev.firn.external.internal.format.FormatChoice;
import dev.firn.sql.spi.syntax.Options;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.ddl.StorageOptions;
import dev.firn.volume.spi.location.Credentials;
import dev.firn.volume.spi.location.Encryption;
import dev.firn.volume.spi.location.StorageLocation;
import java.util.Optional;
import java.util.stream.Stream;

/** Turns the options of CREATE STAGE and ALTER STAGE, and those beside a URL in COPY, into a {@link StageDefinition}. */
final class StageOptions {
    static final StageDefinition INTERNAL =
            new StageDefinition(Optional.empty(), Optional.empty(), Optional.empty(), false);
    private static final String INTEGRATION = "STORAGE_INTEGRATION";

    /** Internal stages are encrypted as their volume is, under either name. */
    private enum InternalEncryption {
        SNOWFLAKE_FULL,
        SNOWFLAKE_SSE
    }

    private StageOptions() {}

    /** Returns a stage with the options that are given, and otherwise as it was. */
    static StageDefinition set(StageDefinition old, Options options, StatementContext context) {
        options.unsupported("COPY_OPTIONS", "AWS_ACCESS_POINT_ARN", "USE_PRIVATELINK_ENDPOINT");
        Optional<String> url = options.text("URL").or(() -> old.external().map(StorageLocation::url));
        StageDefinition placed = INTERNAL;
        if (url.isPresent()) {
            try {
                placed = at(url.get(), old, options, context);
            } catch (FirnException e) {
                throw e.at(options.position("URL"));
            }
        } else {
            options.group("ENCRYPTION").ifPresent(encryption -> {
                encryption.choice("TYPE", InternalEncryption.class);
                encryption.finish();
            });
            Stream.of(INTEGRATION, "CREDENTIALS", "ENDPOINT")
                    .filter(options.remaining()::contains)
                    .findFirst()
                    .ifPresent(name -> {
                        throw options.invalid(name, "needs a URL");
                    });
        }
        return new StageDefinition(
                placed.external(),
                placed.integration(),
                FormatChoice.read(options, context).or(old::format),
                directory(options).orElse(old.directory()));
    }

    /** Returns a stage at a URL that is reached as the options say. */
    static StageDefinition at(String url, Options options, StatementContext context) {
        return at(url, INTERNAL, options, context);
    }

    private static StageDefinition at(String url, StageDefinition old, Options options, StatementContext context) {

        Optional<Credentials> keys = StorageOptions.credentials(options);
        Optional<ObjectLink> named =
                options.name(INTEGRATION).map(name -> ObjectLink.to(context.require(StorageIntegration.KIND, name)));
        if (keys.isPresent() && named.isPresent()) {
            throw options.invalid("CREDENTIALS", "cannot stand beside " + INTEGRATION);
        }
        StorageLocation bare = StorageLocation.of(url);
        Optional<StorageLocation> before = old.external()
                .filter(location ->
                        location.provider().isS3() && bare.provider().isS3());
        Optional<String> endpoint = options.text("ENDPOINT");
        // Stored keys never go to a server other than the one that they were given for.
        boolean keepsKeys = named.isEmpty() && endpoint.isEmpty();
        Optional<Encryption> encryption = options.remaining().contains("ENCRYPTION")
                ? StorageOptions.encryption(options)
                : before.map(StorageLocation::encryption);
        StorageLocation location = bare.withEncryption(encryption.orElse(null))
                .withEndpoint(
                        endpoint.or(() -> before.map(StorageLocation::endpoint)).orElse(null))
                .withCredentials(
                        keys.or(() -> before.filter(unused -> keepsKeys).map(StorageLocation::credentials))
                                .orElse(null));
        Optional<ObjectLink> integration = keys.isPresent() ? Optional.empty() : named.or(old::integration);
        integration.ifPresent(
                link -> StorageIntegration.admit(link.follow(StorageIntegration.KIND, context.objects()), location));
        StageDefinition placed = new StageDefinition(Optional.of(location), integration, Optional.empty(), false);
        if (!placed.external().equals(old.external()) || !integration.equals(old.integration())) {
            placed.authorize(context);
        }
        return placed;
    }

    /** A directory is listed whenever it is read, so it is current whatever its refresh options say. */
    private static Optional<Boolean> directory(Options options) {
        return options.group("DIRECTORY").map(directory -> {
            boolean enabled = directory.flag("ENABLE").orElseThrow(() -> directory.missing("ENABLE"));
            directory.flag("AUTO_REFRESH");
            directory.flag("REFRESH_ON_CREATE");
            directory.finish();
            return enabled;
        });
    }
}
