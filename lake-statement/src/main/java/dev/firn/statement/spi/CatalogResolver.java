package dev.firn.statement.spi;

import dev.firn.api.ErrorCode;
import dev.firn.api.Field;
import dev.firn.api.Name;
import dev.firn.api.Row;
import dev.firn.api.spi.Suggestions;
import dev.firn.catalog.spi.metastore.Metastore.View;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.object.ObjectKind;
import dev.firn.catalog.spi.object.Privilege;
import dev.firn.sql.spi.function.Environment;
import dev.firn.sql.spi.function.SqlFunction;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Relation;
import dev.firn.sql.spi.resolve.Resolver;
import dev.firn.sql.spi.resolve.Resolver.Moment;
import dev.firn.sql.spi.resolve.Routine;
import dev.firn.sql.spi.resolve.TableArguments;
import dev.firn.sql.spi.syntax.ObjectName;
import dev.firn.sql.spi.syntax.Option;
import dev.firn.sql.spi.syntax.StageReference;
import dev.firn.statement.spi.session.SessionState.Temporaries;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.Table;

/** Answers the binder from the catalog, as one statement sees it. */
final class CatalogResolver implements Resolver {
    private final StatementContext context;
    private final Registry registry;

    CatalogResolver(StatementContext context) {
        this.context = context;
        this.registry = context.engine().registry();
    }

    @Override
    public Resolved table(ObjectName name, Optional<Moment> moment) {
        Name full = context.qualify(Kinds.TABLE, name);
        if (full.parts().get(1).equals(Kinds.INFORMATION_SCHEMA) && moment.isEmpty()) {
            Name database = context.objects()
                    .require(Kinds.DATABASE, Name.of(full.parts().get(0)))
                    .name();
            return new Table(
                    full,
                    new SystemViewRows(
                            full.toString(), registry.systemView(full).rows(database, context)));
        }
        CatalogObject<?> object = context.objects().requireAny(Kinds.TABLE, full);
        context.rights().require(object, Privilege.SELECT);
        note(object, name);
        // A view or a derived table reads its sources with its owner's rights. A stream reads with the caller's.
        StatementContext owner = has(object, ObjectKind.Flag.READ_AS_CALLER) ? context : context.asOwnerOf(object);
        if (object.isTemporary() && context.session().temporaries() == Temporaries.REFUSED) {
            throw object.error(
                            ErrorCode.INVALID_STATEMENT,
                            "is temporary, so only a temporary view can be defined over it")
                    .withRemedy("Other sessions cannot see it. Drop or rename it, if it hides the one that you mean.");
        }
        if (!object.is(Kinds.VIEW)) {
            return new Table(object.name(), registry.open(object, moment, owner));
        }
        if (moment.isPresent()) {
            throw ErrorCode.UNSUPPORTED.error("Time Travel on a view is not supported");
        }
        Kinds.View view = context.objects().as(Kinds.VIEW, object).definition();
        return new View(
                object.name(),
                view.query(),
                view.columns().stream().map(Field::name).toList(),
                context.with(owner.session()
                                .beside(object.name())
                                .with(object.isTemporary() ? Temporaries.SEEN : Temporaries.HIDDEN))
                        .resolver());
    }

    private boolean has(CatalogObject<?> object, ObjectKind.Flag flag) {
        return context.engine().catalog().kinds().has(object, flag);
    }

    private void note(CatalogObject<?> object, ObjectName name) {
        context.reads().add(object);
        if (object.is(Kinds.VIEW)) {
            context.reads().addView(name.position());
        } else if (!has(object, ObjectKind.Flag.STORED_ROWS)) {
            context.reads().computing();
        }
    }

    @Override
    public Table changes(ObjectName name, Period period) {
        CatalogObject<?> object = context.requireAny(Kinds.TABLE, name);
        context.reads().add(object);
        context.reads().computing();
        return new Table(object.name(), registry.changeTracking().changes(object, period, context));
    }

    @Override
    public Relation staged(StageReference location, List<Option> options) {
        return registry.stageReader().open(location, options, context);
    }

    @Override
    public Plan tableFunction(ObjectName name, TableArguments arguments) {
        String bare = name.name().last();
        return registry.findTableFunction(bare)
                .orElseThrow(() -> ErrorCode.FUNCTION_NOT_FOUND
                        .error("Unknown table function " + name.name())
                        .withRemedy(Suggestions.didYouMean(bare, registry.tableFunctionNames())))
                .rows(arguments, context);
    }

    @Override
    public Optional<SqlFunction> function(Name name) {
        return registry.findFunction(name, context);
    }

    @Override
    public List<Routine> routines(Name name) {
        return registry.findRoutines(name, context);
    }

    @Override
    public List<Row> evaluate(Plan plan) {
        context.reads().computing();
        return context.workspace().query(plan).toList();
    }

    @Override
    public Environment environment() {
        return context.session().environment(context.now());
    }
}
