package dev.firn.engine.internal.remote;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.firn.api.ErrorCode;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.InternalData;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestWriter;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.PartitionSpecParser;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotParser;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.io.FileAppender;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.types.Types;

/**
 * An Iceberg table that exists for one statement, so that a cluster can read some existing files or write new ones. It
 * keeps the field ids that it is given, and its metadata forbids an engine to delete its files.
 *
 * @param specs the partition specs: at least one, numbered from 0. New files follow the first
 * @param deletes delete files, each of which applies to all the data files of its partition
 */
public record ScratchTable(
        int formatVersion,
        Schema schema,
        List<PartitionSpec> specs,
        SortOrder order,
        Map<String, String> properties,
        List<DataFile> data,
        List<DeleteFile> deletes) {
    private static final long SNAPSHOT = 1;
    private static final long DATA_SEQUENCE = 1;
    private static final long DELETE_SEQUENCE = 2;

    /** One field of a partition spec. */
    public record Part(int sourceId, int fieldId, String transform) {}

    /** Returns a table without partitions, order or deletes. */
    public static ScratchTable plain(Schema schema, List<DataFile> data) {
        return new ScratchTable(
                2, schema, List.of(PartitionSpec.unpartitioned()), SortOrder.unsorted(), Map.of(), data, List.of());
    }

    /**
     * Returns a partition spec with exactly these ids, which Iceberg's builder does not let a caller choose. The column
     * names must need no escaping in JSON.
     */
    public static PartitionSpec spec(Schema schema, int id, List<Part> parts) {
        String fields = parts.stream()
                .map(part -> String.format(
                        Locale.ROOT,
                        "{\"source-id\":%d,\"field-id\":%d,\"transform\":\"%s\",\"name\":\"%s\"}",
                        part.sourceId(),
                        part.fieldId(),
                        part.transform(),
                        part.transform().equals("identity")
                                ? schema.findColumnName(part.sourceId())
                                : "_p" + part.fieldId()))
                .collect(Collectors.joining(","));
        return PartitionSpecParser.fromJson(schema, "{\"spec-id\":" + id + ",\"fields\":[" + fields + "]}");
    }

    /** Writes the manifests, and a metadata file with this name, under a location. */
    public void write(FileIO io, String location, String metadataFile) {
        TableMetadata.Builder table = TableMetadata.buildFromEmpty(formatVersion)
                .assignUUID()
                .setLocation(location)
                .setCurrentSchema(schema, schema.highestFieldId())
                .setDefaultPartitionSpec(specs.get(0))
                .setDefaultSortOrder(order)
                .setProperties(properties)
                .setProperties(Map.of(TableProperties.GC_ENABLED, "false"));
        specs.forEach(table::addPartitionSpec);
        String folder = location + "/metadata/";
        if (!data.isEmpty()) {
            try {
                table.setBranchSnapshot(snapshot(io, folder), SnapshotRef.MAIN_BRANCH);
            } catch (IOException e) {
                throw ErrorCode.STORAGE_FAILURE
                        .error("Cannot write a scratch table in " + location)
                        .causedBy(e);
            }
        }
        TableMetadataParser.overwrite(table.discardChanges().build(), io.newOutputFile(folder + metadataFile));
    }

    /**
     * Writes the snapshot by hand. One delete file may be listed in two partitions here, and Iceberg's own operations
     * would drop the second entry as a duplicate.
     */
    private Snapshot snapshot(FileIO io, String folder) throws IOException {
        String list = folder + "snapshot.avro";
        try (FileAppender<StructLike> manifests = InternalData.write(FileFormat.AVRO, io.newOutputFile(list))
                .schema(ManifestFile.schema())
                .named("manifest_file")
                .overwrite()
                .build()) {
            for (PartitionSpec spec : specs) {
                String prefix = folder + spec.specId();
                manifest(
                                data,
                                spec,
                                () -> ManifestFiles.write(
                                        formatVersion, spec, io.newOutputFile(prefix + "-data.avro"), SNAPSHOT))
                        .ifPresent(manifests::add);
                manifest(
                                deletes,
                                spec,
                                () -> ManifestFiles.writeDeleteManifest(
                                        formatVersion, spec, io.newOutputFile(prefix + "-deletes.avro"), SNAPSHOT))
                        .ifPresent(manifests::add);
            }
        }
        ObjectNode json = JsonNodeFactory.instance
                .objectNode()
                .put("snapshot-id", SNAPSHOT)
                .put("sequence-number", DELETE_SEQUENCE)
                .put("timestamp-ms", System.currentTimeMillis())
                .put("manifest-list", list)
                .put("schema-id", 0);
        json.putObject("summary").put("operation", DataOperations.OVERWRITE);
        if (formatVersion >= 3) {
            json.put("first-row-id", 0).put("added-rows", 0);
        }
        return SnapshotParser.fromJson(json.toString());
    }

    private static <F extends ContentFile<F>> Optional<StructLike> manifest(
            List<F> all, PartitionSpec spec, Supplier<ManifestWriter<F>> opener) throws IOException {
        List<F> files =
                all.stream().filter(file -> file.specId() == spec.specId()).toList();
        if (files.isEmpty()) {
            return Optional.empty();
        }
        ManifestWriter<F> writer = opener.get();
        try (writer) {
            files.forEach(writer::add);
        }
        ManifestFile written = writer.toManifestFile();
        long sequence = written.content() == ManifestContent.DATA ? DATA_SEQUENCE : DELETE_SEQUENCE;
        GenericRecord entry = GenericRecord.create(ManifestFile.schema());
        Map<Types.NestedField, Object> values = Map.ofEntries(
                Map.entry(ManifestFile.PATH, written.path()),
                Map.entry(ManifestFile.LENGTH, written.length()),
                Map.entry(ManifestFile.SPEC_ID, spec.specId()),
                Map.entry(ManifestFile.MANIFEST_CONTENT, written.content().id()),
                Map.entry(ManifestFile.SEQUENCE_NUMBER, sequence),
                Map.entry(ManifestFile.MIN_SEQUENCE_NUMBER, sequence),
                Map.entry(ManifestFile.SNAPSHOT_ID, SNAPSHOT),
                Map.entry(ManifestFile.ADDED_FILES_COUNT, files.size()),
                Map.entry(ManifestFile.EXISTING_FILES_COUNT, 0),
                Map.entry(ManifestFile.DELETED_FILES_COUNT, 0),
                Map.entry(ManifestFile.ADDED_ROWS_COUNT, written.addedRowsCount()),
                Map.entry(ManifestFile.EXISTING_ROWS_COUNT, 0L),
                Map.entry(ManifestFile.DELETED_ROWS_COUNT, 0L));
        values.forEach((field, value) -> entry.setField(field.name(), value));
        return Optional.of(entry);
    }
}
