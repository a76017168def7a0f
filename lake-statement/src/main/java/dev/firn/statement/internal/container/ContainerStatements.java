package dev.firn.statement.internal.container;

import static dev.firn.statement.spi.StatementHandler.Effect.DEFINE;
import static dev.firn.statement.spi.StatementHandler.Effect.READ;

import dev.firn.api.ErrorCode;
import dev.firn.api.Lifetime;
import dev.firn.api.Name;
import dev.firn.catalog.spi.external.CatalogLink;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.object.Kinds.Container;
import dev.firn.catalog.spi.object.ObjectKind;
import dev.firn.catalog.spi.object.Retention;
import dev.firn.catalog.spi.object.Traits;
import dev.firn.sql.spi.syntax.Alteration;
import dev.firn.sql.spi.syntax.ObjectName;
import dev.firn.sql.spi.syntax.Options;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.internal.catalog.LinkOptions;
import dev.firn.statement.internal.travel.ContainerClone;
import dev.firn.statement.spi.Listing;
import dev.firn.statement.spi.Registry;
import dev.firn.statement.spi.Result;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.ddl.Alterations;
import dev.firn.statement.spi.ddl.Definitions;
import dev.firn.statement.spi.ddl.Shown;
import dev.firn.statement.spi.ddl.TraitOptions;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** CREATE, ALTER, DROP, USE and SHOW, for databases or for schemas. */
public final class ContainerStatements {
    private final ObjectKind<Container> kind;

    private ContainerStatements(ObjectKind<Container> kind) {
        this.kind = kind;
    }

    public static void install(Registry registry) {
        for (ObjectKind<Container> kind : List.of(Kinds.DATABASE, Kinds.SCHEMA)) {
            ContainerStatements statements = new ContainerStatements(kind);
            registry.statement(Statement.Create.class, DEFINE, statements::create, "CREATE " + kind.label());
            registry.statement(Statement.Create.class, DEFINE, statements::createClone, "CLONE " + kind.label());
            registry.statement(Statement.OnObject.class, DEFINE, statements::drop, "DROP " + kind.label());
            registry.statement(Statement.Alter.class, DEFINE, statements::alter, "ALTER " + kind.label());
            registry.statement(Statement.OnObject.class, READ, statements::use, "USE " + kind.label());
            registry.statement(Statement.Show.class, READ, statements::show, "SHOW " + kind.label());
        }
    }

    private void check(Statement.Create create) {
        Definitions.requireLasting(create);
        requireNotBuiltIn(create.name());
    }

    private Result createClone(Statement.Create create, StatementContext context) {
        check(create);
        return ContainerClone.execute(kind, create, context, name -> enter(name, context));
    }

    private Result create(Statement.Create create, StatementContext context) {
        check(create);
        Options options = Definitions.optionsOfAnyLifetime(create);
        options.unsupported("DEFAULT_DDL_COLLATION", "STORAGE_SERIALIZATION_POLICY");

        Optional<CatalogLink> link =
                kind.equals(Kinds.DATABASE) ? LinkOptions.read(options, context) : Optional.empty();
        Traits traits = TraitOptions.read(create, options, TraitOptions.OF_CONTAINER, context);
        return Definitions.create(kind, create, options, Container.PLAIN, traits, context, created -> {
            if (link.isPresent()) {
                context.transaction().links().link(created, link.get());
            } else if (kind.equals(Kinds.DATABASE)) {
                context.objects().create(Kinds.SCHEMA, created.name().child(Kinds.PUBLIC), Container.PLAIN);
            }
            enter(created.name(), context);
        });
    }

    private void requireNotBuiltIn(ObjectName name) {
        if (kind.equals(Kinds.SCHEMA) && name.name().last().equals(Kinds.INFORMATION_SCHEMA)) {
            throw ErrorCode.OBJECT_EXISTS
                    .error("Schema INFORMATION_SCHEMA is built in")
                    .at(name.position());
        }
    }

    /** A session that renames its current database or schema stays in it. */
    private Result alter(Statement.Alter alter, StatementContext context) {
        return Alterations.alter(kind, alter, context, container -> {
            if (alter.action() instanceof Alteration.Relink relink) {
                LinkOptions.update(container, new Options(List.of(relink.link()), alter.position()), context);
                return;
            }
            Alterations.plain(kind, container, TraitOptions.OF_CONTAINER, alter, context);
            if (alter.action() instanceof Alteration.Rename rename) {
                requireNotBuiltIn(rename.name());
                if (isCurrent(container, context)) {
                    List<String> moved = context.qualify(kind, rename.name()).parts();
                    context.session()
                            .use(Stream.concat(
                                            moved.stream(),
                                            context.session().path().stream().skip(moved.size()))
                                    .toList());
                }
            }
        });
    }

    private Result use(Statement.OnObject use, StatementContext context) {
        enter(context.require(kind, use.name()).name(), context);
        return Result.done();
    }

    /** Entering a database enters its schema PUBLIC too, if it has one. */
    private void enter(Name container, StatementContext context) {
        Name inside = container.child(Kinds.PUBLIC);
        boolean hasPublic = kind.equals(Kinds.DATABASE)
                && context.transaction().links().of(container).isEmpty()
                && context.objects().find(Kinds.SCHEMA, inside).isPresent();
        context.session().use((hasPublic ? inside : container).parts());
    }

    private Result drop(Statement.OnObject drop, StatementContext context) {
        return Definitions.drop(kind, drop, context, container -> {
            if (drop.restrict()) {
                requireEmpty(container, context);
            }
            if (isCurrent(container, context)) {
                List<String> parts = container.name().parts();
                context.session().use(parts.subList(0, parts.size() - 1));
            }
        });
    }

    private static void requireEmpty(CatalogObject<?> container, StatementContext context) {
        for (CatalogObject<?> child : context.transaction().objects().children(container)) {
            if (!child.is(Kinds.SCHEMA)) {
                throw ErrorCode.OBJECT_IN_USE
                        .error(container.title() + " still holds " + child.name())
                        .on(container.name())
                        .withRemedy("Leave RESTRICT out to drop what it holds too.");
            }
            requireEmpty(child, context);
        }
    }

    private static boolean isCurrent(CatalogObject<?> container, StatementContext context) {
        List<String> parts = container.name().parts();
        return context.session().path().stream().limit(parts.size()).toList().equals(parts);
    }

    private Result show(Statement.Show show, StatementContext context) {
        Listing.Cell<CatalogObject<Container>> database = container ->
                kind.equals(Kinds.SCHEMA) ? container.name().parts().get(0) : null;
        Listing<CatalogObject<Container>> listing = Shown.listing();
        if (show.terse()) {
            listing = listing.text("kind", container -> kind.equals(Kinds.SCHEMA) ? null : "STANDARD")
                    .text("database_name", database)
                    .text("schema_name", container -> null);
        } else {
            listing = listing.text("is_default", container -> "N")
                    .text(
                            "is_current",
                            container -> Shown.yesOrNo(isCurrent(container, context)
                                    && context.objects().byId(container.id()).isPresent()))
                    .text(kind.equals(Kinds.SCHEMA) ? "database_name" : "origin", database)
                    .text("owner", CatalogObject::owner)
                    .text("comment", CatalogObject::comment)
                    .text(
                            "options",
                            container -> container.traits().lifetime() == Lifetime.TRANSIENT ? "TRANSIENT" : "")
                    .text(
                            "retention_time",
                            container ->
                                    Retention.of(container, context.objects()).timeTravelDays())
                    .text("owner_role_type", container -> "ROLE");
        }
        return Shown.withHistory(listing, kind, show, context, container -> true);
    }
}
