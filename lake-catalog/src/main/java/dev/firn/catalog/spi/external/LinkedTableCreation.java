package dev.firn.catalog.spi.external;

import dev.firn.api.ErrorCode;
import dev.firn.catalog.internal.connection.CatalogConnection;
import dev.firn.catalog.internal.connection.CommitMarkers;
import dev.firn.catalog.spi.Transaction;
import dev.firn.catalog.spi.iceberg.TableChange;
import dev.firn.catalog.spi.integration.CatalogIntegration;
import dev.firn.catalog.spi.integration.TableAddress;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Kinds.ExternalVolume;
import dev.firn.catalog.spi.schema.NewTable;
import dev.firn.catalog.spi.schema.SchemaMapping;
import dev.firn.catalog.spi.schema.TableLayout;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.catalog.spi.table.IcebergTables;
import dev.firn.catalog.spi.table.TableOrigin;
import dev.firn.catalog.spi.table.TablePointer;
import dev.firn.catalog.spi.table.TableVolumes;
import dev.firn.volume.spi.Volume;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;

/** Stages a new table of a catalog-linked database. The catalog gets it at the commit, together with its first rows. */
final class LinkedTableCreation {
    private static final Pattern COLUMN_PROPERTY = Pattern.compile("firn\\.column\\.(\\d+)\\.(.*)");

    private final Transaction transaction;
    private final CatalogObject<?> owner;
    private final TableLayout layout;

    LinkedTableCreation(Transaction transaction, CatalogObject<?> owner, TableLayout layout) {
        this.transaction = transaction;
        this.owner = owner;
        this.layout = layout;
    }

    IcebergTable stage(NewTable table, TableOrigin origin) {
        IcebergTables tables = transaction.tables();
        ExternallyManagedTables external = ExternallyManagedTables.of(transaction);
        TablePointer pointer = TableRegistrations.of(transaction).pointer(owner, layout.volume(), origin);
        TableRegistrations.of(transaction).store(owner, pointer);
        CatalogObject<ExternalVolume> volume = external.volume(pointer.volumeId());
        TableVolumes.checkWritable(volume);
        // The table's files are its catalog's to look after.
        TableMetadata wanted = TableMetadata.buildFrom(table.metadata("unplaced"))
                .removeProperties(Set.of(TableProperties.GC_ENABLED))
                .build();
        Optional<String> location =
                location(origin, tables.volumes().home(volume).volume());
        TableAddress address = origin.address(pointer.volumeId());
        boolean replaces = LinkedDatabases.of(transaction).takeOver(address);
        if (tables.isRehearsal()) {
            // The catalog is not asked to stage a table that will never be committed.
            return tables.stage(new IcebergTable(
                    owner,
                    tables.volumes().home(volume),
                    new IcebergTable.Base(pointer.at("", Instant.EPOCH), 0, wanted)));
        } else if (replaces) {
            Optional<CatalogConnection.Loaded> old = external.look(address);
            if (old.isPresent()) {
                IcebergTable replaced = external.at(owner, volume, pointer, 0, old.get());
                return tables.stage(replaced.after(
                        replacement(wanted, location.orElse(replaced.metadata().location()))));
            }
        }
        CatalogConnection.Loaded staged = external.connect(address).stage(address.identifier(), wanted, location);
        return tables.stage(external.at(
                owner,
                volume,
                pointer.at("", Instant.EPOCH),
                0,
                new CatalogConnection.Loaded(
                        TableMetadataParser.fromJson(TableMetadataParser.toJson(staged.metadata())),
                        staged.operations())));
    }

    /** Without a BASE_LOCATION, the catalog chooses. */
    private Optional<String> location(TableOrigin origin, Volume volume) {
        if (layout.baseLocation().isPresent()
                && CatalogIntegration.enabled(origin.integration(), transaction.objects())
                        .definition()
                        .volumeId()
                        .isPresent()) {
            throw ErrorCode.INVALID_OPTION.error(
                    "A table of a file-based catalog takes no BASE_LOCATION, as its name is its folder");
        }
        return layout.baseLocation()
                .map(base -> volume.resolve(transaction.tables().volumes().newFolder(owner, Optional.of(base))));
    }

    /** One commit, after which the table is empty and has the new columns, under ids that Iceberg chooses. */
    private TableChange replacement(TableMetadata wanted, String location) {
        return table -> {
            TableOperations operations = ((HasTableOperations) table).operations();
            TableMetadata old = operations.current();
            if (old.formatVersion() > wanted.formatVersion()) {
                throw ErrorCode.INVALID_OPTION
                        .error("A table of Iceberg version " + old.formatVersion()
                                + " cannot be replaced by an earlier one")
                        .withRemedy("Give that ICEBERG_VERSION, or drop the table first.");
            }
            TableMetadata next = old.buildReplacement(
                    wanted.schema(),
                    wanted.spec(),
                    wanted.sortOrder(),
                    location,
                    Map.of(TableProperties.FORMAT_VERSION, String.valueOf(wanted.formatVersion())));
            Map<String, String> properties = renumbered(wanted, next.schema());
            Set<String> outdated = old.properties().keySet().stream()
                    .filter(key -> key.startsWith("firn.") || key.equals(TableProperties.DEFAULT_NAME_MAPPING))
                    .filter(key -> !properties.containsKey(key) && !CommitMarkers.isKey(key))
                    .collect(Collectors.toSet());
            operations.commit(
                    old,
                    TableMetadata.buildFrom(next)
                            .removeProperties(outdated)
                            .setProperties(properties)
                            .build());
        };
    }

    private static Map<String, String> renumbered(TableMetadata wanted, Schema schema) {
        Map<String, String> properties = new HashMap<>();
        wanted.properties().forEach((key, value) -> {
            Matcher column = COLUMN_PROPERTY.matcher(key);
            if (column.matches()) {
                String path = wanted.schema().findColumnName(Integer.parseInt(column.group(1)));
                properties.put(SchemaMapping.key(schema.findField(path).fieldId(), column.group(2)), value);
            } else {
                properties.put(key, value);
            }
        });
        return properties;
    }
}
