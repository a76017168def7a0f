package dev.firn.peers;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.rest.RESTCatalogAdapter;
import org.apache.iceberg.rest.RESTCatalogServlet;
import org.eclipse.jetty.ee10.servlet.ServletContextHandler;
import org.eclipse.jetty.ee10.servlet.ServletHolder;
import org.eclipse.jetty.server.Server;

/** The side of {@code dev.firn.it.peer.IcebergRest}. A request holds the properties of a catalog to serve. */
public final class RestShell {
    private RestShell() {}

    public static void main(String[] arguments) throws Exception {
        ObjectMapper json = new ObjectMapper();
        try (BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8))) {
            for (String line = in.readLine(); line != null; line = in.readLine()) {
                String address = serve(json.readValue(line, new TypeReference<Map<String, String>>() {}));
                System.out.println(json.writeValueAsString(Map.of("rows", List.of(List.of(address)))));
            }
        }
        System.exit(0);
    }

    private static String serve(Map<String, String> properties) throws Exception {
        JdbcCatalog backend = new JdbcCatalog();
        backend.initialize("backend", properties);
        ServletContextHandler context = new ServletContextHandler();
        context.addServlet(new ServletHolder(new RESTCatalogServlet(new RESTCatalogAdapter(backend))), "/*");
        Server server = new Server(new InetSocketAddress("127.0.0.1", 0));
        server.setHandler(context);
        server.start();
        return "http://127.0.0.1:" + server.getURI().getPort();
    }
}
