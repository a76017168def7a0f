package dev.firn.catalog.internal.connection;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.HTTPRequest;
import org.apache.iceberg.rest.ImmutableHTTPRequest;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.rest.RESTClient;
import org.apache.iceberg.rest.RESTSessionCatalog;
import org.apache.iceberg.rest.auth.AuthSession;

/**
 * Clients of REST catalogs whose drops say that the files stay. Iceberg's own leaves {@code purgeRequested} out unless
 * it is true, and Lakekeeper then purges.
 */
public final class RestCatalogs {
    private static final String PURGE = "purgeRequested";
    private static final Pattern TABLE_PATH = Pattern.compile(".*namespaces/[^/]+/tables/[^/]+");

    private RestCatalogs() {}

    /** A server may name another FileIO in its configuration, which this passes over. */
    private static final class OverVolumes extends RESTCatalog {
        @Override
        protected RESTSessionCatalog newSessionCatalog(Function<Map<String, String>, RESTClient> clients) {
            return new RESTSessionCatalog(
                    clients.andThen(RestCatalogs::keepingFiles), (context, properties) -> CatalogFileIO.of(properties));
        }
    }

    /** Adds the parameter before the request is signed. */
    private record KeepingFiles(AuthSession session) implements AuthSession {
        @Override
        public HTTPRequest authenticate(HTTPRequest request) {
            boolean drop = request.method() == HTTPRequest.HTTPMethod.DELETE
                    && TABLE_PATH.matcher(request.path()).matches();
            return session.authenticate(
                    drop ? ImmutableHTTPRequest.copyOf(request).withQueryParameters(Map.of(PURGE, "false")) : request);
        }

        @Override
        public void close() {
            session.close();
        }
    }

    public static RESTCatalog open(String name, Map<String, String> properties) {
        RESTCatalog catalog = new OverVolumes();
        catalog.initialize(name, properties);
        return catalog;
    }

    /** Drops a table and keeps its files. For a client that was made elsewhere, one with its settings does that. */
    static boolean drop(RESTCatalog catalog, TableIdentifier table) {
        if (catalog instanceof OverVolumes) {
            return catalog.dropTable(table, false);
        }
        try (RESTCatalog own = open(catalog.name(), catalog.properties())) {
            return own.dropTable(table, false);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Iceberg makes each request through {@link RESTClient#withAuthSession}. */
    private static RESTClient keepingFiles(RESTClient client) {
        return (RESTClient) Proxy.newProxyInstance(
                RESTClient.class.getClassLoader(), new Class<?>[] {RESTClient.class}, (proxy, method, arguments) -> {
                    try {
                        return method.getName().equals("withAuthSession")
                                ? client.withAuthSession(new KeepingFiles((AuthSession) arguments[0]))
                                : method.invoke(client, arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                });
    }
}
