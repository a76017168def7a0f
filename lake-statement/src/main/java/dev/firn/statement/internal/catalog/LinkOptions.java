package dev.firn.statement.internal.catalog;

import dev.firn.api.ErrorCode;
import dev.firn.catalog.spi.external.CatalogLink;
import dev.firn.catalog.spi.external.LinkedDatabases;
import dev.firn.catalog.spi.integration.CatalogIntegration;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.sql.spi.syntax.ObjectName;
import dev.firn.sql.spi.syntax.Options;
import dev.firn.statement.spi.StatementContext;
import java.util.List;
import java.util.Optional;

/** Reads the options that link a database to a catalog. */
public final class LinkOptions {
    private static final String LINK = "LINKED_CATALOG";
    private static final String DELIMITER = "NAMESPACE_FLATTEN_DELIMITER";
    private static final int USUAL_SECONDS = 30;

    private enum Writes {
        ALL,
        NONE
    }

    private enum Nesting {
        IGNORE_NESTED_NAMESPACE,
        FLATTEN_NESTED_NAMESPACE
    }

    private enum Sensitivity {
        CASE_INSENSITIVE,
        CASE_SENSITIVE
    }

    private LinkOptions() {}

    /** Returns the link of a new database, if it has one. */
    public static Optional<CatalogLink> read(Options database, StatementContext context) {
        return database.group(LINK).map(options -> {
            ObjectName integration = options.name("CATALOG").orElseThrow(() -> options.missing("CATALOG"));
            Optional<String> delimiter = options.text(DELIMITER);
            boolean flatten = options.choice("NAMESPACE_MODE", Nesting.class)
                    .equals(Optional.of(Nesting.FLATTEN_NESTED_NAMESPACE));
            if (flatten != delimiter.filter(mark -> !mark.isEmpty()).isPresent()) {
                throw options.invalid(DELIMITER, "and NAMESPACE_MODE = FLATTEN_NESTED_NAMESPACE go together");
            }
            boolean sensitive = database.choice("CATALOG_CASE_SENSITIVITY", Sensitivity.class)
                    .equals(Optional.of(Sensitivity.CASE_SENSITIVE));
            return changed(
                    new CatalogLink(
                            context.require(CatalogIntegration.KIND, integration)
                                    .name(),
                            List.of(),
                            List.of(),
                            true,
                            delimiter.filter(mark -> flatten),
                            sensitive,
                            USUAL_SECONDS),
                    options);
        });
    }

    /** Carries out UPDATE LINKED_CATALOG. */
    public static void update(CatalogObject<?> database, Options options, StatementContext context) {
        LinkedDatabases links = context.transaction().links();
        CatalogLink link = links.of(database.name())
                .filter(found -> database.is(Kinds.DATABASE))
                .orElseThrow(() -> ErrorCode.WRONG_OBJECT_KIND
                        .error(database.title() + " is not a catalog-linked database")
                        .on(database.name()))
                .link();
        links.link(database, changed(link, options.group(LINK).orElseThrow()));
    }

    private static CatalogLink changed(CatalogLink link, Options options) {
        CatalogLink changed = new CatalogLink(
                link.integration(),
                options.texts("ALLOWED_NAMESPACES").orElse(link.allowed()),
                options.texts("BLOCKED_NAMESPACES").orElse(link.blocked()),
                options.choice("ALLOWED_WRITE_OPERATIONS", Writes.class)
                        .map(Writes.ALL::equals)
                        .orElse(link.writable()),
                link.delimiter(),
                link.caseSensitive(),
                IntegrationOptions.seconds(options, "SYNC_INTERVAL_SECONDS").orElse(link.syncSeconds()));
        options.finish();
        return changed;
    }
}
