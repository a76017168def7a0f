package dev.firn.sql.internal.bind.from;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Name;
import dev.firn.api.Position;
import dev.firn.api.SqlType;
import dev.firn.sql.internal.bind.expression.BindContext;
import dev.firn.sql.internal.bind.expression.NameFrame;
import dev.firn.sql.spi.parse.Parser;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import dev.firn.sql.spi.plan.Relation;
import dev.firn.sql.spi.resolve.BoundFrom;
import dev.firn.sql.spi.resolve.Resolver;
import dev.firn.sql.spi.resolve.Scope;
import dev.firn.sql.spi.resolve.TableArguments;
import dev.firn.sql.spi.syntax.Identifier;
import dev.firn.sql.spi.syntax.ObjectName;
import dev.firn.sql.spi.syntax.TableReference;
import dev.firn.sql.spi.syntax.Travel;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** Binds one table of a FROM clause. */
final class TableBinder {
    /** The name of a table with one row, which is used unless a real table has this name. */
    private static final Name DUAL = Name.of("DUAL");

    private final BindContext context;
    private final NameFrame frame;
    private final NameFrame lateral;

    /** The frame {@code lateral} also shows the tables to the left of this one. */
    TableBinder(BindContext context, NameFrame frame, NameFrame lateral) {
        this.context = context;
        this.frame = frame;
        this.lateral = lateral;
    }

    BoundFrom bind(TableReference table) {
        if (table instanceof TableReference.Named named) {
            return at(named.name().position(), () -> named(named));
        } else if (table instanceof TableReference.Boundary boundary) {
            return at(
                    boundary.name().position(),
                    () -> open(context.resolver().boundary(boundary.name()), boundary.name()));
        } else if (table instanceof TableReference.Changes changes) {
            return at(changes.name().position(), () -> changes(changes));
        } else if (table instanceof TableReference.Derived derived) {
            return of(Optional.empty(), context.query(derived.query(), derived.lateral() ? lateral : frame));
        } else if (table instanceof TableReference.Aliased aliased) {
            BoundFrom source = bind(aliased.table());
            return new BoundFrom(source.plan(), alias(context, source.scope(), aliased));
        } else if (table instanceof TableReference.Function function) {
            return at(function.name().position(), () -> function(function));
        } else if (table instanceof TableReference.Staged staged) {
            return at(
                    staged.location().position(),
                    () -> scan(Optional.empty(), context.resolver().staged(staged.location(), staged.options())));
        } else if (table instanceof TableReference.Sample sample) {
            return SampleBinder.sample(context, bind(sample.table()), sample);
        } else if (table instanceof TableReference.Pivot pivot) {
            return new PivotBinder(context, frame, bind(pivot.table())).pivot(pivot);
        } else if (table instanceof TableReference.Unpivot unpivot) {
            return new PivotBinder(context, frame, bind(unpivot.table())).unpivot(unpivot);
        }
        return new JoinBinder(context, frame, Map.of()).bind(List.of(table));
    }

    private BoundFrom at(Position position, Supplier<BoundFrom> work) {
        return context.at(position).locate(work);
    }

    private static BoundFrom of(Optional<Name> name, Plan plan) {
        List<Column> columns = plan.output();
        return new BoundFrom(plan, Scope.of(name, columns, columns.size()));
    }

    private static BoundFrom scan(Optional<Name> name, Relation relation) {
        Plan scan = Plan.Scan.of(relation);
        return new BoundFrom(scan, Scope.of(name, scan.output(), relation.visibleFields()));
    }

    private BoundFrom named(TableReference.Named table) {
        Name name = table.name().name();
        Supplier<Plan> common = name.parts().size() == 1 ? frame.commonTables().get(name.last()) : null;
        if (common != null) {
            if (table.travel().isPresent()) {
                throw ErrorCode.INVALID_STATEMENT.error("Time Travel does not apply to " + name + ", a table of WITH");
            }
            return of(Optional.of(name), common.get());
        }
        Resolver.Resolved resolved;
        try {
            resolved = context.resolver().table(table.name(), table.travel().map(this::moment));
        } catch (FirnException e) {
            if (e.code() != ErrorCode.OBJECT_NOT_FOUND
                    || !name.equals(DUAL)
                    || table.travel().isPresent()) {
                throw e;
            }
            return of(Optional.of(DUAL), Plans.oneRow(Assignment.of("COLUMN1", Exprs.nullOf(SqlType.VARCHAR))));
        }
        return open(resolved, table.name());
    }

    private BoundFrom open(Resolver.Resolved resolved, ObjectName written) {
        return resolved instanceof Resolver.Table stored
                ? scan(Optional.of(stored.name()), stored.relation())
                : view((Resolver.View) resolved, written.position());
    }

    private Resolver.Moment moment(Travel travel) {
        return new Resolver.Moment(travel, context.constant(travel.point()));
    }

    private BoundFrom changes(TableReference.Changes changes) {
        Name name = changes.name().name();
        if (name.parts().size() == 1 && frame.commonTables().containsKey(name.last())) {
            throw ErrorCode.INVALID_STATEMENT.error("CHANGES does not apply to " + name + ", a table of WITH");
        }
        Resolver.Table table = context.resolver()
                .changes(
                        changes.name(),
                        new Resolver.Period(
                                changes.appendOnly(),
                                moment(changes.start()),
                                changes.end().map(this::moment)));
        return scan(Optional.of(table.name()), table.relation());
    }

    private BoundFrom view(Resolver.View view, Position use) {
        Plan plan = context.inside(view.name().toString(), view.resolver(), use)
                .query(Parser.query(view.query()), NameFrame.ROOT);
        if (!view.columns().isEmpty() && view.columns().size() != plan.output().size()) {
            throw ErrorCode.INVALID_STATE
                    .error("View " + view.name() + " declares " + view.columns().size()
                            + " columns, but its query now has " + plan.output().size())
                    .withRemedy("Create the view again.");
        }
        return of(Optional.of(view.name()), ColumnAliases.apply(context, plan, view.columns(), use));
    }

    private BoundFrom function(TableReference.Function function) {
        Name name = function.name().name();
        if (name.equals(Name.of("GENERATOR"))) {
            TableArguments arguments = arguments(context, function).declare("ROWCOUNT", "TIMELIMIT");
            Optional<Long> rows = arguments.value("ROWCOUNT", SqlType.BIGINT, Long.class);
            if (arguments.value("TIMELIMIT", SqlType.BIGINT, Long.class).isPresent() && rows.isEmpty()) {
                throw ErrorCode.UNSUPPORTED.error("GENERATOR without ROWCOUNT is not supported");
            }
            Plan range = new Plan.Range(Column.of("ROW", SqlType.BIGINT), Math.max(0, rows.orElse(0L)));
            return new BoundFrom(range, Scope.EMPTY);
        }
        return new FlattenBinder(context, lateral)
                .onto(new BoundFrom(Plans.ONE_ROW, Scope.EMPTY), function)
                .orElseGet(() -> of(
                        Optional.of(Name.of(name.last())),
                        context.resolver().tableFunction(function.name(), arguments(context, function))));
    }

    static TableArguments arguments(BindContext context, TableReference.Function function) {
        return new TableArguments(
                function.arguments(), context.at(function.name().position()), context::constant);
    }

    /** Puts a table's columns under its alias, and under the listed names. */
    static Scope alias(BindContext context, Scope scope, TableReference.Aliased aliased) {
        List<Identifier> names = aliased.columns();
        if (names.size() > scope.visible().size()) {
            throw context.error(
                    ErrorCode.INVALID_STATEMENT,
                    names.size() + " names are listed for " + scope.visible().size() + " columns",
                    aliased.alias().position());
        }
        Optional<Name> table = Optional.of(Name.of(aliased.alias().name()));
        List<Scope.Entry> entries = new ArrayList<>();
        int renamed = 0;
        for (Scope.Entry entry : scope.entries()) {
            boolean listed = entry.reach() == Scope.Reach.VISIBLE && renamed < names.size();
            if (entry.reach() != Scope.Reach.QUALIFIED) {
                entries.add(new Scope.Entry(
                        table, listed ? names.get(renamed++).name() : entry.name(), entry.column(), entry.reach()));
            }
        }
        return new Scope(entries);
    }
}
