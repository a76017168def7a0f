package dev.firn.catalog.internal.integration;

import dev.firn.api.ErrorCode;
import dev.firn.api.Name;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.MetadataUpdateParser;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.ValidationException;

/**
 * One commit to a table of an outside catalog, as plain data, so that any process can send it, and send it again. It
 * lands at most once, since it fits only a table whose current snapshot is the one that it was made on.
 *
 * @param base what the table was; for a table that this creates, only {@code created} is there
 * @param created the first metadata of a new table, as JSON
 * @param updates Iceberg's metadata updates, as JSON
 * @param snapshots those that it adds
 */
public record Proposal(
        String id,
        Address address,
        Optional<Base> base,
        Optional<String> created,
        List<String> updates,
        List<Long> snapshots) {
    /** The table property that holds the id of the last commit that had to be recognisable without a snapshot. */
    private static final String MARK = "firn.commit-id";

    /** A table, and the way to it. */
    public record Address(Name integration, String volumeId, List<String> namespace, String table) {
        public TableIdentifier identifier() {
            return TableIdentifier.of(Namespace.of(namespace.toArray(String[]::new)), table);
        }

        @Override
        public String toString() {
            return identifier().toString();
        }
    }

    /** A committed state. A table of format 1 may have no UUID. */
    public record Base(String uuid, String metadataLocation, long snapshot) {
        static Base of(TableMetadata metadata) {
            return new Base(
                    String.valueOf(metadata.uuid()),
                    metadata.metadataFileLocation(),
                    metadata.currentSnapshot() == null
                            ? -1
                            : metadata.currentSnapshot().snapshotId());
        }
    }

    /** Returns the commit that leads from one state to another. A state that has no file yet is created first. */
    public static Proposal of(Address address, TableMetadata from, TableMetadata to, boolean exists) {
        List<MetadataUpdate> updates = new ArrayList<>(to.changes());
        Set<Long> gone = ids(from);
        gone.removeAll(ids(to));
        if (!gone.isEmpty() && updates.stream().noneMatch(MetadataUpdate.RemoveSnapshots.class::isInstance)) {
            updates.add(new MetadataUpdate.RemoveSnapshots(gone));
        }
        Set<Long> added = ids(to);
        added.removeAll(ids(from));
        Proposal proposal = new Proposal(
                UUID.randomUUID().toString(),
                address,
                exists ? Optional.of(Base.of(from)) : Optional.empty(),
                exists ? Optional.empty() : Optional.of(TableMetadataParser.toJson(from)),
                updates.stream().map(MetadataUpdateParser::toJson).toList(),
                List.copyOf(added));
        proposal.checkLeadsTo(from, to);
        return proposal;
    }

    /** Metadata that was not made by Iceberg's builder does not list its changes, and they would be lost. */
    private void checkLeadsTo(TableMetadata from, TableMetadata to) {
        TableMetadata result = applyTo(from, false);
        if (!ids(result).equals(ids(to))
                || !result.refs().equals(to.refs())
                || !result.schema().sameSchema(to.schema())
                || result.defaultSpecId() != to.defaultSpecId()
                || !result.properties()
                        .entrySet()
                        .containsAll(to.properties().entrySet().stream()
                                .filter(property -> !property.getKey().equals(MARK))
                                .toList())) {
            throw ErrorCode.UNSUPPORTED.error("This change to a table in an outside catalog is not supported");
        }
    }

    private static Set<Long> ids(TableMetadata metadata) {
        return metadata.snapshots().stream().map(Snapshot::snapshotId).collect(Collectors.toCollection(HashSet::new));
    }

    /** A commit that may be looked for much later is marked, as its snapshots may have expired by then. */
    TableMetadata applyTo(TableMetadata metadata, boolean marked) {
        TableMetadata.Builder builder = TableMetadata.buildFrom(metadata);
        updates.forEach(update -> MetadataUpdateParser.fromJson(update).applyTo(builder));
        return builder.setProperties(marked || snapshots.isEmpty() ? Map.of(MARK, id) : Map.of())
                .build();
    }

    boolean hasLandedIn(TableMetadata metadata) {
        return id.equals(metadata.properties().get(MARK))
                || snapshots.stream().anyMatch(snapshot -> metadata.snapshot(snapshot) != null);
    }

    /** Tells whether a table is exactly what this was made on. */
    boolean isBasedOn(Optional<TableMetadata> table) {
        return base.equals(table.map(Base::of));
    }

    /** Tells whether a request that is still on its way could land on a table. Once it cannot, it never can. */
    boolean fits(Optional<TableMetadata> table) {
        if (base.isEmpty() || table.isEmpty() || snapshots.isEmpty()) {
            return isBasedOn(table);
        }
        Base now = Base.of(table.get());
        try {
            applyTo(table.get(), false);
        } catch (ValidationException | IllegalArgumentException e) {
            return false;
        }
        return now.uuid().equals(base.get().uuid())
                && now.snapshot() == base.get().snapshot();
    }
}
