package dev.firn.server.internal;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.firn.api.FirnException;
import dev.firn.runtime.internal.lake.Instruments;
import dev.firn.server.internal.rest.RestEndpoints;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.RESTCatalog;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** No request, however odd or malformed, is the server's fault, or leaves a table that cannot be used. */
class OddRequestsTest {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final List<String> VALUES =
            List.of("null", "\"\"", "\"x\\u0000/..\"", "-1", "99", "1e40", "[]", "[null]", "{}", "{\"a\": null}");

    private static final String SCHEMA = """
            {"type": "struct", "schema-id": 1, "identifier-field-ids": [], "fields": [
              {"id": 1, "name": "n", "type": "long", "required": false, "doc": "d"},
              {"id": 7, "name": "l", "required": false,
               "type": {"type": "list", "element-id": 8, "element": "string", "element-required": false}}]}""";
    private static final String SPEC = """
            {"spec-id": 1, "fields": [{"name": "p", "transform": "bucket[4]", "source-id": 1, "field-id": 1000}]}""";
    private static final String ORDER = """
            {"order-id": 1, "fields": [{"transform": "identity", "source-id": 1, "direction": "asc", "null-order": "nulls-first"}]}""";
    private static final String NAME = "{\"namespace\": [\"public\"], \"name\": \"t\"}";

    private final Set<String> faults = new TreeSet<>();
    private ServedLake lake;
    private RESTCatalog client;

    @BeforeEach
    void serve(@TempDir Path folder) throws IOException {
        lake = new ServedLake(folder, true, Optional.empty(), Instruments.of(Clock.systemUTC()));
        client = lake.client(Map.of());
        replaceTable();
    }

    @AfterEach
    void stop() throws IOException {
        lake.close();
        assertThat(faults).isEmpty();
    }

    private void replaceTable() {
        lake.sql("CREATE OR REPLACE TABLE t AS SELECT 1::BIGINT n");
    }

    /** Tells whether the request succeeded. */
    private boolean send(String target, String body) throws IOException {
        String answer = lake.request(target, body);
        if (!answer.matches("(?s)HTTP/1.1 [24].*")) {
            faults.add(lake.faults.stream()
                            .map(e -> e + " " + e.getCause() + " at " + e.getStackTrace()[0])
                            .findFirst()
                            .orElse(answer)
                    + " <- " + target + " " + body);
            lake.faults.clear();
        }
        return answer.startsWith("HTTP/1.1 2");
    }

    /** Returns a document with each of its parts in turn left out, or replaced by each odd value. */
    private static List<String> variants(String text) throws IOException {
        JsonNode whole = JSON.readTree(text);
        List<String> variants = new ArrayList<>(List.of(text, "", "{"));
        variants.addAll(VALUES);
        for (JsonPointer part : parts(whole, JsonPointer.empty())) {
            for (int i = 0; i <= VALUES.size(); i++) {
                JsonNode copy = whole.deepCopy();
                JsonNode value = i < VALUES.size() ? JSON.readTree(VALUES.get(i)) : null;
                if (copy.at(part.head()) instanceof ObjectNode object) {
                    String key = part.last().getMatchingProperty();
                    object.remove(key);
                    Optional.ofNullable(value).ifPresent(given -> object.set(key, given));
                } else {
                    ArrayNode array = (ArrayNode) copy.at(part.head());
                    int index = part.last().getMatchingIndex();
                    array.remove(index);
                    Optional.ofNullable(value).ifPresent(given -> array.insert(index, given));
                }
                variants.add(copy.toString());
            }
        }
        return sample(variants);
    }

    /** Keeps the first and a fifth of the others; with FIRN_IT_THOROUGH, all. */
    private static List<String> sample(List<String> all) {
        Random random = new Random(1);
        boolean thorough = System.getenv("FIRN_IT_THOROUGH") != null;
        return Stream.concat(
                        all.stream().limit(1), all.stream().skip(1).filter(any -> thorough || random.nextInt(5) == 0))
                .toList();
    }

    private static List<JsonPointer> parts(JsonNode whole, JsonPointer at) {
        List<JsonPointer> children = new ArrayList<>();
        JsonNode node = whole.at(at);
        node.fieldNames().forEachRemaining(key -> children.add(at.appendProperty(key)));
        IntStream.range(0, node.isArray() ? node.size() : 0).forEach(index -> children.add(at.appendIndex(index)));
        return children.stream()
                .flatMap(child -> Stream.concat(Stream.of(child), parts(whole, child).stream()))
                .toList();
    }

    @Test
    void aNamespaceHasNoChildren() throws IOException {
        assertThat(lake.request("GET /v1/namespaces?parent=public", ""))
                .startsWith("HTTP/1.1 200")
                .contains("\"namespaces\":[]");
        assertThat(lake.request("GET /v1/namespaces?parent=nowhere", "")).startsWith("HTTP/1.1 404");
    }

    @Test
    void anyPathAndQuery() throws IOException {
        List<String> names = List.of(
                "public",
                "t",
                "%00",
                "%1F",
                "public%1Ft",
                "%20",
                "%22",
                "%2E%2E",
                "%2F",
                "%25",
                "%C3",
                "%F0%9F%98%80",
                "information_schema",
                "firn_scratch",
                "x".repeat(300));
        List<String> targets = new ArrayList<>(
                List.of("POST /notifications/{table}", "GET /metrics", "GET /health", "POST /console/api/refresh"));
        Stream.of("pipeline", "table", "dynamic-table").forEach(view -> targets.add("GET /console/api/" + view));
        RestEndpoints.ALL.keySet().forEach(endpoint -> targets.add(endpoint.httpMethod() + " " + endpoint.path()));
        // What drops comes last.
        targets.sort(Comparator.comparing((String target) -> target.startsWith("DELETE"))
                .thenComparing(Comparator.reverseOrder()));
        for (String target : targets) {
            UnaryOperator<String> rest = path -> path.replace("{prefix}", "main")
                    .replace("{namespace}", "public")
                    .replace("{table}", "t");
            for (String name : sample(names)) {
                for (String variable : List.of("{prefix}", "{namespace}", "{table}")) {
                    if (target.contains(variable)) {
                        send(rest.apply(target.replace(variable, name)), "{}");
                    }
                }
                for (String keys :
                        List.of("parent,table", "warehouse", "pageToken,pageSize,snapshots,purgeRequested")) {
                    send(rest.apply(target) + "?" + keys.replace(",", "=" + name + "&") + "=" + name, "{}");
                }
            }
        }
    }

    @Test
    void anyBodyAboutNames() throws IOException {
        for (String body : variants("{\"namespace\": [\"s\"], \"properties\": {\"comment\": \"c\"}}")) {
            send("POST /v1/namespaces", body);
            lake.sql("DROP SCHEMA IF EXISTS s");
        }
        for (String body : variants("{\"removals\": [\"a\"], \"updates\": {\"b\": \"c\", \"comment\": \"d\"}}")) {
            send("POST /v1/namespaces/public/properties", body);
            send("GET /v1/namespaces/public", "");
        }
        for (String body :
                variants("{\"source\": %s, \"destination\": %s}".formatted(NAME, NAME.replace("\"t\"", "\"u\"")))) {
            if (send("POST /v1/tables/rename", body)) {
                lake.sql("DROP TABLE IF EXISTS u");
                replaceTable();
            }
        }
        for (String body : variants("{\"name\": \"r\", \"metadata-location\": \"x\", \"overwrite\": true}")) {
            send("POST /v1/namespaces/firn_scratch/register", body);
        }
        for (String body : variants(
                "{\"table-changes\": [{\"identifier\": %s, \"requirements\": [], \"updates\": []}]}".formatted(NAME))) {
            send("POST /v1/transactions/commit", body);
        }
        send("GET /v1/namespaces", "");
        send("GET /v1/namespaces/public/tables", "");
    }

    @Test
    void anyNewTable() throws IOException {
        for (String body : variants("""
                {"name": "u", "location": "l", "schema": %s, "partition-spec": %s, "write-order": %s, "stage-create": false,
                 "properties": {"format-version": "2", "write.metadata.metrics.default": "full"}}""".formatted(SCHEMA, SPEC, ORDER))) {
            if (send("POST /v1/namespaces/public/tables", body)) {
                send("GET /v1/namespaces/public/tables/u", "");
                lake.sql("DROP TABLE IF EXISTS u");
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"t", "missing"})
    void anyCommit(String table) throws IOException {
        boolean creates = table.equals("missing");
        List<String> changes = List.of(
                "[{\"action\": \"add-schema\", \"schema\": " + SCHEMA
                        + "}, {\"action\": \"set-current-schema\", \"schema-id\": -1}]",
                "[{\"action\": \"add-spec\", \"spec\": " + SPEC
                        + "}, {\"action\": \"set-default-spec\", \"spec-id\": -1}]",
                "[{\"action\": \"add-sort-order\", \"sort-order\": " + ORDER
                        + "}, {\"action\": \"set-default-sort-order\", \"sort-order-id\": -1}]",
                """
                [{"action": "add-snapshot", "snapshot": {"snapshot-id": 5, "parent-snapshot-id": 4, "sequence-number": 2,
                   "timestamp-ms": 111, "manifest-list": "LIST", "schema-id": 0, "summary": {"operation": "append", "total-records": "1"}}},
                 {"action": "set-snapshot-ref", "ref-name": "main", "type": "branch", "snapshot-id": 5, "max-ref-age-ms": 9}]""",
                "[{\"action\": \"set-properties\", \"updates\": {\"a\": \"b\", \"schema.name-mapping.default\": \"[]\", \"write.parquet.compression-codec\": \"zstd\", \"write.delete.mode\": \"merge-on-read\"}}, {\"action\": \"remove-properties\", \"removals\": [\"a\"]}]",
                "[{\"action\": \"remove-snapshot-ref\", \"ref-name\": \"b\"}, {\"action\": \"remove-statistics\", \"snapshot-id\": 5}]",
                "[{\"action\": \"upgrade-format-version\", \"format-version\": 2}, {\"action\": \"set-location\", \"location\": \"l\"}, {\"action\": \"assign-uuid\", \"uuid\": \"u\"}]",
                "[{\"action\": \"set-current-view-version\", \"view-version-id\": 1}]");
        String requirement = creates ? "{\"type\": \"assert-create\"}" : "";
        for (String change : changes) {
            for (String updates : creates ? List.of(change, "[]") : variants(change)) {
                commit(table, "[" + requirement + "]", updates);
            }
        }
        for (String requirements : variants("""
                [{"type": "assert-ref-snapshot-id", "ref": "b", "snapshot-id": null}, {"type": "assert-current-schema-id", "current-schema-id": 0},
                 {"type": "assert-view-uuid", "uuid": "u"}, {"type": "assert-create"}]""")) {
            commit(table, requirements, "[]");
        }
    }

    private void commit(String table, String requirements, String updates) throws IOException {
        Table before = client.loadTable(TableIdentifier.of("public", "t"));
        String body = "{\"requirements\": %s, \"updates\": %s}"
                .formatted(requirements, updates)
                .replace("LIST", before.currentSnapshot().manifestListLocation())
                .replace("111", String.valueOf(before.currentSnapshot().timestampMillis()));
        if (send("POST /v1/namespaces/public/tables/" + table, body)) {
            send("GET /v1/namespaces/public/tables/t?snapshots=refs", "");
            send("GET /console/api/table?table=t", "");
            try {
                lake.rows("SELECT * FROM t");
                lake.sql("INSERT INTO t SELECT * FROM t", "DELETE FROM t WHERE RANDOM() IS NOT NULL");
            } catch (FirnException e) {
                faults.add(e.problem() + " " + e.getCause() + " <- " + body);
            }
            replaceTable();
        }
    }
}
