package dev.firn.dynamic.internal.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.api.Name;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Traits;
import dev.firn.dynamic.RefreshMode;
import dev.firn.dynamic.TargetLag;
import dev.firn.dynamic.internal.definition.DynamicTableDefinition;
import dev.firn.dynamic.internal.definition.Frontier;
import dev.firn.dynamic.internal.definition.GraphRevision;
import dev.firn.dynamic.internal.definition.RecentRefreshes;
import dev.firn.dynamic.internal.definition.Suspension;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Which tables a scheduler refreshes, on graphs that are given as they are. */
class DueRefreshesTest {
    private static final Instant REFRESHED = Instant.EPOCH;
    private static final TargetLag MINUTE = TargetLag.of(Duration.ofMinutes(1));
    private static final TargetLag HOUR = TargetLag.of(Duration.ofHours(1));

    private final Map<String, DynamicTableDefinition> tables = new LinkedHashMap<>();
    private final Map<String, List<String>> reads = new HashMap<>();

    private void table(String name, TargetLag lag, String... upstream) {
        tables.put(
                name,
                new DynamicTableDefinition(
                                new DynamicTableDefinition.StoredQuery("", List.of(), Map.of(), List.of(), false),
                                "",
                                true,
                                new DynamicTableDefinition.Schedule(lag, Optional.empty(), Optional.empty()),
                                RefreshMode.AUTO,
                                Optional.empty(),
                                Optional.empty(),
                                DynamicTableDefinition.Status.of(GraphRevision.first(REFRESHED, List.of())))
                        .withFrontier(new Frontier(REFRESHED, "", Map.of(), Optional.empty(), 1)));
        reads.put(name, List.of(upstream));
    }

    private CatalogObject<DynamicTableDefinition> object(String name) {
        return new CatalogObject<>(
                name,
                1,
                "DYNAMIC TABLE",
                Name.of(name),
                REFRESHED,
                "",
                "",
                Traits.PLAIN,
                Objects.requireNonNull(tables.get(name)));
    }

    private DependencyGraph graph() {
        return new DependencyGraph(
                tables.keySet().stream().map(this::object).toList(),
                table -> reads.getOrDefault(table.id(), List.of()));
    }

    private DueRefreshes after(long seconds, String... busy) {
        return new DueRefreshes(graph(), Set.of(busy), false, REFRESHED.plusSeconds(seconds));
    }

    private static List<String> ids(List<CatalogObject<DynamicTableDefinition>> found) {
        return found.stream().map(CatalogObject::id).toList();
    }

    @Test
    void aDiamondIsRefreshedUpstreamFirstAndEachTableOnce() {
        table("top", MINUTE, "left", "right");
        table("left", TargetLag.DOWNSTREAM, "base");
        table("right", TargetLag.DOWNSTREAM, "base");
        table("base", TargetLag.DOWNSTREAM);
        table("unread", TargetLag.DOWNSTREAM, "base");
        table("slow", HOUR, "top");

        assertThat(after(47).tables()).isEmpty();
        assertThat(after(47).next()).contains(REFRESHED.plusSeconds(48));
        assertThat(ids(after(48).tables())).containsExactly("base", "left", "right", "top");
    }

    @Test
    void aSuspensionOrABusyTableHoldsBackOnlyWhatReadsIt() {
        table("a", MINUTE);
        table("below_a", MINUTE, "a");
        table("b", MINUTE);

        assertThat(ids(after(48, "a").tables())).containsExactly("b");
        tables.compute(
                "a",
                (name, a) -> Objects.requireNonNull(a)
                        .withSuspension(Suspension.since(REFRESHED, Suspension.Reason.USER_SUSPENDED)));
        assertThat(ids(after(48).tables())).containsExactly("b");
    }

    @Test
    void aFailedTableWaitsForItsNextTickAndThenGoesLast() {
        table("failing", MINUTE);
        table("sound", MINUTE);
        tables.compute(
                "failing",
                (name, table) ->
                        Objects.requireNonNull(table).withTrack(RecentRefreshes.NEW.failed(REFRESHED.plusSeconds(48))));

        assertThat(ids(after(95).tables())).containsExactly("sound");
        assertThat(ids(after(96).tables())).containsExactly("sound", "failing");
    }

    @Test
    void theGraphFindsIndirectReadsCyclesAndAllThatIsConnected() {
        table("a", MINUTE, "c");
        table("b", MINUTE, "a");
        table("c", MINUTE, "b");
        table("reader", MINUTE, "c");
        table("apart", MINUTE);

        assertThat(graph().reads(object("reader"), object("a"))).isTrue();
        assertThat(graph().reads(object("a"), object("a"))).isTrue();
        assertThat(graph().reads(object("reader"), object("reader"))).isFalse();
        assertThat(ids(graph().connected(List.of(object("a"))))).containsExactly("a", "b", "c", "reader");
    }
}
