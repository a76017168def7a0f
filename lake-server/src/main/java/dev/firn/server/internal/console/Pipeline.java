package dev.firn.server.internal.console;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.firn.Session;
import dev.firn.api.Name;
import dev.firn.api.Row;
import java.io.IOException;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The dynamic tables of a lakehouse as the console shows them, read with the SQL that any user has. Times are in
 * milliseconds since 1970.
 *
 * @param sources what the tables read, but for each other
 * @param refreshes the latest, newest first
 */
record Pipeline(long now, boolean writable, List<Source> sources, List<DynamicTable> tables, List<Refresh> refreshes) {
    private static final ObjectMapper JSON = new ObjectMapper();

    private static final String TABLES = """
        SELECT d.*, g.inputs
        FROM TABLE(INFORMATION_SCHEMA.DYNAMIC_TABLES(RESULT_LIMIT => 10000)) d
        JOIN TABLE(INFORMATION_SCHEMA.DYNAMIC_TABLE_GRAPH_HISTORY()) g ON g.qualified_name = d.qualified_name
        ORDER BY d.qualified_name""";

    private static final String REFRESHES = """
        SELECT * FROM TABLE(INFORMATION_SCHEMA.DYNAMIC_TABLE_REFRESH_HISTORY(
            NAME => ?, RESULT_LIMIT => 200, DATA_TIMESTAMP_START => DATEADD(day, -7, CURRENT_TIMESTAMP())))
        ORDER BY refresh_start_time DESC""";

    record Source(String name, String label, String kind) {}

    record DynamicTable(
            String name,
            String label,
            List<String> inputs,
            @Nullable String text,
            @Nullable String mode,
            @Nullable String targetLag,
            @Nullable Object targetSeconds,
            @Nullable Object lagSeconds,
            boolean suspended,
            boolean failing,
            @Nullable Object rows,
            @Nullable Object bytes) {}

    record Refresh(
            String table,
            @Nullable String label,
            long started,
            long ended,
            @Nullable String state,
            @Nullable String action,
            @Nullable String trigger,
            @Nullable String reason,
            @Nullable String error,
            @Nullable Object inserted,
            @Nullable Object updated,
            @Nullable Object deleted) {}

    /** With a dynamic table chosen, the refreshes are only its own. */
    static Pipeline read(Session session, Optional<Name> chosen, boolean writable) throws IOException {
        Map<String, Row> shown = new HashMap<>();
        session.query("SHOW DYNAMIC TABLES IN ACCOUNT").toList().forEach(row -> shown.put(name(row), row));

        Map<String, Source> sources = new TreeMap<>();
        List<DynamicTable> tables = new ArrayList<>();
        for (Row row : session.query(TABLES).toList()) {
            List<String> inputs = new ArrayList<>();
            for (JsonNode input : JSON.readTree(text(row, "inputs"))) {
                String name = input.get("name").asText();
                inputs.add(name);
                sources.put(
                        name,
                        new Source(
                                name, Name.parse(name).last(), input.get("kind").asText()));
            }
            // A table may have been created between the two statements.
            Optional.ofNullable(shown.get(name(row))).ifPresent(show -> tables.add(table(row, show, inputs)));
        }
        tables.forEach(table -> sources.remove(table.name()));

        Optional<String> only = chosen.map(Name::toString).filter(shown::containsKey);
        List<Refresh> refreshes = session.query(REFRESHES, only.orElse(null)).toList().stream()
                .map(Pipeline::refresh)
                .filter(refresh -> only.stream().allMatch(refresh.table()::equals))
                .toList();
        long now = millis(
                session.query("SELECT CURRENT_TIMESTAMP() AS now").toList().get(0), "now");
        return new Pipeline(now, writable, List.copyOf(sources.values()), tables, refreshes);
    }

    private static DynamicTable table(Row row, Row show, List<String> inputs) {
        return new DynamicTable(
                name(row),
                text(row, "name"),
                inputs,
                show.text("text"),
                show.text("refresh_mode"),
                show.text("target_lag"),
                row.get("target_lag_sec"),
                row.get("current_lag_sec"),
                text(show, "scheduling_state").equals("SUSPENDED"),
                text(row, "last_completed_refresh_state").endsWith("FAILED"),
                show.get("rows"),
                show.get("bytes"));
    }

    private static Refresh refresh(Row row) {
        return new Refresh(
                name(row),
                row.text("name"),
                millis(row, "refresh_start_time"),
                millis(row, "refresh_end_time"),
                row.text("state"),
                row.text("refresh_action"),
                row.text("refresh_trigger"),
                row.text("reinit_reason"),
                row.text("state_message"),
                row.get("rows_inserted"),
                row.get("rows_updated"),
                row.get("rows_deleted"));
    }

    private static String name(Row row) {
        return Name.of(text(row, "database_name"), text(row, "schema_name"), text(row, "name"))
                .toString();
    }

    private static String text(Row row, String column) {
        return Objects.requireNonNullElse(row.text(column), "");
    }

    private static long millis(Row row, String column) {
        return ((OffsetDateTime) Objects.requireNonNull(row.get(column)))
                .toInstant()
                .toEpochMilli();
    }
}
