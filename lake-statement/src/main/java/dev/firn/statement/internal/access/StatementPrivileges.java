package dev.firn.statement.internal.access;

import static dev.firn.catalog.spi.object.Privilege.DELETE;
import static dev.firn.catalog.spi.object.Privilege.INSERT;
import static dev.firn.catalog.spi.object.Privilege.MODIFY;
import static dev.firn.catalog.spi.object.Privilege.OPERATE;
import static dev.firn.catalog.spi.object.Privilege.OWNERSHIP;

import dev.firn.api.FirnException;
import dev.firn.api.Lifetime;
import dev.firn.api.spi.CreateMode;
import dev.firn.catalog.spi.access.Rights;
import dev.firn.catalog.spi.access.Roles;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.object.ObjectKind;
import dev.firn.catalog.spi.object.Privilege;
import dev.firn.sql.spi.syntax.Alteration;
import dev.firn.sql.spi.syntax.ObjectName;
import dev.firn.sql.spi.syntax.Place;
import dev.firn.sql.spi.syntax.StageReference;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.spi.Result;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.StatementHandler;
import dev.firn.statement.spi.ddl.ObjectTypes;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * What each statement needs on the object that it acts on. It goes by the statement's shape, so a new kind of object
 * needs only its {@link ObjectKind}, and whatever has no rule here needs ACCOUNTADMIN.
 *
 * <p>All else is checked where it happens: a name that is looked up needs some privilege, a relation that is opened
 * SELECT, and listings leave out the rest. An object that does not exist is left for the handler to report.
 */
public final class StatementPrivileges {
    /** The statements that act on no object, or whose handlers check the privileges. */
    private static final Set<Class<?>> WITHOUT_TARGET = Set.of(
            Statement.Select.class,
            Statement.Show.class,
            Statement.Variables.class,
            Statement.Bare.class,
            Statement.Maintain.class,
            Statement.Access.class,
            Statement.CopyIntoTable.class);

    private final StatementContext context;
    private final Rights rights;

    private StatementPrivileges(StatementContext context) {
        this.context = context;
        this.rights = context.rights();
    }

    /** Runs a statement, if the session may. */
    public static Result run(Statement statement, StatementHandler<Statement> handler, StatementContext context) {
        try {
            new StatementPrivileges(context).check(statement);
        } catch (FirnException e) {
            throw e.at(statement.position());
        }
        return statement instanceof Statement.Create create
                ? CopyGrants.run(create, handler, context)
                : handler.execute(statement, context);
    }

    private void check(Statement statement) {
        if (statement instanceof Statement.Explain explain) {
            check(explain.explained());
        } else if (statement instanceof Statement.CreatePipe pipe) {
            check(pipe.head());
        } else if (statement instanceof Statement.ExecuteTask execute) {
            need(kind("TASK"), execute.name(), OPERATE);
        } else if (statement instanceof Statement.CreateFunction create) {
            // All overloads of a name are one object.
            creating(kind("FUNCTION"), create.name(), false);
            need(kind("FUNCTION"), create.name(), OWNERSHIP);

        } else if (statement instanceof Statement.Definition definition
                && !WITHOUT_TARGET.contains(statement.getClass())) {
            definition(definition);
        } else if (!WITHOUT_TARGET.contains(statement.getClass())) {
            change(statement);
        }
    }

    private void change(Statement statement) {
        if (statement instanceof Statement.Insert insert) {
            inserting(insert.table(), insert.overwrite());
        } else if (statement instanceof Statement.MultiInsert insert) {
            Stream.concat(
                            insert.branches().stream().flatMap(branch -> branch.targets().stream()),
                            insert.otherwise().stream())
                    .forEach(into -> inserting(into.table(), insert.overwrite()));
        } else if (statement instanceof Statement.Update update) {
            changing(update.target().table(), Privilege.UPDATE);
        } else if (statement instanceof Statement.Delete delete) {
            changing(delete.target().table(), DELETE);
        } else if (statement instanceof Statement.Merge merge) {
            merge.clauses()
                    .forEach(clause -> changing(
                            merge.target().table(),
                            new Privilege(clause.action().name())));
        } else {
            files(statement);
        }
    }

    /** The statement's expressions see the table's rows, which takes no SELECT, so its errors must not give them away. */
    private void changing(ObjectName table, Privilege privilege) {
        onTarget(Kinds.TABLE, table, object -> {
            rights.require(object, privilege);
            context.reads().add(object);
        });
    }

    private void files(Statement statement) {
        if (statement instanceof Statement.OnStage command) {
            staging(command.location(), !command.command().equals("LIST"));
        } else if (statement instanceof Statement.Transfer transfer) {
            staging(transfer.location(), !transfer.command().equals("GET"));
            rights.process().requireLocalFiles();
        } else if (statement instanceof Statement.CopyIntoLocation copy) {
            staging(copy.place(), true);
        } else {
            rights.requireAccountAdmin();
        }
    }

    /** A URL, and the stage of a table, are checked where they are opened. A user's own stage is free. */
    private void staging(Place place, boolean writes) {
        if (place instanceof StageReference named
                && !named.isOfUser()
                && named.table().isEmpty()) {
            need(kind("STAGE"), named.stage(), writes ? Privilege.WRITE : Privilege.READ);
        }
    }

    private void inserting(ObjectName table, boolean overwrite) {
        need(Kinds.TABLE, table, INSERT);
        if (overwrite) {
            need(Kinds.TABLE, table, DELETE);
        }
    }

    private void definition(Statement.Definition statement) {
        Optional<ObjectKind<?>> named = context.objects().kinds().named(statement.kind());
        if (named.isEmpty()) {
            // A plain INTEGRATION runs as the statement of its kind, and comes here again as that.
            if (!Set.of("SESSION", "INTEGRATION").contains(statement.kind())) {
                rights.requireAccountAdmin();
            }
            return;
        }
        ObjectKind<?> type = named.get();
        if (statement instanceof Statement.Create create) {
            creating(type, create.name(), create.lifetime() == Lifetime.TEMPORARY);
            if (create.existing() == CreateMode.ALTER) {
                need(type, create.name(), OWNERSHIP);
            }
        } else if (statement instanceof Statement.Alter alter) {
            alter.names().forEach(name -> need(type, name, altering(type, alter.action())));
        } else if (statement instanceof Statement.AlterVersions alter) {
            need(type, alter.name(), OWNERSHIP);
        } else if (statement instanceof Statement.OnObject command) {
            onObject(type, command);
        } else {
            rights.requireAccountAdmin();
        }
    }

    private Privilege altering(ObjectKind<?> type, Alteration action) {
        boolean operates = ObjectTypes.of(context)
                .named(type.label())
                .filter(each -> each.isOperating(action))
                .isPresent();
        Privilege enough = operates
                ? OPERATE
                : action instanceof Alteration.Set || action instanceof Alteration.Unset ? MODIFY : OWNERSHIP;
        return type.rules().privileges().contains(enough) ? enough : OWNERSHIP;
    }

    private void onObject(ObjectKind<?> type, Statement.OnObject command) {
        ObjectName name = command.name();
        switch (command.verb()) {
            case "DESCRIBE" -> onTarget(type, name, rights::checkUse);
            case "EXPLAIN" -> need(type, name, Privilege.MONITOR);

            case "TRUNCATE" -> need(type, name, Privilege.TRUNCATE);
            case "UNDROP" -> creating(type, name, false);
            case "USE" -> {
                // A role is for whoever holds it.
                if (!type.equals(Roles.KIND)) {
                    need(type, name, Privilege.USAGE);
                }
            }
            default -> need(type, name, OWNERSHIP);
        }
    }

    private void creating(ObjectKind<?> type, ObjectName name, boolean temporary) {
        try {
            rights.requireCreate(type, context.qualify(type, name), temporary);
        } catch (FirnException e) {
            throw e.at(name.position());
        }
    }

    private void need(ObjectKind<?> type, ObjectName name, Privilege privilege) {
        onTarget(type, name, object -> rights.require(object, privilege));
    }

    private void onTarget(ObjectKind<?> type, ObjectName name, Consumer<CatalogObject<?>> check) {
        try {
            context.findAny(type, name).ifPresent(check);
        } catch (FirnException e) {
            throw e.at(name.position());
        }
    }

    /** Returns the kind that a statement of a shape of its own acts on. */
    private ObjectKind<?> kind(String label) {
        return context.objects().kinds().named(label).orElseThrow();
    }
}
