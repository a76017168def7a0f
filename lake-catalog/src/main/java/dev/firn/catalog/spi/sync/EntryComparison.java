package dev.firn.catalog.spi.sync;

import dev.firn.catalog.internal.connection.CommitProposal;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.ValidationException;

/**
 * Compares a catalog's entry with states of the managed table. The entry may list fewer snapshots, as Nessie's does.
 *
 * @param catalogProperties those that are passed over; if they are not known, all that only the entry has
 */
record EntryComparison(Optional<List<String>> catalogProperties) {

    /** Returns the keys of the properties in which two states differ. */
    static List<String> differences(TableMetadata one, TableMetadata other) {
        return Stream.concat(one.properties().keySet().stream(), other.properties().keySet().stream())
                .filter(key -> !Objects.equals(
                        one.properties().get(key), other.properties().get(key)))
                .distinct()
                .sorted()
                .toList();
    }

    boolean shows(TableMetadata entry, TableMetadata state) {
        return hasSameShape(entry, state)
                && entry.refs().equals(state.refs())
                && entry.snapshots().stream().allMatch(snapshot -> state.snapshot(snapshot.snapshotId()) != null);
    }

    /** Tells whether a state has only gained snapshots since it was as an entry is. */
    boolean precedes(TableMetadata entry, TableMetadata state) {
        Snapshot current = entry.currentSnapshot();
        return current != null
                && current.sequenceNumber() == entry.lastSequenceNumber()
                && state.snapshot(current.snapshotId()) != null
                && hasSameShape(entry, state)
                && entry.refs().entrySet().stream()
                        .allMatch(ref -> ref.getKey().equals(SnapshotRef.MAIN_BRANCH)
                                || ref.getValue().equals(state.ref(ref.getKey())));
    }

    private boolean hasSameShape(TableMetadata entry, TableMetadata state) {
        return entry.formatVersion() == state.formatVersion()
                && entry.location().equals(state.location())
                && entry.currentSchemaId() == state.currentSchemaId()
                && entry.schema().sameSchema(state.schema())
                && entry.schemasById().keySet().containsAll(state.schemasById().keySet())
                && entry.specs().equals(state.specs())
                && entry.defaultSpecId() == state.defaultSpecId()
                && entry.defaultSortOrderId() == state.defaultSortOrderId()
                && changedProperties(entry, state).isEmpty();
    }

    private List<String> changedProperties(TableMetadata entry, TableMetadata state) {
        return differences(entry, state).stream()
                .filter(key -> catalogProperties
                        .map(keys -> !keys.contains(key))
                        .orElse(state.properties().containsKey(key)))
                .toList();
    }

    /** Returns an entry with the updates that make it show a state; nothing if Iceberg has none that do. */
    Optional<TableMetadata> updated(TableMetadata entry, TableMetadata state) {
        try {
            TableMetadata.Builder next = TableMetadata.buildFrom(entry).upgradeFormatVersion(state.formatVersion());
            state.schemas().stream()
                    .filter(schema -> !entry.schemasById().containsKey(schema.schemaId()))
                    .forEach(next::addSchema);
            next.setCurrentSchema(state.currentSchemaId());
            state.specs().stream()
                    .filter(spec -> !entry.specsById().containsKey(spec.specId()))
                    .forEach(next::addPartitionSpec);
            next.setDefaultPartitionSpec(state.defaultSpecId());
            state.sortOrders().stream()
                    .filter(order -> !entry.sortOrdersById().containsKey(order.orderId()))
                    .forEach(next::addSortOrder);
            next.setDefaultSortOrder(state.defaultSortOrderId());
            for (String key : changedProperties(entry, state)) {
                Optional.ofNullable(state.properties().get(key))
                        .ifPresentOrElse(
                                value -> next.setProperties(Map.of(key, value)),
                                () -> next.removeProperties(Set.of(key)));
            }
            updateSnapshots(entry, state, next);
            return Optional.of(next.build()).filter(result -> shows(result, state));
        } catch (ValidationException | IllegalArgumentException e) {
            return Optional.empty();
        }
    }

    private static void updateSnapshots(TableMetadata entry, TableMetadata state, TableMetadata.Builder next) {
        state.snapshots().stream()
                .filter(snapshot -> snapshot.sequenceNumber() > entry.lastSequenceNumber())
                .sorted(Comparator.comparingLong(Snapshot::sequenceNumber))
                .forEach(next::addSnapshot);
        for (String ref : entry.refs().keySet()) {
            if (state.ref(ref) == null) {
                CommitProposal.hold(entry, ref).applyTo(next);
                next.removeRef(ref);
            }
        }
        state.refs().forEach(next::setRef);
        next.removeSnapshots(entry.snapshots().stream()
                .map(Snapshot::snapshotId)
                .filter(id -> state.snapshot(id) == null)
                .toList());
    }
}
