package dev.firn.dynamic.internal.partition;

import dev.firn.api.Row;
import dev.firn.api.spi.Lists;
import dev.firn.dynamic.internal.query.StoredGroups;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * The rows of a stored query that lost files can affect: those whose keys follow from such a file's partition or name. They
 * must be replaced by the query {@link #inside} them. The query {@link #outside} them reads no lost file, so its change
 * can be derived as any other's.
 */
public final class AffectedPartitions {
    /** The partitions are spelled out in conditions, which each row is tested against. */
    private static final int MAX_PARTITIONS = 1000;

    private final Plan query;
    private final LostSources lost;

    /** The operator whose columns the stored rows keep: the one that groups, or else the query. */
    private final Plan top;

    private final List<Column> keys;
    private final List<Integer> ordinals;
    private final Set<List<Expr>> partitions = new LinkedHashSet<>();

    /** Finds the rows, or gives up the {@linkplain LostSources#attempt attempt}. The lost files must affect the query. */
    public AffectedPartitions(Plan query, Optional<StoredGroups> groups, LostSources lost) {
        this.query = query;
        this.lost = lost;
        this.top = groups.map(StoredGroups::original).orElse(query);
        PartitionFilter probe = new PartitionFilter(lost, (rows, unused) -> rows);
        this.keys = groups.map(StoredGroups::keys).orElse(top.output()).stream()
                .filter(column -> probe.apply(top, List.of(column.reference())).isPresent())
                .toList();
        this.ordinals = groups.map(each -> each.ordinals(keys))
                .orElseGet(() -> keys.stream().map(query.output()::indexOf).toList());
        findPartitions();
    }

    private void findPartitions() {
        List<Plan> keyed = new ArrayList<>();
        Set<Column> deciding = new HashSet<>();
        PartitionFilter collector = new PartitionFilter(lost, (rows, values) -> {
            for (Plan.Scan scan : lost.scans(rows)) {
                values.forEach(value -> deciding.addAll(Exprs.columns(value)));
                keyed.add(new Plan.Project(
                        lost.files(scan),
                        values.stream()
                                .map(value -> Assignment.of("KEY", value))
                                .toList()));
            }
            return rows;
        });
        if (collector.apply(top, Exprs.references(keys)).isEmpty() || deciding.isEmpty()) {
            throw new LostSources.Declined(
                    "the table keeps no column or group key that follows from a file's partition or name");
        }
        for (Plan files : keyed) {
            for (Row row : lost.first(Plans.distinct(files), MAX_PARTITIONS + 1)) {
                partitions.add(IntStream.range(0, keys.size())
                        .<Expr>mapToObj(
                                i -> new Expr.Constant(row.get(i), keys.get(i).type()))
                        .toList());
            }
        }
        if (partitions.size() > MAX_PARTITIONS) {
            throw new LostSources.Declined("over " + MAX_PARTITIONS + " partitions are affected");
        }
    }

    /** Returns the query for the affected rows. It opens only the files of their partitions. */
    public Plan inside() {
        return filtered(this::isAffected);
    }

    /** Returns the query for all other rows. */
    public Plan outside() {
        return filtered(values -> new Expr.Not(Exprs.notDistinct(isAffected(values), Exprs.TRUE)));
    }

    /** Keeps the affected ones of the stored rows. */
    public Plan among(Plan stored) {
        return Plans.filter(
                stored,
                isAffected(Exprs.references(
                        ordinals.stream().map(stored.output()::get).toList())));
    }

    /** Returns the condition that some values are the keys of an affected partition. It may be NULL for false. */
    private Expr isAffected(List<Expr> values) {
        int last = values.size() - 1;
        Map<List<Expr>, List<Expr>> lastKeys = new LinkedHashMap<>();
        partitions.forEach(
                partition -> lastKeys.computeIfAbsent(partition.subList(0, last), unused -> new ArrayList<>())
                        .add(partition.get(last)));
        List<Expr> alternatives = new ArrayList<>();
        lastKeys.forEach((leading, candidates) -> alternatives.add(Exprs.and(IntStream.rangeClosed(0, last)
                .mapToObj(i -> isAmong(values.get(i), i < last ? List.of(leading.get(i)) : candidates))
                .toList())));
        return Exprs.or(alternatives);
    }

    private static Expr isAmong(Expr value, List<Expr> candidates) {
        Expr listed = new Expr.In(value, candidates);
        return candidates.stream().anyMatch(Exprs::isNullConstant) ? Exprs.or(listed, new Expr.IsNull(value)) : listed;
    }

    /** Returns the query for the rows whose keys meet a condition. */
    private Plan filtered(Function<List<Expr>, Expr> condition) {
        PartitionFilter filter = new PartitionFilter(lost, (rows, values) -> {
            Expr test = condition.apply(values);
            // A rule may read a scan without the filter above it.
            return Plans.filter(
                    rows instanceof Plan.Scan scan ? scan.withPruning(Lists.append(scan.pruning(), test)) : rows, test);
        });
        return withTop(query, filter.apply(top, Exprs.references(keys)).orElseThrow());
    }

    private Plan withTop(Plan plan, Plan replacement) {
        return plan.equals(top) ? replacement : plan.with(input -> withTop(input, replacement), expr -> expr);
    }
}
