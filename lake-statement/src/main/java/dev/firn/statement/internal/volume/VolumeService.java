package dev.firn.statement.internal.volume;

import dev.firn.api.ErrorCode;
import dev.firn.catalog.spi.access.ProcessAccess;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.object.Kinds.ExternalVolume;
import dev.firn.catalog.spi.object.Kinds.NamedLocation;
import dev.firn.catalog.spi.object.ObjectKind;
import dev.firn.catalog.spi.object.Privilege;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.ddl.Declaration;
import dev.firn.statement.spi.ddl.ObjectService;
import dev.firn.volume.StorageSpec;
import dev.firn.volume.VolumeSpec;
import dev.firn.volume.spi.location.StorageLocation;
import java.util.List;

/** Creates and changes external volumes. */
final class VolumeService implements ObjectService<Kinds.ExternalVolume, VolumeSpec> {
    @Override
    public ObjectKind<ExternalVolume> kind() {
        return Kinds.EXTERNAL_VOLUME;
    }

    @Override
    public void create(Declaration<ExternalVolume, VolumeSpec> declaration) {
        declaration.create(define(declaration, List.of()));
    }

    @Override
    public void alter(CatalogObject<ExternalVolume> existing, Declaration<ExternalVolume, VolumeSpec> declaration) {
        if (existing.name().equals(Kinds.DEFAULT_VOLUME)) {
            throw existing.error(ErrorCode.OBJECT_IN_USE, "is built in, and cannot be altered")
                    .withRemedy("Use the setting default_volume.");
        }
        ExternalVolume before = existing.definition();
        ExternalVolume after = define(declaration, before.locations());
        if (!place(after.active()).equals(place(before.active()))
                && declaration.context().transaction().tables().volumes().holdsFilesUntilCommit(existing)) {
            throw ErrorCode.OBJECT_IN_USE
                    .error("The active location of " + existing.name()
                            + " holds the files of tables, live or dropped, and cannot be removed")
                    .on(existing.name());
        }
        declaration.update(existing, after);
    }

    /** Returns where the files are, whoever reaches them. */
    private static StorageLocation place(StorageLocation location) {
        return StorageLocation.of(location.provider(), location.url()).withEndpoint(location.endpoint());
    }

    private static ExternalVolume define(
            Declaration<ExternalVolume, VolumeSpec> declaration, List<NamedLocation> known) {
        List<NamedLocation> locations = declaration.spec().locations().stream()
                .map(named -> new NamedLocation(named.getKey(), named.getValue().location()))
                .toList();
        long names = locations.stream().map(NamedLocation::name).distinct().count();
        if (names == 0 || names < locations.size()) {
            throw declaration
                    .source()
                    .invalid(VolumeSql.LOCATIONS, "must hold one location or more, each with a name of its own");
        }
        ProcessAccess process = declaration.context().rights().process();
        locations.stream()
                .filter(named -> !known.contains(named))
                .forEach(named -> process.requireLocation(named.location()));
        return new ExternalVolume(locations, declaration.spec().allowWrites());
    }

    @Override
    public VolumeSpec describe(CatalogObject<ExternalVolume> volume, StatementContext context) {
        boolean owned = context.rights().has(volume, Privilege.OWNERSHIP);
        VolumeSpec spec = VolumeSpec.named(volume.name().toString())
                .allowWrites(volume.definition().allowWrites());
        for (NamedLocation named : volume.definition().locations()) {
            spec = spec.location(
                    named.name(),
                    new StorageSpec(owned ? named.location() : named.location().withCredentials(null)));
        }
        return spec;
    }
}
