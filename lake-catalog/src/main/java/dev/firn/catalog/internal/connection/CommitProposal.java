package dev.firn.catalog.internal.connection;

import dev.firn.api.ErrorCode;
import dev.firn.catalog.spi.integration.TableAddress;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.MetadataUpdateParser;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.UpdateRequirementParser;
import org.apache.iceberg.UpdateRequirements;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.ValidationException;

/**
 * One commit to a table of an external catalog, as plain data, so that any process can send it, and send it again. It
 * lands at most once, since it fits only a table whose current snapshot is the one that it was made on.
 *
 * @param base what the table was; for a table that this creates, only {@code created} is there
 * @param created the first metadata of a new table, as JSON
 * @param updates Iceberg's metadata updates, as JSON
 * @param snapshots those that it adds
 * @param requirements what a REST catalog checks before it applies the updates, as JSON
 * @param marker the least number that its {@linkplain CommitMarkers marker} can have; 0 if that is not known
 */
public record CommitProposal(
        String id,
        TableAddress address,
        Optional<Base> base,
        Optional<String> created,
        List<String> updates,
        List<Long> snapshots,
        List<String> requirements,
        long marker) {

    /** A committed state. A table of format 1 may have no UUID. */
    public record Base(String uuid, String metadataLocation, long snapshot) {
        public static Base of(TableMetadata metadata) {
            return new Base(
                    String.valueOf(metadata.uuid()),
                    metadata.metadataFileLocation(),
                    metadata.currentSnapshot() == null
                            ? -1
                            : metadata.currentSnapshot().snapshotId());
        }
    }

    /** Returns the commit that leads from one state to another. A state that has no file yet is created first. */
    public static CommitProposal of(TableAddress address, TableMetadata from, TableMetadata to, boolean exists) {
        List<MetadataUpdate> updates = new ArrayList<>();
        from.refs().keySet().stream().filter(ref -> to.ref(ref) == null).forEach(ref -> updates.add(hold(from, ref)));
        updates.addAll(to.changes());
        Set<Long> gone = ids(from);
        gone.removeAll(ids(to));
        if (!gone.isEmpty() && updates.stream().noneMatch(MetadataUpdate.RemoveSnapshots.class::isInstance)) {
            updates.add(new MetadataUpdate.RemoveSnapshots(gone));
        }
        Set<Long> added = ids(to);
        added.removeAll(ids(from));
        CommitProposal proposal = new CommitProposal(
                UUID.randomUUID().toString(),
                address,
                exists ? Optional.of(Base.of(from)) : Optional.empty(),
                exists ? Optional.empty() : Optional.of(TableMetadataParser.toJson(from)),
                updates.stream().map(MetadataUpdateParser::toJson).toList(),
                List.copyOf(added),
                exists && from.uuid() != null
                        ? UpdateRequirements.forUpdateTable(from, updates).stream()
                                .map(UpdateRequirementParser::toJson)
                                .toList()
                        : List.of(),
                CommitMarkers.next(from));
        proposal.checkLeadsTo(from, to);
        return proposal;
    }

    /**
     * Returns the update to send before a branch or tag is removed. A REST catalog checks that one has not moved when it
     * is set, but not when it is removed, so a late request would take away the rows that were added since.
     */
    public static MetadataUpdate hold(TableMetadata table, String name) {
        SnapshotRef ref = table.ref(name);
        // Iceberg leaves out an update that changes nothing.
        long otherAge = Objects.equals(ref.maxRefAgeMs(), Long.MAX_VALUE) ? Long.MAX_VALUE - 1 : Long.MAX_VALUE;
        return new MetadataUpdate.SetSnapshotRef(name, ref.snapshotId(), ref.type(), null, null, otherAge);
    }

    /** Metadata that was not made by Iceberg's builder does not list its changes, and they would be lost. */
    private void checkLeadsTo(TableMetadata from, TableMetadata to) {
        TableMetadata result = applyTo(from, false);
        if (!ids(result).equals(ids(to))
                || !result.refs().equals(to.refs())
                || !result.schema().sameSchema(to.schema())
                || result.defaultSpecId() != to.defaultSpecId()
                || !result.properties().entrySet().containsAll(to.properties().entrySet())) {
            throw ErrorCode.UNSUPPORTED.error("This change to a table in an external catalog is not supported");
        }
    }

    private static Set<Long> ids(TableMetadata metadata) {
        return metadata.snapshots().stream().map(Snapshot::snapshotId).collect(Collectors.toCollection(HashSet::new));
    }

    TableMetadata applyTo(TableMetadata metadata, boolean marked) {
        TableMetadata.Builder builder = TableMetadata.buildFrom(metadata);
        updates.forEach(update -> MetadataUpdateParser.fromJson(update).applyTo(builder));
        if (marked) {
            CommitMarkers.add(id, metadata, builder);
        }
        return builder.build();
    }

    Optional<TableMetadata> firstMetadata() {
        return created.map(TableMetadataParser::fromJson);
    }

    /** Returns the sequence number of its first snapshot. Format 1 has none. */
    Optional<Long> sequenceNumber() {
        return updates.stream()
                .map(MetadataUpdateParser::fromJson)
                .filter(MetadataUpdate.AddSnapshot.class::isInstance)
                .map(update -> ((MetadataUpdate.AddSnapshot) update).snapshot().sequenceNumber())
                .filter(number -> number > 0)
                .findFirst();
    }

    /** Tells whether a table is in exactly the state that this proposal was made from. */
    boolean isBasedOn(Optional<TableMetadata> table) {
        return base.equals(table.map(Base::of));
    }

    /** Tells whether a request that is still on its way could land on a table. Once it cannot, it never can. */
    boolean fits(Optional<TableMetadata> table) {
        if (base.isEmpty() || table.isEmpty() || (snapshots.isEmpty() && requirements.isEmpty())) {
            return isBasedOn(table);
        }
        Base now = Base.of(table.get());
        try {
            requirements.forEach(
                    requirement -> UpdateRequirementParser.fromJson(requirement).validate(table.get()));
            applyTo(table.get(), false);
        } catch (CommitFailedException | ValidationException | IllegalArgumentException e) {
            return false;
        }
        return now.uuid().equals(base.get().uuid())
                && now.snapshot() == base.get().snapshot();
    }
}
