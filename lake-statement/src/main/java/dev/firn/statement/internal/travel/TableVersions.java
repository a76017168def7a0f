package dev.firn.statement.internal.travel;

import dev.firn.api.SqlType;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.catalog.spi.table.Timelines.State;
import dev.firn.sql.spi.json.Json;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.resolve.TableArguments;
import dev.firn.sql.spi.syntax.ObjectName;
import dev.firn.statement.spi.Listing;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.travel.Clones;
import dev.firn.statement.spi.travel.TimeTravel;
import dev.firn.statement.spi.travel.VersionTags;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.iceberg.Snapshot;

/** TABLE_VERSIONS, which lists the versions of a table that AT can read. */
final class TableVersions {
    static final String NAME = "TABLE_VERSIONS";

    /** The time is absent for a version that only a tag keeps. */
    private record Version(Snapshot snapshot, Optional<Instant> since, boolean current) {}

    private TableVersions() {}

    static Plan rows(TableArguments arguments, StatementContext context) {
        arguments.declare("TABLE_NAME");
        ObjectName name = new ObjectName(
                FailSafeRecovery.name(arguments, "TABLE_NAME", context),
                arguments.required("TABLE_NAME").position());
        IcebergTable table = Clones.rowsOf(name, Optional.empty(), context).table();
        Map<String, Long> tags = VersionTags.of(table);
        return new Listing<Version>()
                .number("VERSION", version -> version.snapshot().snapshotId())
                .instant("COMMITTED_ON", Version::since)
                .text("OPERATION", version -> version.snapshot().operation())
                .column("IS_CURRENT", SqlType.BOOLEAN, Version::current)
                .column(
                        "TAGS",
                        SqlType.ARRAY,
                        version -> Json.text(tags.keySet().stream()
                                .filter(tag -> Objects.equals(
                                        tags.get(tag), version.snapshot().snapshotId()))
                                .toList()))
                .plan(versions(table, tags.values(), context));
    }

    private static List<Version> versions(IcebergTable table, Collection<Long> tagged, StatementContext context) {
        List<State> states = context.transaction()
                .tables()
                .timelines()
                .since(table.owner(), new TimeTravel(context).horizon(table.owner()));
        List<Version> versions = new ArrayList<>();
        tagged.stream()
                .distinct()
                .filter(id -> states.stream().noneMatch(state -> state.snapshot() == id))
                .map(table.metadata()::snapshot)
                .sorted(Comparator.comparingLong(Snapshot::sequenceNumber))
                .forEach(snapshot -> versions.add(new Version(snapshot, Optional.empty(), false)));
        for (int i = 0; i < states.size(); i++) {
            Snapshot snapshot = table.metadata().snapshot(states.get(i).snapshot());
            if (snapshot != null) {
                versions.add(new Version(snapshot, Optional.of(states.get(i).since()), i == states.size() - 1));
            }
        }
        return versions;
    }
}
