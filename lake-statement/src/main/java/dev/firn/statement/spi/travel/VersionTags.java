package dev.firn.statement.spi.travel;

import dev.firn.api.ErrorCode;
import dev.firn.api.spi.CreateMode;
import dev.firn.api.spi.Suggestions;
import dev.firn.catalog.spi.iceberg.TableChange;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.catalog.spi.table.Timelines;
import dev.firn.sql.spi.syntax.VersionAction;
import dev.firn.statement.spi.StatementContext;
import java.util.Comparator;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.stream.StreamSupport;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotParser;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.expressions.Expressions;

/** Names for snapshots, which keep them from expiry. They are Iceberg's own tags, so other engines read them too. */
public final class VersionTags {
    private VersionTags() {}

    /** Points a tag at a snapshot, or without one removes it. It does not conflict with concurrent writes. */
    private record Change(String name, OptionalLong snapshot, boolean dryRun) implements TableChange {
        @Override
        public void applyTo(Table table) {
            TableOperations operations = ((HasTableOperations) table).operations();
            OptionalLong target = snapshot.orElse(0) == Timelines.EMPTY
                    ? OptionalLong.of(dryRun ? unwrittenSnapshot(operations) : emptySnapshot(table))
                    : snapshot;
            TableMetadata.Builder changed =
                    TableMetadata.buildFrom(operations.current()).removeRef(name);
            target.ifPresent(
                    id -> changed.setRef(name, SnapshotRef.tagBuilder(id).build()));
            operations.commit(operations.current(), changed.build());
        }

        /** Before its first write a table has no snapshot, so its tag gets one that is never current. */
        private static long emptySnapshot(Table table) {
            table.newDelete()
                    .deleteFromRowFilter(Expressions.alwaysTrue())
                    .stageOnly()
                    .commit();
            return StreamSupport.stream(table.snapshots().spliterator(), false)
                    .max(Comparator.comparingLong(Snapshot::sequenceNumber))
                    .orElseThrow()
                    .snapshotId();
        }

        /** A dry run writes no manifest list, but its later statements must find the tag. */
        private static long unwrittenSnapshot(TableOperations operations) {
            TableMetadata base = operations.current();
            long id = operations.newSnapshotId();
            // Only format 3 insists on a manifest list, which a reader of the snapshot would then miss.
            String manifests = base.formatVersion() < 3
                    ? "\"manifests\":[]"
                    : "\"manifest-list\":\"unwritten\",\"added-rows\":0,\"first-row-id\":" + base.nextRowId();
            Snapshot empty = SnapshotParser.fromJson(
                    "{\"snapshot-id\":" + id + ",\"sequence-number\":" + base.nextSequenceNumber()
                            + ",\"timestamp-ms\":" + base.lastUpdatedMillis() + "," + manifests + "}");
            operations.commit(
                    base, TableMetadata.buildFrom(base).addSnapshot(empty).build());
            return id;
        }

        @Override
        public boolean survives(TableMetadata read, TableOperations now) {
            return Objects.equals(read.ref(name), now.current().ref(name))
                    && snapshot.stream()
                            .allMatch(
                                    id -> id == Timelines.EMPTY || now.current().snapshot(id) != null);
        }
    }

    /** Returns the snapshots by tag, in the order of the names. */
    public static Map<String, Long> of(IcebergTable table) {
        Map<String, Long> tags = new TreeMap<>();
        table.metadata().refs().forEach((name, ref) -> {
            if (ref.isTag()) {
                tags.put(name, ref.snapshotId());
            }
        });
        return tags;
    }

    static long require(IcebergTable table, String name) {
        Long snapshot = of(table).get(name);
        if (snapshot == null) {
            throw ErrorCode.OBJECT_NOT_FOUND
                    .error(table.owner().title() + " has no tag '" + name + "'")
                    .on(table.name())
                    .withRemedy(Suggestions.didYouMean(name, of(table).keySet()));
        }
        return snapshot;
    }

    static void create(IcebergTable table, VersionAction.CreateTag tag, StatementContext context) {
        String name = tag.name();
        if (name.isBlank() || name.equals(SnapshotRef.MAIN_BRANCH)) {
            throw ErrorCode.INVALID_ARGUMENT.error("A tag cannot be named '" + name + "'");
        } else if (of(table).containsKey(name) && tag.existing() == CreateMode.KEEP) {
            return;
        } else if (of(table).containsKey(name) && tag.existing() == CreateMode.FAIL) {
            throw ErrorCode.OBJECT_EXISTS
                    .error(table.owner().title() + " already has a tag '" + name + "'")
                    .on(table.name());
        }
        long snapshot = new TimeTravel(context).snapshot(table, tag.travel());
        if (snapshot == Timelines.EMPTY && !table.owner().is(Kinds.TABLE)) {
            throw ErrorCode.INVALID_STATE
                    .error(table.owner().title() + " was not initialized at that point")
                    .on(table.name());
        }
        context.transaction().tables().change(table, new Change(name, OptionalLong.of(snapshot), context.isDryRun()));
    }

    static void drop(IcebergTable table, VersionAction.DropTag tag, StatementContext context) {
        if (!tag.ifExists() || of(table).containsKey(tag.name())) {
            require(table, tag.name());
            context.transaction()
                    .tables()
                    .change(table, new Change(tag.name(), OptionalLong.empty(), context.isDryRun()));
        }
    }
}
