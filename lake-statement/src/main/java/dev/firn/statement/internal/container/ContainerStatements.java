package dev.firn.statement.internal.container;

import static dev.firn.statement.spi.StatementHandler.Effect.DEFINE;
import static dev.firn.statement.spi.StatementHandler.Effect.READ;

import dev.firn.api.ErrorCode;
import dev.firn.api.Lifetime;
import dev.firn.catalog.spi.external.CatalogLink;
import dev.firn.catalog.spi.external.LinkedDatabases;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.object.Kinds.Container;
import dev.firn.catalog.spi.object.ObjectKind;
import dev.firn.catalog.spi.object.Retention;
import dev.firn.sql.spi.syntax.Alteration;
import dev.firn.sql.spi.syntax.ObjectName;
import dev.firn.sql.spi.syntax.Options;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.ContainerSpec;
import dev.firn.statement.DatabaseSpec;
import dev.firn.statement.Databases;
import dev.firn.statement.Schemas;
import dev.firn.statement.internal.travel.ContainerClone;
import dev.firn.statement.spi.Listing;
import dev.firn.statement.spi.Registry;
import dev.firn.statement.spi.Result;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.ddl.AlterStatements;
import dev.firn.statement.spi.ddl.DdlStatements;
import dev.firn.statement.spi.ddl.ObjectType;
import dev.firn.statement.spi.ddl.ParameterValues;
import dev.firn.statement.spi.ddl.ShowFilter;
import dev.firn.statement.spi.ddl.SqlAdapter;
import java.util.List;
import java.util.stream.Stream;

/** CREATE, ALTER, DROP, USE and SHOW, for databases or for schemas. */
public final class ContainerStatements {
    private final ObjectKind<Container> kind;

    private final ContainerService<?> service;

    private ContainerStatements(ContainerService<?> service) {
        this.service = service;
        this.kind = service.kind();
    }

    public static void install(Registry registry) {
        type(new DatabaseService(), new DatabaseSql())
                .api(Databases.class, SessionContainers.OfDatabases::new)
                .install(registry);
        type(new SchemaService(), new SchemaSql())
                .api(Schemas.class, SessionContainers.OfSchemas::new)
                .install(registry);
    }

    private static <S extends ContainerSpec<S>> ObjectType<Container> type(
            ContainerService<S> service, SqlAdapter<S> sql) {
        ContainerStatements statements = new ContainerStatements(service);
        return ObjectType.of(service, sql)
                .on("CLONE", Statement.Create.class, DEFINE, statements::createClone)
                .on("DROP", Statement.OnObject.class, DEFINE, statements::drop)
                .on("USE", Statement.OnObject.class, READ, statements::use)
                .alter(statements::alter)
                .show(statements::show)
                .undroppable();
    }

    private Result createClone(Statement.Create create, StatementContext context) {
        requireNotBuiltIn(create.name());
        return ContainerClone.execute(service, create, context, name -> ContainerService.enter(name, context));
    }

    private void requireNotBuiltIn(ObjectName name) {
        if (kind.equals(Kinds.SCHEMA)) {
            SchemaService.requireNotBuiltIn(name.name(), name.position());
        }
    }

    /** A session that renames its current database or schema stays in it. */
    private Result alter(Statement.Alter alter, StatementContext context) {
        return AlterStatements.alter(kind, alter, context, container -> {
            if (alter.action() instanceof Alteration.Relink relink) {
                relink(container, new Options(List.of(relink.link()), alter.position()), context);
                return;
            }
            AlterStatements.plain(kind, container, ParameterValues.OF_CONTAINER, alter, context);
            if (alter.action() instanceof Alteration.Rename rename) {
                requireNotBuiltIn(rename.name());
                if (ContainerService.isCurrent(container, context)) {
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

    private static void relink(CatalogObject<Container> database, Options options, StatementContext context) {
        CatalogLink link = DatabaseService.linkOf(database, context)
                .filter(found -> database.is(Kinds.DATABASE))
                .orElseThrow(() -> database.error(ErrorCode.WRONG_OBJECT_KIND, "is not a catalog-linked database"));
        DatabaseSpec changed = DatabaseSql.updated(
                new DatabaseService().describe(database, context),
                options.group(DatabaseSql.LINK).orElseThrow());
        LinkedDatabases.of(context.transaction()).link(database, DatabaseService.settings(changed, link.integration()));
    }

    private Result use(Statement.OnObject use, StatementContext context) {
        ContainerService.enter(context.require(kind, use.name()).name(), context);
        return Result.done();
    }

    private Result drop(Statement.OnObject drop, StatementContext context) {
        if (drop.restrict()) {
            DdlStatements.find(kind, drop.name(), drop.ifExists(), context)
                    .ifPresent(found -> requireEmpty(found, context));
        }
        return DdlStatements.drop(service, drop, context);
    }

    private static void requireEmpty(CatalogObject<?> container, StatementContext context) {
        for (CatalogObject<?> child : context.transaction().objects().children(container)) {
            if (!child.is(Kinds.SCHEMA)) {
                throw container
                        .error(ErrorCode.OBJECT_IN_USE, "still holds " + child.name())
                        .withRemedy("Leave RESTRICT out to drop what it holds too.");
            }
            requireEmpty(child, context);
        }
    }

    private Result show(Statement.Show show, StatementContext context) {
        Listing.Cell<CatalogObject<Container>> database = container ->
                kind.equals(Kinds.SCHEMA) ? container.name().parts().get(0) : null;
        Listing<CatalogObject<Container>> listing = ShowFilter.listing();
        if (show.terse()) {
            listing = listing.text("kind", container -> kind.equals(Kinds.SCHEMA) ? null : "STANDARD")
                    .text("database_name", database)
                    .text("schema_name", container -> null);
        } else {
            listing = listing.text("is_default", container -> "N")
                    .text(
                            "is_current",
                            container -> ShowFilter.yesOrNo(ContainerService.isCurrent(container, context)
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
        return ShowFilter.withHistory(listing, kind, show, context, container -> true);
    }
}
