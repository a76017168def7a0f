package dev.firn.dynamic.internal.query;

import dev.firn.api.ErrorCode;
import dev.firn.api.Field;
import dev.firn.api.Position;
import dev.firn.api.SqlType;
import dev.firn.catalog.spi.schema.TableColumn;
import dev.firn.dynamic.internal.definition.DynamicTableDefinition;
import dev.firn.dynamic.internal.delta.FullRefreshReason;
import dev.firn.dynamic.internal.normal.CheapShapes;
import dev.firn.dynamic.internal.normal.FloatSums;
import dev.firn.dynamic.internal.normal.NormalForm;
import dev.firn.dynamic.internal.normal.TieBreaking;
import dev.firn.engine.spi.scan.VersionedSource;
import dev.firn.sql.spi.bind.Binder;
import dev.firn.sql.spi.builtin.Functions;
import dev.firn.sql.spi.builtin.Operations;
import dev.firn.sql.spi.optimize.Optimizer;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Operation;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A dynamic table's query over pinned sources, giving its values exactly as the table stores them. */
public final class BoundQuery {
    private final Plan plan;
    private final boolean incremental;
    private final boolean ordersSums;
    private final Optional<FullRefreshReason> obstacle;
    private final Optional<StoredGroups> groups;
    private final Map<String, VersionedSource> sources = new LinkedHashMap<>();

    /** Binds the query of a table that has a definition. */
    public BoundQuery(Plan query, List<TableColumn> columns, Binder binder, DynamicTableDefinition definition) {
        this(
                query,
                columns,
                binder,
                definition.lastingFullReason().isPresent(),
                definition.fullReason().isEmpty()
                        && definition
                                .frontier()
                                .filter(last -> Fingerprint.mayOrderSums(last.fingerprint()))
                                .isPresent());
    }

    /**
     * Optimises and normalises a query. Unless {@code full} says that it always runs in full, it is also made
     * repeatable for incremental refresh, if it qualifies.
     */
    public BoundQuery(Plan query, List<TableColumn> columns, Binder binder, boolean full) {
        this(query, columns, binder, full, false);
    }

    private BoundQuery(Plan query, List<TableColumn> columns, Binder binder, boolean full, boolean mayOrderSums) {
        List<Assignment> stored = new ArrayList<>();
        for (Column column : query.output()) {
            TableColumn target = columns.get(stored.size());
            stored.add(Assignment.of(target.name(), stored(column.reference(), target, binder)));
        }
        Plan optimized = Optimizer.optimize(new Plan.Project(unsorted(query), stored));
        this.ordersSums = mayOrderSums && !full && hasSumsBelowTop(NormalForm.of(CheapShapes.of(optimized, false)));
        Plan normal = NormalForm.of(CheapShapes.of(optimized, !ordersSums));
        Optional<Plan> top = StoredGroups.top(normal);
        this.obstacle = FullRefreshReason.in(normal, top);
        this.incremental = !full && obstacle.isEmpty();
        this.plan = incremental ? TieBreaking.broken(normal, top) : NormalForm.of(optimized);
        this.groups = StoredGroups.of(plan, incremental);
        Plans.walk(plan, each -> {
            if (each instanceof Plan.Scan scan) {
                if (!(scan.relation() instanceof VersionedSource source)) {
                    throw ErrorCode.INVALID_STATEMENT
                            .error("A dynamic table cannot read "
                                    + scan.relation().name())
                            .withRemedy("It can read tables, external tables, dynamic tables and views of them.");
                }
                sources.put(source.objectId(), source);
            }
        });
    }

    private static boolean hasSumsBelowTop(Plan plan) {
        List<Plan> operators = new ArrayList<>();
        Plans.walk(plan, operators::add);
        StoredGroups.top(plan).ifPresent(operators::remove);
        return operators.stream().anyMatch(FloatSums::areIn);
    }

    /** Removes an ORDER BY at the top of a query, as a table has no order. */
    private static Plan unsorted(Plan plan) {
        if (plan instanceof Plan.Sort sort && sort.limit().isEmpty() && sort.offset() == 0) {
            return sort.input();
        }
        return plan instanceof Plan.Project ? plan.with(BoundQuery::unsorted, expr -> expr) : plan;
    }

    static Expr stored(Expr value, TableColumn column, Binder binder) {
        Expr assigned = Operations.castChangesNothing(value.type(), column.type())
                ? value
                : binder.assign(value, new Field(column.name(), column.type()), Position.NONE);
        return column.type().kind() == SqlType.Kind.TIMESTAMP_TZ
                ? Functions.cast(Functions.cast(assigned, SqlType.TIMESTAMP_LTZ), column.type())
                : assigned;
    }

    /** Returns the names and types that a table needs for the columns of a query. Every integer counts as BIGINT. */
    public static List<Field> shape(Plan query) {
        return query.output().stream()
                .map(column -> new Field(
                        column.name(), column.type().kind() == SqlType.Kind.INTEGER ? SqlType.BIGINT : column.type()))
                .toList();
    }

    public Optional<FullRefreshReason> obstacle() {
        return obstacle;
    }

    /**
     * Tells whether floating-point sums are added in order, as an earlier release did, and not exactly. A table that has
     * such sums below its top keeps them, because its rows are found by their digits.
     */
    boolean ordersSums() {
        return ordersSums;
    }

    public boolean isIncremental() {
        return incremental;
    }

    /** Returns the ordinals of stored columns that no two rows share, if the query shows that there are such. */
    Optional<List<Integer>> uniqueKey() {
        return groups.filter(StoredGroups::isUnique)
                .map(each ->
                        each.ordinals(each.keys().stream().map(each::asShown).toList()));
    }

    public Plan plan() {
        return plan;
    }

    public Optional<StoredGroups> groups() {
        return groups;
    }

    /** Returns the tables that the query reads, by object id. */
    public Map<String, VersionedSource> sources() {
        return sources;
    }

    /** Tells whether the same sources always give the same rows. */
    public boolean dependsOnSourcesAlone() {
        return Plans.determinism(plan) == Operation.Determinism.IMMUTABLE;
    }
}
