package dev.firn.server.internal.console;

import dev.firn.api.FirnException;
import dev.firn.api.Name;
import dev.firn.dynamic.DynamicTableStatus;
import dev.firn.dynamic.DynamicTables;
import dev.firn.dynamic.RefreshAction;
import dev.firn.dynamic.RefreshMode;
import dev.firn.dynamic.RefreshReport;
import dev.firn.dynamic.RefreshResult;
import dev.firn.dynamic.RefreshState;
import dev.firn.dynamic.RefreshTrigger;
import dev.firn.dynamic.SchedulingState;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The dynamic tables of a lakehouse as the console shows them, as far as the session may monitor them. Times
 * are in milliseconds since 1970.
 *
 * @param sources the tables and views that they read, other than the dynamic tables listed
 * @param refreshes the latest, newest first
 */
record Pipeline(long now, boolean writable, List<Source> sources, List<DynamicTable> tables, List<Refresh> refreshes) {
    private static final Duration HISTORY = Duration.ofDays(7);
    private static final int MOST_REFRESHES = 200;

    record Source(String name, String label, String kind) {}

    record DynamicTable(
            String name,
            String label,
            List<String> inputs,
            String text,
            RefreshMode mode,
            String targetLag,
            @Nullable Long targetSeconds,
            @Nullable Double lagSeconds,
            boolean suspended,
            boolean failing,
            @Nullable Long rows,
            @Nullable Long bytes) {}

    record Refresh(
            String table,
            String label,
            long started,
            long ended,
            RefreshState state,
            @Nullable RefreshAction action,
            RefreshTrigger trigger,
            @Nullable String reason,
            @Nullable String error,
            @Nullable Long inserted,
            @Nullable Long updated,
            @Nullable Long deleted) {}

    /** With a dynamic table chosen, the refreshes are only its own. */
    static Pipeline read(DynamicTables dynamicTables, Optional<Name> chosen, Instant now, boolean writable) {
        List<DynamicTableStatus> statuses = dynamicTables.statuses();
        Set<Name> names = statuses.stream().map(DynamicTableStatus::name).collect(Collectors.toSet());
        List<Source> sources = statuses.stream()
                .flatMap(status -> status.inputs().stream())
                .filter(input -> !names.contains(input.name()))
                .map(input -> new Source(input.name().toString(), input.name().last(), input.kind()))
                .distinct()
                .sorted(Comparator.comparing(Source::name))
                .toList();
        Instant since = now.minus(HISTORY);
        List<RefreshReport> history = chosen.filter(names::contains)
                .map(name -> dynamicTables.history(name.toString(), since, MOST_REFRESHES))
                .orElseGet(() -> dynamicTables.history(since, MOST_REFRESHES));
        return new Pipeline(
                now.toEpochMilli(),
                writable,
                sources,
                statuses.stream()
                        .map(Pipeline::table)
                        .sorted(Comparator.comparing(DynamicTable::name))
                        .toList(),
                history.stream().map(Pipeline::refresh).toList());
    }

    private static DynamicTable table(DynamicTableStatus status) {
        return new DynamicTable(
                status.name().toString(),
                status.name().last(),
                status.inputs().stream().map(input -> input.name().toString()).toList(),
                status.text(),
                status.refreshMode(),
                status.targetLag().toString(),
                status.targetLag().seconds().orElse(null),
                status.lag().map(lag -> lag.toMillis() / 1000.0).orElse(null),
                status.state() != SchedulingState.RUNNING,
                status.lastRefresh()
                        .filter(last ->
                                last.state() == RefreshState.FAILED || last.state() == RefreshState.UPSTREAM_FAILED)
                        .isPresent(),
                status.rows().orElse(null),
                status.bytes().orElse(null));
    }

    private static Refresh refresh(RefreshReport report) {
        Optional<RefreshResult> result = report.result();
        return new Refresh(
                report.table().toString(),
                report.table().last(),
                report.started().toEpochMilli(),
                report.ended().toEpochMilli(),
                report.state(),
                result.map(RefreshResult::action).orElse(null),
                report.trigger(),
                result.flatMap(RefreshResult::reason).orElse(null),
                report.failure().map(FirnException::problem).orElse(null),
                result.map(RefreshResult::rowsInserted).orElse(null),
                result.map(RefreshResult::rowsUpdated).orElse(null),
                result.map(RefreshResult::rowsDeleted).orElse(null));
    }
}
