package dev.firn.dynamic.internal.stream;

import dev.firn.api.ErrorCode;
import dev.firn.api.Field;
import dev.firn.api.FirnException;
import dev.firn.api.Position;
import dev.firn.api.SqlType;
import dev.firn.api.spi.Lists;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.object.Retention;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.dynamic.StreamMode;
import dev.firn.dynamic.internal.definition.DynamicTableDefinition;
import dev.firn.dynamic.internal.delta.Delta;
import dev.firn.dynamic.internal.delta.DeltaDerivation;
import dev.firn.dynamic.internal.normal.NormalForm;
import dev.firn.engine.spi.scan.ChangeFields;
import dev.firn.engine.spi.scan.VersionedSource;
import dev.firn.engine.spi.table.TableSource;
import dev.firn.engine.spi.warehouse.Workspace;
import dev.firn.sql.spi.builtin.Functions;
import dev.firn.sql.spi.optimize.Optimizer;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import dev.firn.sql.spi.resolve.BoundFrom;
import dev.firn.sql.spi.resolve.Resolver;
import dev.firn.sql.spi.resolve.Scope;
import dev.firn.sql.spi.syntax.ObjectName;
import dev.firn.sql.spi.syntax.TableReference;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.session.SessionState;
import dev.firn.statement.spi.travel.TimeTravel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** The table or view whose changes are read, as a plan over versioned tables. The delta rules work out its changes. */
final class TrackedSource {
    private final CatalogObject<?> object;
    private final StatementContext context;
    private final List<Field> fields = new ArrayList<>();
    private final int visible;
    private final int width;
    private final boolean identified;

    /** The source's columns, the hidden ones last, and then the identity of its rows. */
    private final Plan plan;

    private final Map<String, VersionedSource> tables = new LinkedHashMap<>();

    TrackedSource(CatalogObject<?> object, StatementContext context) {
        this.object = object;
        this.context = context;
        SessionState session = context.session()
                .with(object.isTemporary() ? SessionState.Temporaries.SEEN : SessionState.Temporaries.HIDDEN);
        BoundFrom source = context.with(session)
                .binder()
                .from(List.of(
                        new TableReference.Named(new ObjectName(object.name(), Position.NONE), Optional.empty())));
        RowIdentities.Identified rows = new RowIdentities(context).of(source.plan());
        List<Scope.Entry> entries = source.scope().entries();
        entries.forEach(
                entry -> fields.add(new Field(entry.name(), entry.column().type())));
        this.visible = source.scope().visible().size();
        this.width = entries.size();
        this.identified = rows.complete();
        this.plan = Plans.select(
                rows.plan(),
                Stream.concat(entries.stream().map(Scope.Entry::column), rows.identity().stream())
                        .toList());
        Plans.walk(plan, each -> {
            if (each instanceof Plan.Scan scan && scan.relation() instanceof VersionedSource table) {
                tables.put(table.objectId(), table);
            }
        });
        for (Field added : ChangeFields.ALL) {
            if (fields.stream().anyMatch(field -> field.name().equals(added.name()))) {
                throw object.error(
                                ErrorCode.INVALID_STATE,
                                "has a column " + added.name() + ", so its changes cannot be shown")
                        .withRemedy("Rename that column.");
            }
        }
        fields.addAll(visible, ChangeFields.ALL);
    }

    /** Returns the fields of a change: the visible ones, the three of {@link ChangeFields}, and the hidden ones. */
    List<Field> fields() {
        return fields;
    }

    int visibleFields() {
        return visible + ChangeFields.ALL.size();
    }

    /** Refuses a mode that a table beneath cannot serve. */
    void check(StreamMode mode) {
        boolean allManaged = true;
        for (VersionedSource table : tables.values()) {
            boolean dynamic =
                    table instanceof TableSource rows && rows.table().owner().is(DynamicTableDefinition.KIND);
            boolean managed = table instanceof TableSource rows && rows.keepsOrigins();
            if (!(table instanceof TableSource) && mode != StreamMode.INSERT_ONLY) {
                throw refusal(
                        "The removed rows of external table " + table.name() + " cannot be read",
                        "Create a stream with INSERT_ONLY = TRUE.");
            } else if (dynamic && mode != StreamMode.DEFAULT) {
                throw refusal(
                        "Dynamic table " + table.name() + " has standard changes only", "Leave out " + mode + ".");
            } else if (!managed && mode == StreamMode.APPEND_ONLY) {
                throw refusal(
                        "APPEND_ONLY needs a managed table, and " + table.name() + " is none",
                        "Create a stream with INSERT_ONLY = TRUE.");
            }
            allManaged &= managed;
        }
        if (allManaged && mode == StreamMode.INSERT_ONLY) {
            throw refusal("INSERT_ONLY is for external and externally managed tables", "Write APPEND_ONLY = TRUE.");
        }
    }

    private FirnException refusal(String problem, String remedy) {
        return ErrorCode.INVALID_STATEMENT.error(problem).on(object.name()).withRemedy(remedy);
    }

    /** Picks a snapshot of each table beneath. That of an external table is one of its list of files. */
    Map<String, Long> versions(ToLongFunction<IcebergTable> pick) {
        Map<String, Long> versions = new TreeMap<>();
        tables.forEach((id, table) -> versions.put(
                id,
                pick.applyAsLong(
                        table instanceof TableSource rows
                                ? rows.table()
                                : context.transaction()
                                        .tables()
                                        .load(context.objects().byId(id).orElseThrow()))));
        return versions;
    }

    /** Returns the offset of a new stream: at a moment in the past, or else at the start of the transaction. */
    StreamOffset offset(Optional<Resolver.Moment> moment, boolean initial) {
        TimeTravel moments = new TimeTravel(context);
        return new StreamOffset(
                moment.flatMap(moments::pointIfAny).orElse(context.transaction().start()),
                versions(table ->
                        moment.map(past -> moments.snapshot(table, past)).orElse(table.version())),
                initial);
    }

    /** Returns for how long after a consumption the tables keep the snapshots that a stream needs. */
    Duration retention() {
        return Duration.ofDays(tables.keySet().stream()
                .flatMap(id -> context.objects().byId(id).stream())
                .map(table -> Retention.of(table, context.objects()))
                .mapToInt(retention -> Math.max(retention.timeTravelDays(), retention.maxExtensionDays()))
                .min()
                .orElse(Retention.MAX_DAYS));
    }

    /** Tells from metadata whether a range may hold changes. */
    boolean mayHaveChanged(ChangeRange range) {
        return range.initial()
                ? range.from().values().stream().anyMatch(version -> version != VersionedSource.EMPTY)
                        || tables.isEmpty()
                : changes(range, context.workspace()).values().stream()
                        .anyMatch(table -> !table.changes().equals(VersionedSource.Changes.NONE));
    }

    /** Returns the changes in a range, with the {@link #fields}. */
    Plan rows(ChangeRange range, Workspace workspace) {
        Plan current = Plans.transform(
                NormalForm.of(Optimizer.optimize(plan)),
                each -> each instanceof Plan.Scan scan
                        ? scan.withRelation(at(((VersionedSource) scan.relation()).objectId(), range.to()))
                        : each);
        Delta delta = new Delta(Optional.of(current), Optional.empty());
        if (!range.initial()) {
            DeltaDerivation derivation = new DeltaDerivation(changes(range, workspace), context.now(), workspace);
            delta = derivation.of(current);
            // The rule for a scan has settled a table's own change.
            if (object.is(Kinds.VIEW)
                    && delta.added().isPresent()
                    && delta.removed().isPresent()) {
                delta = derivation.settle(delta);
            }
        }
        return described(delta);
    }

    private Plan described(Delta delta) {
        List<Plan> sides = new ArrayList<>();
        delta.removed()
                .ifPresent(rows -> sides.add(Plans.extend(rows, List.of(Assignment.of("ACTION", Exprs.of("DELETE"))))));
        delta.added()
                .ifPresent(rows -> sides.add(Plans.extend(rows, List.of(Assignment.of("ACTION", Exprs.of("INSERT"))))));
        Column action = Column.of(ChangeFields.ACTION.name(), SqlType.VARCHAR);
        List<Column> columns = plan.output().stream().map(Column::copy).toList();
        Plan rows = Plans.unionAll(sides, Lists.append(columns, action));
        List<Expr> identity = new ArrayList<>(columns.subList(width, columns.size()).stream()
                .map(Column::reference)
                .toList());
        Expr isUpdate = Exprs.FALSE;
        if (!identified) {
            identity.add(RowIdentities.hash(columns.subList(0, visible)));
        } else if (sides.size() == 2) {
            List<Assignment> measures = Stream.of(
                            Functions.call("COUNT"),
                            Functions.call("MIN", action.reference()),
                            Functions.call("MAX", action.reference()))
                    .map(measure -> Assignment.of(
                            "MEASURE", new Expr.Window((Expr.Aggregate) measure, List.copyOf(identity), List.of())))
                    .toList();
            rows = new Plan.Window(rows, measures);
            isUpdate = Exprs.and(
                    Exprs.equal(measures.get(0).column().reference(), Exprs.of(2)),
                    new Expr.Not(Exprs.equal(
                            measures.get(1).column().reference(),
                            measures.get(2).column().reference())));
        }
        List<Assignment> output = new ArrayList<>(
                columns.subList(0, width).stream().map(Assignment::keep).toList());
        output.addAll(
                visible,
                List.of(
                        Assignment.keep(action),
                        Assignment.of(ChangeFields.IS_UPDATE.name(), isUpdate),
                        Assignment.of(ChangeFields.ROW_ID.name(), RowIdentities.digest(identity))));
        return new Plan.Project(rows, output);
    }

    private Map<String, DeltaDerivation.SourceChange> changes(ChangeRange range, Workspace workspace) {
        Map<String, DeltaDerivation.SourceChange> changes = new HashMap<>();
        for (String id : tables.keySet()) {
            VersionedSource before = at(id, range.from());
            VersionedSource after = at(id, range.to());
            Optional<VersionedSource.Changes> change = before.version() == after.version()
                    ? Optional.of(VersionedSource.Changes.NONE)
                    : range.mode() == StreamMode.DEFAULT
                            ? after.changesSince(before.version(), workspace)
                            : after.insertionsSince(before.version());
            changes.put(id, new DeltaDerivation.SourceChange(before, change.orElseThrow(() -> unavailable(after))));
        }
        return changes;
    }

    private VersionedSource at(String id, Map<String, Long> versions) {
        VersionedSource table = Objects.requireNonNull(tables.get(id));
        return (VersionedSource)
                Optional.ofNullable(versions.get(id)).flatMap(table::at).orElseThrow(() -> unavailable(table));
    }

    private static FirnException unavailable(VersionedSource table) {
        return ErrorCode.INVALID_STATE
                .error("The changes of " + table.name()
                        + " are no longer available, as its history or its files are gone")
                .on(table.name())
                .withRemedy("A stream on it is stale, and must be created again.");
    }
}
