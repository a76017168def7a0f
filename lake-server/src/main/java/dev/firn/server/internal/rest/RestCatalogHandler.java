package dev.firn.server.internal.rest;

import dev.firn.catalog.spi.access.Actor;
import dev.firn.catalog.spi.served.ServedDatabases;
import dev.firn.server.internal.http.Caller;
import dev.firn.server.internal.http.Responses;
import dev.firn.server.internal.http.RestErrors;
import dev.firn.server.internal.http.RestJson;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.rest.Endpoint;
import org.apache.iceberg.rest.RESTResponse;
import org.apache.iceberg.rest.responses.ErrorResponse;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/** Answers the requests of Iceberg's REST protocol, each in one transaction, and leaves all others unhandled. */
public final class RestCatalogHandler extends Handler.Abstract {
    private final ServedDatabases databases;
    private final boolean writable;
    private final Consumer<RuntimeException> faults;

    private record Route(Endpoint endpoint, RestEndpoints.Action action, Map<String, String> variables) {}

    /** Makes a handler that tells {@code faults} of each failure that is not the client's. */
    public RestCatalogHandler(ServedDatabases databases, boolean writable, Consumer<RuntimeException> faults) {
        this.databases = databases;
        this.writable = writable;
        this.faults = faults;
    }

    @Override
    public boolean handle(Request request, Response response, Callback callback) throws IOException {
        Optional<Route> route = route(request, true).or(() -> route(request, false));
        if (route.isEmpty()) {
            return false;
        }
        RestCall call = new RestCall(
                route.get().variables(),
                Request.extractQueryParameters(request),
                Request.asInputStream(request).readAllBytes());
        RestEndpoints.Answer answer;
        try {
            answer = answer(route.get(), call, Caller.of(request).actor());
        } catch (RuntimeException failure) {
            ErrorResponse error = RestErrors.of(failure);
            if (HttpStatus.isServerError(error.code())) {
                faults.accept(failure);
            }
            response.setStatus(error.code());
            RestJson.send(error, response, callback);
            return true;
        }
        Optional<RESTResponse> body = answer.body();
        response.setStatus(body.isPresent() ? HttpStatus.OK_200 : HttpStatus.NO_CONTENT_204);
        body.ifPresentOrElse(present -> RestJson.send(present, response, callback), callback::succeeded);
        return true;
    }

    private RestEndpoints.Answer answer(Route route, RestCall call, Actor actor) {
        if (ScratchEndpoints.takes(route.endpoint(), call)) {
            Optional<RESTResponse> body =
                    databases.withScratch(actor, tables -> ScratchEndpoints.answer(route.endpoint(), call, tables));
            return () -> body;
        }
        boolean writes = !Set.of("GET", "HEAD").contains(route.endpoint().httpMethod());
        if (writes && !writable) {
            throw new ForbiddenException("This catalog is read-only. " + Responses.HOW_TO_ALLOW_WRITES);
        }
        return databases.autocommit(actor, call.database(), catalog -> {
            if (writes) {
                catalog.checkWritable();
            }
            return route.action().run(catalog, call);
        });
    }

    private static Optional<Route> route(Request request, boolean prefixed) {
        return RestEndpoints.ALL.entrySet().stream()
                .filter(entry -> entry.getKey().httpMethod().equals(request.getMethod()))
                .flatMap(entry ->
                        RestCall.match(entry.getKey(), request.getHttpURI().getPath(), prefixed)
                                .map(variables -> new Route(entry.getKey(), entry.getValue(), variables))
                                .stream())
                .findFirst();
    }
}
