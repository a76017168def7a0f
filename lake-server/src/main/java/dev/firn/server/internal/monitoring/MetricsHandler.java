package dev.firn.server.internal.monitoring;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firn.catalog.spi.access.Actor;
import dev.firn.catalog.spi.access.Rights;
import dev.firn.catalog.spi.object.Privilege;
import dev.firn.runtime.spi.HostedLakehouse;
import dev.firn.runtime.spi.metrics.LakehouseMeters;
import dev.firn.server.internal.http.Caller;
import dev.firn.server.internal.http.Responses;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/** {@code /metrics}, in the text format of Prometheus. */
public final class MetricsHandler extends Handler.Abstract {
    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final HostedLakehouse lake;
    private final LakehouseMeters meters;

    public MetricsHandler(HostedLakehouse lake) {
        this.lake = lake;
        meters = LakehouseMeters.bind(lake, registry);
        new JvmMemoryMetrics().bindTo(registry);
    }

    @Override
    protected void doStop() throws Exception {
        meters.unbind();
        super.doStop();
    }

    @Override
    public boolean handle(Request request, Response response, Callback callback) {
        if (!request.getHttpURI().getPath().equals("/metrics")
                || !request.getMethod().equals("GET")) {
            return false;
        }
        // The metrics name every dynamic table, so a user needs a privilege. The opener's is not looked up, so that the
        // metrics can be read while the metastore is down.
        Actor actor = Caller.of(request).actor();
        if (actor.source() != Actor.Source.OPENER
                && !lake.catalog()
                        .autocommit(
                                actor.role(),
                                transaction ->
                                        Rights.of(transaction, actor).hasOnAccount(Privilege.MONITOR_EXECUTION))) {
            Response.writeError(
                    request,
                    response,
                    callback,
                    HttpStatus.FORBIDDEN_403,
                    "The metrics need MONITOR EXECUTION on the account.");
            return true;
        }
        meters.update();
        Responses.send("text/plain; version=0.0.4; charset=utf-8", UTF_8.encode(registry.scrape()), response, callback);
        return true;
    }
}
