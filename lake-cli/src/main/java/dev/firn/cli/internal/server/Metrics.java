package dev.firn.cli.internal.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firn.runtime.internal.lake.OpenLakehouse;
import dev.firn.runtime.internal.metrics.Meters;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/** {@code /metrics}, in the text format of Prometheus. */
final class Metrics extends Handler.Abstract {
    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final Meters meters;

    Metrics(OpenLakehouse lake) {
        meters = Meters.bind(lake, registry);
        new JvmMemoryMetrics().bindTo(registry);
    }

    @Override
    public boolean handle(Request request, Response response, Callback callback) {
        if (!request.getHttpURI().getPath().equals("/metrics")
                || !request.getMethod().equals("GET")) {
            return false;
        }
        meters.update();
        Answers.send("text/plain; version=0.0.4; charset=utf-8", UTF_8.encode(registry.scrape()), response, callback);
        return true;
    }
}
