package dev.firn.server.internal;

import dev.firn.server.internal.http.RestJson;
import org.apache.iceberg.rest.responses.ErrorResponse;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.handler.ErrorHandler;
import org.eclipse.jetty.util.Callback;

/** Words the server's own errors as Iceberg's clients expect them, and never with a stack trace. */
final class JsonErrorHandler implements Request.Handler {
    @Override
    public boolean handle(Request request, Response response, Callback callback) {
        int status = response.getStatus();
        String name = HttpStatus.getMessage(status);
        Object reason = HttpStatus.isClientError(status) ? request.getAttribute(ErrorHandler.ERROR_MESSAGE) : null;
        ErrorResponse error = ErrorResponse.builder()
                .responseCode(status)
                .withType(name.replace(" ", "") + "Exception")
                .withMessage(reason == null ? name : reason.toString())
                .build();
        RestJson.send(error, response, callback);
        return true;
    }
}
