package dev.firn.server.internal.webhook;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Name;
import dev.firn.runtime.internal.lake.OpenLakehouse;
import dev.firn.server.internal.http.Caller;
import dev.firn.server.internal.http.RestErrors;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.function.Consumer;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.URIUtil;

/**
 * Takes the events that MinIO posts to {@code /notifications/INTEGRATION}. They have been committed by the time of the
 * answer. They only say where to look, so they need no {@code --allow-writes}: the integration is the permission.
 */
public final class WebhookHandler extends Handler.Abstract {
    private static final String PATH = "/notifications/";

    private final OpenLakehouse lake;
    private final Consumer<RuntimeException> faults;

    /** The last argument hears of the failures that are not the sender's. */
    public WebhookHandler(OpenLakehouse lake, Consumer<RuntimeException> faults) {
        this.lake = lake;
        this.faults = faults;
    }

    @Override
    public boolean handle(Request request, Response response, Callback callback) throws IOException {
        String path = request.getHttpURI().getPath();
        if (!path.startsWith(PATH) || !request.getMethod().equals("POST")) {
            return false;
        }
        String body = new String(Request.asInputStream(request).readAllBytes(), StandardCharsets.UTF_8);
        try {
            lake.notify(
                    Caller.of(request).actor(), Name.parse(URIUtil.decodePath(path.substring(PATH.length()))), body);
            response.setStatus(HttpStatus.NO_CONTENT_204);
            callback.succeeded();
        } catch (FirnException failure) {
            int status = failure.code() == ErrorCode.OBJECT_NOT_FOUND
                    ? HttpStatus.NOT_FOUND_404
                    : RestErrors.of(failure).code();
            if (HttpStatus.isServerError(status)) {
                faults.accept(failure);
            }
            Response.writeError(request, response, callback, status, failure.getMessage());
        }
        return true;
    }
}
