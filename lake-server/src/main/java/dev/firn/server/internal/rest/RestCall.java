package dev.firn.server.internal.rest;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firn.catalog.spi.object.Kinds;
import dev.firn.server.internal.http.RestJson;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.Endpoint;
import org.apache.iceberg.rest.RESTRequest;
import org.eclipse.jetty.util.Fields;

/** One request to an endpoint of the REST catalog. */
final class RestCall {
    private static final String PREFIX = "{prefix}";
    private static final String LEVEL_SEPARATOR = "\u001f";

    private final Map<String, String> variables;
    private final Fields query;
    private final byte[] body;

    RestCall(Map<String, String> variables, Fields query, byte[] body) {
        this.variables = variables;
        this.query = query;
        this.body = body;
    }

    /** Returns the variables of an endpoint's path, if a raw path is of that form, with or else without a prefix. */
    static Optional<Map<String, String>> match(Endpoint endpoint, String path, boolean prefixed) {
        List<String> template = Stream.of(endpoint.path().split("/"))
                .filter(part -> prefixed || !part.equals(PREFIX))
                .toList();
        List<String> parts = List.of(path.split("/"));
        if (parts.size() != template.size()) {
            return Optional.empty();
        }
        Map<String, String> variables = new HashMap<>();
        for (int i = 0; i < parts.size(); i++) {
            if (template.get(i).startsWith("{")) {
                // Older Java clients write a space as +, and every client writes + as %2B.
                variables.put(template.get(i), URLDecoder.decode(parts.get(i), UTF_8));
            } else if (!template.get(i).equals(parts.get(i))) {
                return Optional.empty();
            }
        }
        return Optional.of(variables);
    }

    /** Returns the prefix that leads a client's later requests to a database. */
    static String prefix(String database) {
        return URLEncoder.encode(database, UTF_8);
    }

    String database() {
        return Optional.ofNullable(variables.get(PREFIX))
                .or(() -> parameter("warehouse"))
                .orElse(Kinds.MAIN.last());
    }

    Namespace namespace() {
        return namespace(Objects.requireNonNull(variables.get("{namespace}")));
    }

    Namespace parent() {
        return parameter("parent").map(RestCall::namespace).orElse(Namespace.empty());
    }

    private static Namespace namespace(String text) {
        return Namespace.of(text.split(LEVEL_SEPARATOR, -1));
    }

    TableIdentifier table() {
        return TableIdentifier.of(namespace(), variables.get("{table}"));
    }

    Optional<String> parameter(String name) {
        return Optional.ofNullable(query.getValue(name)).filter(value -> !value.isEmpty());
    }

    <T extends RESTRequest> T body(Class<T> type) {
        return RestJson.read(body, type);
    }
}
