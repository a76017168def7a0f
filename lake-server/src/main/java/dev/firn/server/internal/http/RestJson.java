package dev.firn.server.internal.http;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import dev.firn.api.ErrorCode;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.iceberg.rest.RESTRequest;
import org.apache.iceberg.rest.RESTResponse;
import org.apache.iceberg.rest.RESTSerializers;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/** The JSON of Iceberg's REST protocol. */
public final class RestJson {
    private static final ObjectMapper MAPPER = new ObjectMapper()
            .setVisibility(PropertyAccessor.FIELD, JsonAutoDetect.Visibility.ANY)
            .setPropertyNamingStrategy(PropertyNamingStrategies.KEBAB_CASE)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

    static {
        RESTSerializers.registerAll(MAPPER);
    }

    private RestJson() {}

    public static <T extends RESTRequest> T read(byte[] body, Class<T> type) {
        try {
            T request = MAPPER.readValue(body, type);
            request.validate();
            return request;
        } catch (IOException | RuntimeException e) {
            String reason = e instanceof JsonProcessingException json ? json.getOriginalMessage() : e.getMessage();
            throw ErrorCode.MALFORMED_DATA
                    .error("The body is not a " + type.getSimpleName() + ": " + reason)
                    .causedBy(e);
        }
    }

    public static void send(RESTResponse body, Response response, Callback callback) {
        try {
            Responses.send("application/json", ByteBuffer.wrap(MAPPER.writeValueAsBytes(body)), response, callback);
        } catch (JsonProcessingException e) {
            callback.failed(e);
        }
    }
}
