package dev.firn.server.internal.monitoring;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firn.catalog.spi.Catalog;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.server.internal.http.Responses;
import java.util.Set;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/** {@code /health}: whether the metastore answers. It tells nothing else, so a probe needs no token. */
public final class HealthHandler extends Handler.Abstract {
    private final Catalog catalog;

    public HealthHandler(Catalog catalog) {
        this.catalog = catalog;
    }

    @Override
    public boolean handle(Request request, Response response, Callback callback) {
        if (!request.getHttpURI().getPath().equals("/health")
                || !Set.of("GET", "HEAD").contains(request.getMethod())) {
            return false;
        }
        boolean up = metastoreAnswers();
        response.setStatus(up ? HttpStatus.OK_200 : HttpStatus.SERVICE_UNAVAILABLE_503);
        Responses.send(
                "application/json",
                UTF_8.encode(up ? "{\"status\":\"UP\"}" : "{\"status\":\"DOWN\"}"),
                response,
                callback);
        return true;
    }

    private boolean metastoreAnswers() {
        try {
            catalog.autocommit(
                    Kinds.ACCOUNTADMIN, transaction -> transaction.objects().find(Kinds.DATABASE, Kinds.MAIN));
            return true;
        } catch (RuntimeException e) {
            return false;
        }
    }
}
