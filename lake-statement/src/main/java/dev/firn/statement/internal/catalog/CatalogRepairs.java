package dev.firn.statement.internal.catalog;

import dev.firn.api.Name;
import dev.firn.api.SqlType;
import dev.firn.catalog.spi.external.CommitIntents;
import dev.firn.catalog.spi.sync.CatalogSync;
import dev.firn.sql.spi.resolve.TableArguments;
import dev.firn.statement.spi.StatementContext;

/** The system functions by which an administrator settles a commit of unknown outcome, or restarts a stopped CATALOG_SYNC. */
final class CatalogRepairs {
    private CatalogRepairs() {}

    static String settle(TableArguments arguments, StatementContext context) {
        context.rights().requireAccountAdmin();
        arguments.declare("COMMIT_ID", "TOOK_EFFECT");
        String id = arguments.required("COMMIT_ID", SqlType.VARCHAR, String.class);
        boolean landed = arguments.required("TOOK_EFFECT", SqlType.BOOLEAN, Boolean.class);
        CommitIntents.of(context.transaction()).decide(id, landed);
        return "Commit " + id + (landed ? " completed." : " withdrawn.");
    }

    static String resetSync(TableArguments arguments, StatementContext context) {
        context.rights().requireAccountAdmin();
        arguments.declare("INTEGRATION_NAME", "PUBLISHED_NAME");
        Name integration = Name.parse(arguments.required("INTEGRATION_NAME", SqlType.VARCHAR, String.class));
        String entry = arguments.required("PUBLISHED_NAME", SqlType.VARCHAR, String.class);
        CatalogSync.reset(integration, entry, context.transaction());
        return "Other engines' changes to " + entry + " were discarded.";
    }
}
