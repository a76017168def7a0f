package dev.firn.catalog.spi.served;

import dev.firn.catalog.spi.iceberg.FileNames;
import dev.firn.catalog.spi.iceberg.ScratchName;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.object.ObjectLookup;
import dev.firn.volume.spi.OpenVolumes;
import dev.firn.volume.spi.Volume;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.UpdateRequirement;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NoSuchTableException;

/**
 * The scratch tables of running statements, as a cluster sees them. Each is found from its {@linkplain ScratchName name},
 * so registering and dropping one change nothing, and any server of the lakehouse can answer for it. They are never
 * listed: to know the name is the right to use the table.
 */
public final class ServedScratch {
    private static final Namespace NAMESPACE = Namespace.of(ScratchName.NAMESPACE);

    private final ObjectLookup objects;
    private final OpenVolumes volumes;

    ServedScratch(ObjectLookup objects, OpenVolumes volumes) {
        this.objects = objects;
        this.volumes = volumes;
    }

    public static boolean is(Namespace namespace) {
        return namespace.equals(NAMESPACE);
    }

    public static boolean is(TableIdentifier table) {
        return is(table.namespace()) && ScratchName.parse(table.name()).isPresent();
    }

    public TableMetadata load(TableIdentifier table) {
        return name(table).current(volume(table)).orElseThrow(() -> noSuchTable(table));
    }

    /** Commits a change, whose metadata file goes in the table's own folder whatever the change says. */
    public TableMetadata commit(
            TableIdentifier table, List<UpdateRequirement> requirements, List<MetadataUpdate> updates) {
        TableMetadata base = load(table);
        String json = TableMetadataParser.toJson(ClientUpdates.apply(base, requirements, updates));

        Volume volume = volume(table);
        int version = Math.toIntExact(FileNames.number(base.metadataFileLocation())) + 1;
        String file = name(table).location(volume) + "/metadata/" + ScratchName.metadataFile(version);
        volume.write(file, json.getBytes(StandardCharsets.UTF_8));
        return TableMetadataParser.fromJson(file, json);
    }

    private static ScratchName name(TableIdentifier table) {
        return ScratchName.parse(table.name()).orElseThrow(() -> noSuchTable(table));
    }

    private Volume volume(TableIdentifier table) {
        return objects.byId(Kinds.EXTERNAL_VOLUME, name(table).volumeId())
                .map(volume -> volumes.open(volume.definition().active()))
                .orElseThrow(() -> noSuchTable(table));
    }

    private static NoSuchTableException noSuchTable(TableIdentifier table) {
        return new NoSuchTableException("Table does not exist: %s", table);
    }
}
