package dev.firn.external.internal.stage;

import dev.firn.api.ErrorCode;
import dev.firn.api.Name;
import dev.firn.api.Position;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Privilege;
import dev.firn.external.internal.ObjectLink;
import dev.firn.sql.spi.syntax.ObjectName;
import dev.firn.sql.spi.syntax.Options;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.ddl.DdlWriter;
import dev.firn.statement.spi.ddl.StorageOptions;
import dev.firn.volume.StorageSpec;
import dev.firn.volume.spi.location.Credentials;
import dev.firn.volume.spi.location.Encryption;
import dev.firn.volume.spi.location.StorageLocation;
import java.util.Optional;
import java.util.function.Function;

/** A URL and how it is reached, as a stage, an external table or a COPY gives them. */
public record StageAccess(StorageSpec storage, Optional<Name> integration) {
    static final String INTEGRATION = "STORAGE_INTEGRATION";
    private static final String REGION = "STORAGE_REGION";

    /** Reads the options that go with a URL. Those that are not given stay as they were, if they still apply. */
    public static StageAccess read(String url, Optional<StageAccess> old, Options options) {
        Optional<Credentials> keys = StorageOptions.credentials(options);
        Optional<Name> named = options.name(INTEGRATION).map(ObjectName::name);
        StorageLocation bare = StorageLocation.of(url);
        Optional<StorageLocation> before = old.map(access -> access.storage.location())
                .filter(location ->
                        location.provider().isS3() && bare.provider().isS3());
        Optional<String> endpoint = options.text("ENDPOINT");
        // Stored keys never go to a server other than the one that they were given for.
        Optional<StorageLocation> kept = before.filter(unused -> named.isEmpty() && endpoint.isEmpty());
        Optional<Encryption> encryption = options.remaining().contains("ENCRYPTION")
                ? StorageOptions.encryption(options)
                : before.map(StorageLocation::encryption);
        StorageLocation location = new StorageLocation(
                bare.provider(),
                bare.url(),
                endpoint.or(() -> before.map(StorageLocation::endpoint)).orElse(null),
                options.text(REGION)
                        .or(() -> before.map(StorageLocation::region))
                        .orElse(null),
                keys.or(() -> kept.map(StorageLocation::credentials)).orElse(null),
                StorageOptions.role(options)
                        .or(() -> kept.map(StorageLocation::role))
                        .orElse(null),
                encryption.orElse(null));
        return new StageAccess(
                new StorageSpec(location),
                named.or(() -> old.filter(unused -> keys.isEmpty()).flatMap(StageAccess::integration)));
    }

    /** Writes what {@link #read} reads, after the URL under the name of an option. */
    public void write(String urlOption, DdlWriter ddl) {
        StorageLocation location = storage.location();
        ddl.option(urlOption, location.url())
                .option(INTEGRATION, integration)
                .option("ENDPOINT", location.endpoint())
                .option(REGION, location.region());
        StorageOptions.write(location.role(), ddl);
        StorageOptions.write(location.encryption(), ddl);
        StorageOptions.write(location.credentials(), ddl);
    }

    /** Returns the access of an external stage, with its keys only if the session owns the object that stores it. */
    public static StageAccess of(StageDefinition stage, CatalogObject<?> holder, StatementContext context) {
        StorageLocation location = stage.location();
        return new StageAccess(
                new StorageSpec(
                        context.rights().has(holder, Privilege.OWNERSHIP) ? location : location.withCredentials(null)),
                stage.integration().map(link -> link.currentName(context.objects())));
    }

    /**
     * Returns a stage with this access and no other option, if the session may make one.
     *
     * @param old the stage that is being altered; what it has already takes no privilege to keep
     * @param positions where each option stands in the statement
     */
    public StageDefinition define(
            Optional<StageDefinition> old, Function<String, Position> positions, StatementContext context) {
        StorageLocation location = storage.location();
        Optional<ObjectLink> link = integration.map(name -> ObjectLink.to(
                StorageIntegration.KIND,
                name,
                old.flatMap(StageDefinition::integration),
                positions.apply(INTEGRATION),
                context));
        if (link.isPresent() && (location.credentials() != null || location.role() != null)) {
            String option = location.credentials() != null ? "CREDENTIALS" : StorageOptions.ROLE;
            throw ErrorCode.INVALID_OPTION
                    .error("Option " + option + " cannot stand beside " + INTEGRATION)
                    .at(positions.apply(option));
        }
        link.ifPresent(
                each -> StorageIntegration.admit(each.follow(StorageIntegration.KIND, context.objects()), location));
        StageDefinition stage = new StageDefinition(Optional.of(location), link, Optional.empty(), false);
        if (old.filter(before -> before.external().equals(stage.external())
                        && before.integration().equals(link))
                .isEmpty()) {
            stage.authorize(context);
        }
        return stage;
    }
}
