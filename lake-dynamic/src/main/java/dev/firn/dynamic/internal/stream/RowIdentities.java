package dev.firn.dynamic.internal.stream;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.SqlType;
import dev.firn.api.spi.Lists;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.dynamic.internal.definition.DynamicTableDefinition;
import dev.firn.dynamic.internal.query.FrozenRows;
import dev.firn.dynamic.internal.query.Lineage;
import dev.firn.dynamic.internal.query.UninitializedTable;
import dev.firn.engine.spi.scan.VersionedSource;
import dev.firn.engine.spi.table.TableSource;
import dev.firn.sql.spi.builtin.Functions;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Operation;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.PlanVisitor;
import dev.firn.sql.spi.plan.Plans;
import dev.firn.sql.spi.plan.Relation;
import dev.firn.statement.spi.StatementContext;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Adds columns to a plan that identify its rows, for METADATA$ROW_ID. A table's row has its own identity, a join's row
 * has those of both sides, and a row of UNION ALL has its own with the number of its branch. Operators whose rows have
 * no identity are refused.
 */
final class RowIdentities implements PlanVisitor<RowIdentities.Identified> {
    private static final String GENERATED = "a table function or recursion";

    private final StatementContext context;
    private final IdentityHashMap<Plan, Identified> identified = new IdentityHashMap<>();

    /**
     * A plan with its identity columns.
     *
     * @param complete whether they tell all rows apart; if not, a row is known by its values too
     */
    record Identified(Plan plan, List<Column> identity, boolean complete) {}

    RowIdentities(StatementContext context) {
        this.context = context;
    }

    /** Returns opaque text that stands for some integers or texts, none of which is NULL. */
    static Expr digest(List<? extends Expr> parts) {
        Stream<Expr> texts = parts.stream().map(part -> Functions.cast(part, SqlType.VARCHAR));
        return Functions.cast(
                Functions.call(
                        "MD5",
                        Functions.call(
                                "CONCAT_WS",
                                Stream.concat(Stream.of(Exprs.of(":"), Exprs.of("row")), texts)
                                        .toArray(Expr[]::new))),
                SqlType.VARCHAR);
    }

    static Expr hash(List<Column> columns) {
        return columns.isEmpty()
                ? Exprs.of(0)
                : Functions.call("HASH", columns.stream().map(Column::reference).toArray(Expr[]::new));
    }

    Identified of(Plan plan) {
        plan.exprs().forEach(RowIdentities::check);
        return plan.accept(this);
    }

    @Override
    public Identified visitScan(Plan.Scan scan) {
        return scan(scan);
    }

    @Override
    public Identified visitValues(Plan.Values values) {
        return new Identified(values, List.of(), values.rows().size() <= 1);
    }

    @Override
    public Identified visitRange(Plan.Range range) {
        throw refusal(GENERATED);
    }

    @Override
    public Identified visitFilter(Plan.Filter filter) {
        return over(filter);
    }

    @Override
    public Identified visitProject(Plan.Project project) {
        Identified input = of(project.input());
        List<Assignment> kept = input.identity().stream()
                .map(part -> Assignment.of(part.name(), part.reference()))
                .toList();
        return new Identified(
                new Plan.Project(input.plan(), Lists.concat(project.assignments(), kept)),
                kept.stream().map(Assignment::column).toList(),
                input.complete());
    }

    @Override
    public Identified visitJoin(Plan.Join join) {
        if (join.kind() != Plan.JoinKind.INNER || join.lateral()) {
            throw refusal(join.lateral() ? "a lateral join" : "an outer join");
        }
        Identified left = of(join.left());
        Identified right = of(join.right());
        return new Identified(
                new Plan.Join(join.kind(), left.plan(), right.plan(), join.condition()),
                Lists.concat(left.identity(), right.identity()),
                left.complete() && right.complete());
    }

    @Override
    public Identified visitAggregate(Plan.Aggregate aggregate) {
        throw refusal("GROUP BY, DISTINCT or an aggregate");
    }

    @Override
    public Identified visitWindow(Plan.Window window) {
        throw refusal("a window function");
    }

    @Override
    public Identified visitUnnest(Plan.Unnest unnest) {
        throw refusal(GENERATED);
    }

    @Override
    public Identified visitSetOperation(Plan.SetOperation set) {
        if (set.operator() != Plan.SetOperator.UNION_ALL) {
            throw refusal("EXCEPT or INTERSECT");
        }
        return union(set);
    }

    @Override
    public Identified visitSort(Plan.Sort sort) {
        if (sort.limit().isPresent() || sort.offset() > 0) {
            throw refusal("LIMIT");
        }
        return over(sort);
    }

    @Override
    public Identified visitRecursion(Plan.Recursion recursion) {
        throw refusal(GENERATED);
    }

    @Override
    public Identified visitLastRows(Plan.LastRows last) {
        throw refusal(GENERATED);
    }

    @Override
    public Identified visitShared(Plan.Shared shared) {
        if (!identified.containsKey(shared)) {
            identified.put(shared, over(shared));
        }
        return Objects.requireNonNull(identified.get(shared));
    }

    private Identified over(Plan plan) {
        Identified input = of(plan.inputs().get(0));
        return new Identified(plan.with(unused -> input.plan(), expr -> expr), input.identity(), input.complete());
    }

    private Identified union(Plan.SetOperation union) {
        List<Plan> branches = new ArrayList<>();
        boolean complete = true;
        for (Plan operand : union.operands()) {
            Identified branch = of(operand);
            Expr identity = digest(Stream.<Expr>concat(
                            Stream.of(Exprs.of(branches.size())),
                            branch.identity().stream().map(Column::reference))
                    .toList());
            branches.add(new Plan.Project(
                    branch.plan(),
                    Stream.concat(
                                    operand.output().stream().map(Assignment::keep),
                                    Stream.of(Assignment.of("BRANCH", identity)))
                            .toList()));
            complete &= branch.complete();
        }
        Column identity = Column.of("BRANCH", SqlType.VARCHAR);
        return new Identified(
                Plans.unionAll(branches, Lists.append(union.output(), identity)), List.of(identity), complete);
    }

    private Identified scan(Plan.Scan scan) {
        if (scan.relation() instanceof FrozenRows frozen) {
            // Both sides of a change are marked by the present region, so its moving on is no change.
            return of(frozen.atFixedTime(scan));
        }
        Relation relation = scan.relation() instanceof UninitializedTable table ? table.empty() : scan.relation();
        if (!(relation instanceof VersionedSource)) {
            throw ErrorCode.INVALID_STATEMENT
                    .error("The changes of " + relation.name() + " cannot be tracked")
                    .withRemedy("Streams read tables, dynamic tables, external tables and views of them.");
        } else if (!(relation instanceof TableSource table)) {
            return new Identified(scan, List.of(), false);
        } else if (table.version() != table.table().version()) {
            throw refusal("Time Travel");
        } else if (table.table().owner().is(DynamicTableDefinition.KIND)) {
            return keyed(scan.withRelation(table), table.table());
        } else {
            TableSource traced = table.keepsOrigins() ? table.withOrigin() : table.withLineage();
            List<Column> identity = traced.identity().stream()
                    .map(unused -> Column.of("ORIGIN", SqlType.BIGINT))
                    .toList();
            return new Identified(
                    new Plan.Scan(
                            traced,
                            Lists.concat(scan.ordinals(), traced.identity()),
                            Lists.concat(scan.output(), identity),
                            scan.pruning()),
                    identity,
                    !identity.isEmpty());
        }
    }

    /** The rows of a dynamic table are known by their group, where its query has one row for each and shows the keys. */
    private Identified keyed(Plan.Scan scan, IcebergTable table) {
        return key(table)
                .filter(ordinals -> ordinals.stream()
                        .allMatch(ordinal -> ordinal < table.columns().size()))
                .map(ordinals -> Assignment.of(
                        "KEY", hash(ordinals.stream().map(scan.output()::get).toList())))
                .map(key -> new Identified(Plans.extend(scan, List.of(key)), List.of(key.column()), true))
                .orElseGet(() -> new Identified(scan, List.of(), false));
    }

    private Optional<List<Integer>> key(IcebergTable table) {
        return new Lineage(context)
                .uniqueKey(context.objects().as(DynamicTableDefinition.KIND, table.owner()), table.columns());
    }

    private static void check(Expr expr) {
        if (Exprs.hasSubquery(expr)) {
            throw refusal("a subquery outside FROM");
        } else if (Exprs.determinism(expr) != Operation.Determinism.IMMUTABLE) {
            throw refusal("a function of the time, the session or chance");
        }
    }

    private static FirnException refusal(String what) {
        return ErrorCode.INVALID_STATEMENT
                .error("Change tracking is not possible on a view with " + what)
                .withRemedy(
                        "It takes projections, filters, inner joins and UNION ALL. Put the rest in a dynamic table.");
    }
}
