package dev.firn.server.internal.console;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.firn.Session;
import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Name;
import dev.firn.dynamic.DynamicTable;
import dev.firn.runtime.spi.HostedLakehouse;
import dev.firn.server.internal.http.Caller;
import dev.firn.server.internal.http.Responses;
import dev.firn.server.internal.http.RestErrors;
import dev.firn.server.internal.http.RestJson;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.iceberg.rest.responses.ErrorResponse;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/** What the console's page asks for and does. Each request runs in a session with its caller's privileges. */
public final class ConsoleApi extends Handler.Abstract {
    private static final String PREFIX = "/console/api/";
    private static final Set<String> VIEWS = Set.of("pipeline", "table", "dynamic-table");
    private static final Map<String, Consumer<DynamicTable>> ACTIONS =
            Map.of("refresh", DynamicTable::refresh, "suspend", DynamicTable::suspend, "resume", DynamicTable::resume);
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
        boolean acts = request.getMethod().equals("POST") && ACTIONS.containsKey(what);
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
            Object answer = what.equals("pipeline")
                    ? Pipeline.read(
                            session.dynamicTables(),
                            table,
                            lake.catalog().clock().instant(),
                            writable)
                    : onTable(what, table, session);
            Responses.send("application/json", ByteBuffer.wrap(JSON.writeValueAsBytes(answer)), response, callback);
        } catch (FirnException failure) {
            // The page shows the problem alone, as remedies are worded for SQL.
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
                Objects.requireNonNull(ACTIONS.get(what)).accept(session.dynamicTable(name));
                yield Map.of();
            }
        };
    }
}
