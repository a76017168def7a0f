package dev.firn.statement.internal.volume;

import dev.firn.api.ErrorCode;
import dev.firn.sql.spi.syntax.Alteration;
import dev.firn.sql.spi.syntax.Option;
import dev.firn.sql.spi.syntax.Options;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.spi.Result;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.ddl.AlterStatements;
import dev.firn.statement.spi.ddl.Ddl;
import dev.firn.statement.spi.ddl.StorageOptions;
import dev.firn.volume.StorageSpec;
import dev.firn.volume.VolumeSpec;
import dev.firn.volume.spi.location.StorageLocation;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** ALTER EXTERNAL VOLUME. */
final class AlterVolume {
    private final VolumeSpec volume;
    private final List<Map.Entry<String, StorageSpec>> locations;

    private AlterVolume(VolumeSpec volume) {
        this.volume = volume;
        this.locations = new ArrayList<>(volume.locations());
    }

    static Result execute(Statement.Alter alter, StatementContext context) {
        VolumeService service = new VolumeService();
        return AlterStatements.alter(
                service.kind(),
                alter,
                context,
                volume -> Ddl.alter(
                        service,
                        volume,
                        new AlterVolume(Ddl.describe(service, volume, context)).changed(alter),
                        context));
    }

    private VolumeSpec changed(Statement.Alter alter) {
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
        return volume.locations(locations);
    }

    private VolumeSpec set(Options options) {
        VolumeSpec changed = volume.allowWrites(options.flag("ALLOW_WRITES").orElse(volume.allowWrites()))
                .comment(options.text("COMMENT").orElse(volume.comment()));
        options.finish();
        return changed;
    }

    private void add(Option option) {
        Map.Entry<String, StorageSpec> added = VolumeSql.location(new Options(List.of(option), option.position())
                .group(option.name())
                .orElseThrow());
        if (names().contains(added.getKey())) {
            throw ErrorCode.INVALID_OPTION
                    .error("External volume " + volume.name() + " already has a location named '" + added.getKey()
                            + "'")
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
        locations.remove(index);
    }

    /** Changes as whom a location is reached, and never where it is. */
    private void update(int index, Options options) {
        StorageLocation old = locations.get(index).getValue().location();
        StorageLocation changed = old.withCredentials(
                        StorageOptions.credentials(options).orElse(old.credentials()))
                .withRole(StorageOptions.role(options).orElse(old.role()));
        options.finish();
        locations.set(index, Map.entry(locations.get(index).getKey(), new StorageSpec(changed)));
    }

    private List<String> names() {
        return locations.stream().map(Map.Entry::getKey).toList();
    }

    private int indexOf(String name) {
        if (!names().contains(name)) {
            throw ErrorCode.OBJECT_NOT_FOUND
                    .error("External volume " + volume.name() + " has no location named '" + name + "'")
                    .on(volume.name())
                    .withRemedy("It has " + String.join(", ", names()) + ".");
        }
        return names().indexOf(name);
    }
}
