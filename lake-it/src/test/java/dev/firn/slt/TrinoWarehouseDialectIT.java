package dev.firn.slt;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.api.FirnException;
import dev.firn.api.Row;
import dev.firn.it.peer.Minio;
import dev.firn.it.peer.TrinoCluster;
import dev.firn.slt.Script.Entry;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.Random;
import java.util.UUID;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Firn's dialect on a Trino warehouse: a query gives its answer or is refused. It tries a sample unless FIRN_IT_THOROUGH is
 * set; {@code -Dslt=query-.*} picks scripts.
 */
class TrinoWarehouseDialectIT {
    private static final boolean THOROUGH = System.getenv("FIRN_IT_THOROUGH") != null;
    private static final List<String> SCRIPTS = List.of(
            "dialect-aggregates",
            "dialect-dates",
            "dialect-numbers",
            "dialect-select",
            "dialect-strings",
            "functions-aggregates",
            "functions-dates",
            "functions-numbers",
            "functions-strings",
            "query-clauses",
            "query-functions",
            "query-joins",
            "variant-arrays-objects",
            "variant-flatten",
            "variant-functions",
            "variant-paths",
            "variant-structured");
    private static final int SCRIPTS_SAMPLED = 3;
    private static final int SAMPLED_ONE_IN = 4;
    private static final double LEAST_SHARE = 0.75;
    private static final Pattern QUERY = Pattern.compile("(?is)\\s*(SELECT|WITH)\\b.*");
    private static final Pattern READS_ROWS = Pattern.compile("firn_scratch|\\(VALUES |TABLE\\(sequence|UNNEST");
    private static final String REFUSED = " is not supported on a Trino warehouse";

    /** What became of a query. */
    private enum Outcome {
        RAN,
        REFUSED,
        /** It reads no rows, so Firn may have computed its answer before Trino saw it. */
        CONSTANT
    }

    @TempDir
    Path folder;

    private final Random random = new Random(1);
    private final String user = "dialect-" + UUID.randomUUID();
    private final Map<Outcome, Integer> outcomes = new EnumMap<>(Outcome.class);
    private final List<String> differences = new ArrayList<>();
    private TrinoCluster cluster;

    @BeforeEach
    void start() throws IOException {
        cluster = TrinoCluster.shared();
    }

    private static List<String> lines(String resource) throws IOException {
        try (InputStream in = TrinoWarehouseDialectIT.class.getResourceAsStream(resource)) {
            return new String(in.readAllBytes(), UTF_8).lines().toList();
        }
    }

    private boolean isSampled() {
        return THOROUGH || random.nextInt(SAMPLED_ONE_IN) == 0;
    }

    /** No step is too small for this warehouse. */
    private String createWarehouse() throws IOException {
        return cluster.createWarehouse("big", cluster.restCatalog()).replace("'test'", "'" + user + "'")
                + " SMALL_STEP_ROWS = 0";
    }

    /** Returns the SQL that Trino was last sent. It names Firn's statement, so no two are equal. */
    private String lastSent() {
        return cluster.sql("SELECT coalesce(max_by(query, query_id), '') FROM system.runtime.queries WHERE user = '"
                        + user + "' AND NOT regexp_like(query, '^/[*].*?[*]/ (CALL|CREATE|SET)')")
                .get(0);
    }

    @Test
    void eachCaseGivesItsAnswerOrIsRefused() throws IOException, SQLException {
        List<String> scripts = new ArrayList<>(SCRIPTS);
        scripts.removeIf(script -> !script.matches(System.getProperty("slt", ".*")));
        Collections.shuffle(scripts, random);
        for (String script :
                scripts.subList(0, THOROUGH ? scripts.size() : Math.min(scripts.size(), SCRIPTS_SAMPLED))) {
            run(script);
        }

        int ran = outcomes.getOrDefault(Outcome.RAN, 0);
        double share = ran / (double) (ran + outcomes.getOrDefault(Outcome.REFUSED, 0));
        System.out.printf(
                Locale.ROOT,
                "Dialect cases on Trino: %s; %.1f%% of those that are not constant ran%n",
                outcomes,
                100 * share);
        assertThat(differences).isEmpty();
        assertThat(share).isGreaterThanOrEqualTo(LEAST_SHARE);
    }

    /** Tables are filled on the embedded warehouse, so that a refusal costs no later case. */
    private void run(String script) throws IOException, SQLException {
        Properties settings = new Properties();
        settings.setProperty("default_volume", "s3://" + Minio.newBucket());
        settings.setProperty("s3_endpoint", Minio.endpoint().toString());
        try (ScriptRun run = new ScriptRun(Files.createDirectory(folder.resolve(script)), settings)) {
            run.execute(createWarehouse());
            boolean onTrino = true;
            for (Entry entry : Script.parse(lines("/slt/" + script + ".slt"))) {
                boolean isCase = entry.isCheck()
                        && QUERY.matcher(String.join("\n", entry.body())).matches();
                if (!entry.needs().isEmpty() || (isCase && !isSampled())) {
                    continue;
                } else if (isCase != onTrino) {
                    run.execute("USE WAREHOUSE " + (isCase ? "big" : "default_wh"));
                    onTrino = isCase;
                }
                if (isCase) {
                    check(run, entry, script + ":" + entry.line());
                } else {
                    run.apply(entry);
                }
            }
        }
    }

    /** A case that expects an error must give it too, but most such fail in binding, so they are not counted. */
    private void check(ScriptRun run, Entry entry, String place) throws IOException {
        boolean counted = entry.head().startsWith("query");
        String before = counted ? lastSent() : "";
        try {
            run.apply(entry);
            if (counted) {
                String sent = lastSent();
                assertThat(sent).as("the SQL on Trino").isNotEqualTo(before);
                outcomes.merge(READS_ROWS.matcher(sent).find() ? Outcome.RAN : Outcome.CONSTANT, 1, Integer::sum);
            }
        } catch (SQLException | AssertionError e) {
            if (!(e instanceof SQLException refusal
                    && refusal.getSQLState().equals("0A000")
                    && e.getMessage().contains(REFUSED))) {
                differences.add(place + ": " + e.getMessage());
            } else if (counted) {
                outcomes.merge(Outcome.REFUSED, 1, Integer::sum);
                System.out.println(place + ": "
                        + e.getMessage().substring(0, e.getMessage().indexOf(REFUSED)) + " is refused");
            }
        }
    }

    @Test
    void valuesAtTheEdgesGiveTheSameRowsAndErrorsOnBothWarehouses() throws IOException {
        try (Lakehouse lake = TrinoCluster.lakehouse().open(folder.toString());
                Session embedded = lake.session();
                Session trino = lake.session()) {
            trino.execute(createWarehouse());
            for (Entry entry : Script.parse(lines("/dev/firn/it/edge-values.sql"))) {
                String sql = entry.head() + "\n" + String.join("\n", entry.body());
                if (!QUERY.matcher(sql).matches()) {
                    embedded.execute(sql);
                } else if (isSampled()) {
                    List<String> expected = outcome(embedded, sql);
                    assertThat(expected.get(0).startsWith("Error")).as(sql).isEqualTo(sql.contains("AS failing"));
                    String before = lastSent();
                    List<String> actual = outcome(trino, sql);
                    assertThat(lastSent()).as(sql).isNotEqualTo(before);
                    if (!actual.equals(expected)) {
                        differences.add(sql + " gave " + actual + " and not " + expected);
                    }
                }
            }
        }
        assertThat(differences).isEmpty();
    }

    private static List<String> outcome(Session session, String sql) {
        try {
            return session.query(sql).toList().stream().map(Row::toString).toList();
        } catch (FirnException e) {
            return List.of("Error " + e.code() + ": " + e.problem());
        }
    }
}
