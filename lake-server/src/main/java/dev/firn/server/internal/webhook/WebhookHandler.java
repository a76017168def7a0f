package dev.firn.server.internal.webhook;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Name;
import dev.firn.runtime.spi.HostedLakehouse;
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
 * Takes the events that MinIO posts to {@code /notifications/INTEGRATION}. They are committed before the answer is sent.
 * An event only says which files to look at, so a read-only server takes it too, if the notification integration exists.
 */
public final class WebhookHandler extends Handler.Abstract {
    private static final String PATH = "/notifications/";

    private final HostedLakehouse lake;
    private final Consumer<RuntimeException> faults;

    /** Makes a handler that tells {@code faults} of each failure that is not the sender's. */
    public WebhookHandler(HostedLakehouse lake, Consumer<RuntimeException> faults) {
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
