package dev.firn.statement.internal.container;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Name;
import dev.firn.catalog.spi.external.CatalogLink;
import dev.firn.catalog.spi.external.LinkedDatabases;
import dev.firn.catalog.spi.integration.CatalogIntegration;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.object.ObjectKind;
import dev.firn.statement.DatabaseSpec;
import dev.firn.statement.internal.catalog.PollInterval;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.ddl.Declaration;
import dev.firn.statement.spi.ddl.SourceMap;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Creates and changes databases, catalog-linked ones among them. */
final class DatabaseService extends ContainerService<DatabaseSpec> {
    @Override
    public ObjectKind<Kinds.Container> kind() {
        return Kinds.DATABASE;
    }

    @Override
    public void create(Declaration<Kinds.Container, DatabaseSpec> declaration) {
        StatementContext context = declaration.context();
        Optional<CatalogLink> link = link(declaration.spec(), declaration.source(), context);
        CatalogObject<?> created = declaration.create(Kinds.Container.PLAIN);
        if (link.isPresent()) {
            LinkedDatabases.of(context.transaction()).link(created, link.get());
        } else {
            context.objects().create(Kinds.SCHEMA, created.name().child(Kinds.PUBLIC), Kinds.Container.PLAIN);
        }
        enter(created.name(), context);
    }

    @Override
    public void alter(CatalogObject<Kinds.Container> existing, Declaration<Kinds.Container, DatabaseSpec> declaration) {
        StatementContext context = declaration.context();
        Optional<CatalogLink> before = linkOf(existing, context);
        Optional<CatalogLink> after = link(declaration.spec(), declaration.source(), context);
        if (!before.map(DatabaseService::naming).equals(after.map(DatabaseService::naming))) {
            throw declaration.cannotAlter("the linked catalog, the case sensitivity or the namespace mode of");
        } else if (!before.equals(after)) {
            LinkedDatabases.of(context.transaction()).link(existing, after.orElseThrow());
            declaration.markChanged();
        }
        super.alter(existing, declaration);
    }

    /** Returns the parts of a link that the names of the database's schemas and tables rest on. */
    private static List<Object> naming(CatalogLink link) {
        return List.of(link.integration(), link.delimiter(), link.caseSensitive());
    }

    static Optional<CatalogLink> linkOf(CatalogObject<?> database, StatementContext context) {
        return LinkedDatabases.of(context.transaction()).find(database.name()).map(linked -> linked.link());
    }

    private static Optional<CatalogLink> link(DatabaseSpec spec, SourceMap source, StatementContext context) {
        if (spec.linkedTo().isEmpty()) {
            if (!settings(spec, Kinds.MAIN).equals(settings(DatabaseSpec.named("plain"), Kinds.MAIN))) {
                throw ErrorCode.INVALID_OPTION
                        .error("The spec has settings of a catalog-linked database, but no catalog")
                        .withRemedy("Call linkedTo.");
            }
            return Optional.empty();
        } else if (spec.flattenDelimiter().filter(String::isEmpty).isPresent()) {
            throw source.invalid(DatabaseSql.DELIMITER, "cannot be empty");
        }
        try {
            return Optional.of(settings(
                    spec,
                    context.require(CatalogIntegration.KIND, spec.linkedTo().get())
                            .name()));
        } catch (FirnException e) {
            throw e.at(source.option("CATALOG"));
        }
    }

    static CatalogLink settings(DatabaseSpec spec, Name integration) {
        return new CatalogLink(
                integration,
                spec.allowedNamespaces(),
                spec.blockedNamespaces(),
                spec.allowWrites(),
                spec.flattenDelimiter(),
                spec.caseSensitive(),
                PollInterval.seconds("SYNC_INTERVAL_SECONDS", spec.syncInterval()));
    }

    @Override
    public DatabaseSpec describe(CatalogObject<Kinds.Container> database, StatementContext context) {
        DatabaseSpec spec = DatabaseSpec.named(database.name().toString());
        return linkOf(database, context)
                .map(link -> link.delimiter()
                        .map(spec::flattenDelimiter)
                        .orElse(spec)
                        .linkedTo(link.integration().toString())
                        .allowedNamespaces(link.allowed())
                        .blockedNamespaces(link.blocked())
                        .allowWrites(link.writable())
                        .caseSensitive(link.caseSensitive())
                        .syncInterval(Duration.ofSeconds(link.syncSeconds())))
                .orElse(spec);
    }
}
