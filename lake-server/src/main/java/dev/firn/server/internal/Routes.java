package dev.firn.server.internal;

import dev.firn.api.ErrorCode;
import dev.firn.catalog.spi.access.Actor;
import dev.firn.runtime.spi.HostedLakehouse;
import dev.firn.server.internal.console.ConsoleApi;
import dev.firn.server.internal.console.ConsolePage;
import dev.firn.server.internal.http.Caller;
import dev.firn.server.internal.monitoring.HealthHandler;
import dev.firn.server.internal.monitoring.MetricsHandler;
import dev.firn.server.internal.rest.RestCatalogHandler;
import dev.firn.server.internal.webhook.WebhookHandler;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.eclipse.jetty.server.Handler;

/**
 * All that the server answers. A request goes to the first handler that takes it.
 *
 * @param open the handlers that show no data, and so need no token
 * @param guarded the other handlers, each of which checks the privileges of its {@link Caller}
 * @param users says whom a user's token stands for
 */
public record Routes(Handler open, Handler guarded, Function<String, Optional<Actor>> users) {
    /**
     * Returns the routes of a lakehouse.
     *
     * @param importFolders the folders, beside a table's own, in which the data files that clients commit may be
     * @param faults hears of the failures that are not a client's
     */
    public static Routes of(
            HostedLakehouse lake, boolean writable, List<String> importFolders, Consumer<RuntimeException> faults) {
        if (lake.isClosed()) {
            throw ErrorCode.INVALID_STATE.error("The lakehouse is closed");
        }
        return new Routes(
                new Handler.Sequence(new ConsolePage(), new HealthHandler(lake.catalog())),
                new Handler.Sequence(
                        new WebhookHandler(lake, faults),
                        new RestCatalogHandler(lake.served().allowingFilesIn(importFolders), writable, faults),
                        new ConsoleApi(lake, writable),
                        new MetricsHandler(lake)),
                lake::authenticate);
    }
}
