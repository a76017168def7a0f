package dev.firn.server.internal.console;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.firn.Session;
import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Name;
import dev.firn.runtime.spi.HostedLakehouse;
import dev.firn.server.internal.http.Caller;
import dev.firn.server.internal.http.Responses;
import dev.firn.server.internal.http.RestErrors;
import dev.firn.server.internal.http.RestJson;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.rest.responses.ErrorResponse;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/** What the console's page asks for and does. Each request is a session of its caller, and may do what that may. */
public final class ConsoleApi extends Handler.Abstract {
    private static final String PREFIX = "/console/api/";
    private static final Set<String> VIEWS = Set.of("pipeline", "table", "dynamic-table");
    private static final Set<String> ACTIONS = Set.of("refresh", "suspend", "resume");
    private static final ObjectMapper JSON = new ObjectMapper();

    private final HostedLakehouse lake;
    private final boolean writable;

    public ConsoleApi(HostedLakehouse lake, boolean writable) {
        this.lake = lake;
        this.writable = writable;
    }

    @Override
    public boolean handle(Request request, Response response, Callback callback) throws IOException {
        String path = request.getHttpURI().getPath();
        String what = path.startsWith(PREFIX) ? path.substring(PREFIX.length()) : "";
        boolean acts = request.getMethod().equals("POST") && ACTIONS.contains(what);
        if (!acts && !(request.getMethod().equals("GET") && VIEWS.contains(what))) {
            return false;
        }
        if (acts && !writable) {
            Response.writeError(
                    request,
                    response,
                    callback,
                    HttpStatus.FORBIDDEN_403,
                    "This server is read-only. " + Responses.HOW_TO_ALLOW_WRITES);
            return true;
        }
        try (Session session = Caller.of(request).session(lake)) {
            Optional<Name> table = Optional.ofNullable(
                            Request.extractQueryParameters(request).getValue("table"))
                    .map(Name::parse);
            Object answer =
                    what.equals("pipeline") ? Pipeline.read(session, table, writable) : onTable(what, table, session);
            Responses.send("application/json", ByteBuffer.wrap(JSON.writeValueAsBytes(answer)), response, callback);
        } catch (FirnException failure) {
            // The whole message would quote the console's own statement.
            ErrorResponse error = ErrorResponse.builder()
                    .responseCode(RestErrors.of(failure).code())
                    .withType(failure.code().name())
                    .withMessage(failure.problem())
                    .build();
            response.setStatus(error.code());
            RestJson.send(error, response, callback);
        }
        return true;
    }

    private static Object onTable(String what, Optional<Name> table, Session session) {
        String name = table.orElseThrow(() -> ErrorCode.INVALID_ARGUMENT.error("The request names no table"))
                .toString();
        return switch (what) {
            case "table" -> TableFiles.of(session.table(name).iceberg());
            case "dynamic-table" -> TableFiles.of(session.dynamicTable(name).iceberg());
            default -> {
                session.execute("ALTER DYNAMIC TABLE IDENTIFIER(?) " + what, name);
                yield Map.of();
            }
        };
    }
}
