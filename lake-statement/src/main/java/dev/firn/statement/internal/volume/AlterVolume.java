package dev.firn.statement.internal.volume;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.object.Kinds.ExternalVolume;
import dev.firn.catalog.spi.object.Kinds.NamedLocation;
import dev.firn.sql.spi.syntax.Alteration;
import dev.firn.sql.spi.syntax.Option;
import dev.firn.sql.spi.syntax.Options;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.spi.Result;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.ddl.Definitions;
import dev.firn.statement.spi.ddl.StorageOptions;
import dev.firn.volume.spi.location.StorageLocation;
import java.util.ArrayList;
import java.util.List;

/** ALTER EXTERNAL VOLUME. */
final class AlterVolume {
    private final CatalogObject<ExternalVolume> volume;
    private final List<NamedLocation> locations;
    private final Statement.Alter alter;
    private final StatementContext context;

    private AlterVolume(CatalogObject<ExternalVolume> volume, Statement.Alter alter, StatementContext context) {
        this.volume = volume;
        this.locations = new ArrayList<>(volume.definition().locations());
        this.alter = alter;
        this.context = context;
    }

    static Result execute(Statement.Alter alter, StatementContext context) {
        if (alter.names().size() > 1) {
            throw ErrorCode.SYNTAX_ERROR
                    .error("ALTER EXTERNAL VOLUME takes one name")
                    .at(alter.position());
        }
        try {
            Definitions.find(Kinds.EXTERNAL_VOLUME, alter.name(), alter.ifExists(), context)
                    .ifPresent(volume -> context.objects().update(new AlterVolume(volume, alter, context).changed()));
        } catch (FirnException e) {
            throw e.at(alter.name().position());
        }
        return Result.done();
    }

    private CatalogObject<ExternalVolume> changed() {
        if (volume.name().equals(Kinds.DEFAULT_VOLUME)) {
            throw ErrorCode.OBJECT_IN_USE
                    .error(volume.title() + " is built in, and cannot be altered")
                    .on(volume.name())
                    .withRemedy("Use the setting default_volume.");
        }
        Alteration action = alter.action();
        if (action instanceof Alteration.Set set) {
            return set(new Options(set.options(), alter.position()));
        } else if (action instanceof Alteration.AddLocation add) {
            add(add.location());
        } else if (action instanceof Alteration.RemoveLocation remove) {
            remove(indexOf(remove.name()));
        } else if (action instanceof Alteration.UpdateLocation update) {
            update(indexOf(update.name()), new Options(update.options(), alter.position()));
        } else {
            throw ErrorCode.SYNTAX_ERROR.error(
                    "ALTER EXTERNAL VOLUME takes SET, or ADD, REMOVE or UPDATE STORAGE_LOCATION");
        }
        return volume.withDefinition(
                new ExternalVolume(List.copyOf(locations), volume.definition().allowWrites()));
    }

    private CatalogObject<ExternalVolume> set(Options options) {
        boolean allowWrites =
                options.flag("ALLOW_WRITES").orElse(volume.definition().allowWrites());
        String comment = options.text("COMMENT").orElse(volume.comment());
        options.finish();
        return volume.withDefinition(new ExternalVolume(volume.definition().locations(), allowWrites))
                .withComment(comment);
    }

    private void add(Option option) {
        NamedLocation added = VolumeStatements.location(
                new Options(List.of(option), option.position())
                        .group(option.name())
                        .orElseThrow(),
                context);
        if (locations.stream().anyMatch(other -> other.name().equals(added.name()))) {
            throw ErrorCode.INVALID_OPTION
                    .error(volume.title() + " already has a location named '" + added.name() + "'")
                    .on(volume.name());
        }
        locations.add(added);
    }

    private void remove(int index) {
        if (locations.size() == 1) {
            throw ErrorCode.INVALID_OPTION
                    .error("The only location of " + volume.name() + " cannot be removed")
                    .on(volume.name())
                    .withRemedy("Add another first.");
        }
        if (index == 0 && context.transaction().tables().holdsFilesUntilCommit(volume)) {
            throw ErrorCode.OBJECT_IN_USE
                    .error("The active location of " + volume.name()
                            + " holds the files of tables, live or dropped, and cannot be removed")
                    .on(volume.name());
        }
        locations.remove(index);
    }

    /** Changes as whom a location is reached, and never where it is. */
    private void update(int index, Options options) {
        StorageLocation old = locations.get(index).location();
        StorageLocation changed = old.withCredentials(
                        StorageOptions.credentials(options).orElse(old.credentials()))
                .withRole(StorageOptions.role(options).orElse(old.role()));
        options.finish();
        context.rights().process().requireLocation(changed);
        locations.set(index, new NamedLocation(locations.get(index).name(), changed));
    }

    private int indexOf(String name) {
        List<String> names = locations.stream().map(NamedLocation::name).toList();
        if (!names.contains(name)) {
            throw ErrorCode.OBJECT_NOT_FOUND
                    .error(volume.title() + " has no location named '" + name + "'")
                    .on(volume.name())
                    .withRemedy("It has " + String.join(", ", names) + ".");
        }
        return names.indexOf(name);
    }
}
