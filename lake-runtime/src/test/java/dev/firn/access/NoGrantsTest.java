package dev.firn.access;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.ObjectCollection;
import dev.firn.api.ObjectSpec;
import dev.firn.dml.TableWrites;
import dev.firn.dml.TypedTable;
import dev.firn.dml.TypedWrites;
import dev.firn.dml.Upkeep;
import dev.firn.dml.Upsert;
import dev.firn.dynamic.ChangeBatch;
import dev.firn.external.LoadOptions;
import dev.firn.statement.spi.StatementHandler;
import dev.firn.statement.spi.StatementRunner;
import dev.firn.testing.Lakes;
import java.io.IOException;
import java.lang.reflect.Array;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Tries everything that is registered, and every method of the typed API, as a role with no grants and as one that may
 * only enter the schema. A new statement, function or method fails here until it is listed, and is refused or shows
 * nothing. Every object is named {@code secret_} and its kind.
 */
class NoGrantsTest {
    /** What follows the name in the CREATE of each kind, in an order in which they can be made. */
    private static final Map<String, String> KINDS = table("""
            DATABASE                 |
            SCHEMA                   |
            WAREHOUSE                |
            ROLE                     |
            USER                     |
            EXTERNAL VOLUME          | STORAGE_LOCATIONS = ((NAME = 'l' STORAGE_PROVIDER = 'LOCAL' STORAGE_BASE_URL = 'file://${DIR}/v/'))
            CATALOG INTEGRATION      | CATALOG_SOURCE = OBJECT_STORE TABLE_FORMAT = ICEBERG ENABLED = TRUE
            STORAGE INTEGRATION      | TYPE = EXTERNAL_STAGE STORAGE_PROVIDER = 'LOCAL' ENABLED = TRUE STORAGE_ALLOWED_LOCATIONS = ('*')
            NOTIFICATION INTEGRATION | NOTIFICATION_PROVIDER = WEBHOOK
            TABLE                    | (n INT PRIMARY KEY)
            ICEBERG TABLE            | (n INT)
            VIEW                     | AS SELECT n FROM secret_table
            MATERIALIZED VIEW        | AS SELECT n FROM secret_table
            DYNAMIC TABLE            | TARGET_LAG = DOWNSTREAM AS SELECT n FROM secret_table
            DYNAMIC ICEBERG TABLE    | TARGET_LAG = DOWNSTREAM AS SELECT n FROM secret_iceberg_table
            FILE FORMAT              | TYPE = CSV
            STAGE                    | URL = 'file://${DIR}/in/' DIRECTORY = (ENABLE = TRUE)
            EXTERNAL TABLE           | LOCATION = @secret_stage FILE_FORMAT = (TYPE = CSV)
            PIPE                     | AS COPY INTO secret_table FROM @secret_stage
            STREAM                   | ON TABLE secret_table
            TASK                     | SCHEDULE = '1 MINUTE' AS SELECT 1
            FUNCTION                 | () RETURNS INT AS '1'
            """);

    /** The statement of each verb, for any kind. */
    private static final Map<String, String> VERBS = table("""
            CREATE            | CREATE KIND other DEFINITION
            EXPLAIN CREATE    | EXPLAIN CREATE KIND other DEFINITION
            CLONE             | CREATE KIND other CLONE NAME
            ALTER             | ALTER KIND NAME SET COMMENT = 'x'
            ALTER VERSIONS OF | ALTER KIND NAME CREATE TAG 'x'
            MAINTAIN          | ALTER KIND NAME COMPACT
            DROP              | DROP KIND NAME
            UNDROP            | UNDROP KIND NAME
            DESCRIBE          | DESCRIBE KIND NAME
            EXPLAIN           | EXPLAIN KIND NAME
            EXECUTE           | EXECUTE KIND NAME
            TRUNCATE          | TRUNCATE KIND NAME
            USE               | USE KIND NAME
            """);

    /** The others that must be refused. Semicolons separate several forms. */
    private static final Map<String, String> REFUSED = table("""
            SELECT              | FROM secret_table; FROM secret_view; FROM secret_dynamic_table; FROM secret_materialized_view; FROM secret_external_table; FROM @secret_stage; FROM @%secret_table; FROM secret_table AT (OFFSET => 0); FROM secret_stream; FROM secret_table CHANGES (INFORMATION => DEFAULT) AT (OFFSET => 0)
            EXPLAIN             | EXPLAIN SELECT * FROM secret_table
            SET                 | SET x = (SELECT MAX(n) FROM secret_table)
            INSERT              | INSERT INTO secret_table VALUES (1)
            INSERT ALL          | INSERT ALL INTO secret_table SELECT 1
            UPDATE              | UPDATE secret_table SET n = 1
            DELETE              | DELETE FROM secret_table
            MERGE               | MERGE INTO secret_table USING (SELECT 1) ON TRUE WHEN MATCHED THEN DELETE
            COPY INTO TABLE     | COPY INTO secret_table FROM @~
            COPY INTO LOCATION  | COPY INTO @secret_stage FROM (SELECT 1); COPY INTO @~ FROM secret_table; COPY INTO 'file://${DIR}/out/' FROM (SELECT 1)
            LIST                | LIST @secret_stage; LIST @%secret_table
            REMOVE              | REMOVE @secret_stage
            PUT                 | PUT 'file://${DIR}/in/secret.csv' @%secret_table
            GET                 | GET @%secret_table 'file://${DIR}/out/'
            ALTER ACCOUNT       | ALTER ACCOUNT SET DATA_RETENTION_TIME_IN_DAYS = 2
            ALTER INTEGRATION   | ALTER INTEGRATION secret_storage_integration SET ENABLED = FALSE
            DESCRIBE INTEGRATION | DESCRIBE INTEGRATION secret_catalog_integration
            DROP INTEGRATION    | DROP INTEGRATION secret_notification_integration
            MAINTAIN ACCOUNT    | ALTER ACCOUNT MAINTAIN
            DROP FUNCTION       | DROP FUNCTION secret_function()
            DESCRIBE FUNCTION   | DESCRIBE FUNCTION secret_function()
            GRANT               | GRANT SELECT ON TABLE secret_table TO ROLE public; GRANT CREATE ROLE ON ACCOUNT TO ROLE public; GRANT USAGE ON SCHEMA main.public TO ROLE public; GRANT SELECT ON FUTURE TABLES IN DATABASE main TO ROLE public; GRANT OWNERSHIP ON TABLE secret_table TO ROLE public
            REVOKE              | REVOKE USAGE ON DATABASE main FROM ROLE lobby
            GRANT ROLE          | GRANT ROLE sysadmin TO ROLE public; GRANT ROLE secret_role TO ROLE public
            REVOKE ROLE         | REVOKE ROLE lobby FROM USER lobby
            SHOW GRANTS         | SHOW GRANTS ON TABLE secret_table; SHOW GRANTS TO ROLE secret_role; SHOW GRANTS OF ROLE secret_role; SHOW GRANTS TO USER secret_user
            ADD TOKEN           | ALTER USER secret_user ADD PAT t
            REMOVE TOKEN        | ALTER USER secret_user REMOVE PAT t
            SHOW TOKENS         | SHOW USER PATS FOR USER secret_user
            SHOW PARAMETER      | SHOW PARAMETERS IN TABLE secret_table
            GET_DDL             | SELECT GET_DDL('TABLE', 'secret_table')
            DIRECTORY           | FROM DIRECTORY(@secret_stage)
            INFER_SCHEMA        | FROM TABLE(INFER_SCHEMA(LOCATION => '@secret_stage', FILE_FORMAT => 'secret_file_format'))
            TABLE_VERSIONS      | FROM TABLE(TABLE_VERSIONS('secret_table'))
            VALIDATE            | FROM TABLE(VALIDATE(secret_table, JOB_ID => '_last'))
            COPY_HISTORY        | FROM TABLE(COPY_HISTORY('secret_table'))
            EXTERNAL_TABLE_FILES | FROM TABLE(EXTERNAL_TABLE_FILES('secret_external_table'))
            EXTERNAL_TABLE_FILE_REGISTRATION_HISTORY | FROM TABLE(EXTERNAL_TABLE_FILE_REGISTRATION_HISTORY('secret_external_table'))
            SYSTEM$EXTERNAL_TABLE_PIPE_STATUS    | SELECT SYSTEM$EXTERNAL_TABLE_PIPE_STATUS('secret_external_table')
            SYSTEM$GET_ICEBERG_TABLE_INFORMATION | SELECT SYSTEM$GET_ICEBERG_TABLE_INFORMATION('secret_table')
            SYSTEM$VERIFY_EXTERNAL_VOLUME        | SELECT SYSTEM$VERIFY_EXTERNAL_VOLUME('secret_external_volume')
            EXTERNAL_TABLE_ERRORS                | FROM TABLE(EXTERNAL_TABLE_ERRORS('secret_external_table'))
            TASK_DEPENDENTS                      | FROM TABLE(TASK_DEPENDENTS('secret_task'))
            SYSTEM$TASK_DEPENDENTS_ENABLE        | SELECT SYSTEM$TASK_DEPENDENTS_ENABLE('secret_task')
            SYSTEM$CLAIM_FILES                   | SELECT SYSTEM$CLAIM_FILES()
            SYSTEM$STREAM_HAS_DATA               | SELECT SYSTEM$STREAM_HAS_DATA('secret_stream')
            SYSTEM$PIPE_STATUS                   | SELECT SYSTEM$PIPE_STATUS('secret_pipe')
            SYSTEM$RECOVER_TABLE                 | SELECT SYSTEM$RECOVER_TABLE('secret_dropped', 'other')
            SYSTEM$RESET_CATALOG_SYNC            | SELECT SYSTEM$RESET_CATALOG_SYNC('other', 'public.t')
            SYSTEM$SETTLE_CATALOG_COMMIT         | SELECT SYSTEM$SETTLE_CATALOG_COMMIT('id', TRUE)
            """);

    /** Beside SHOW and the system views, those that must leave out what the role may not see. */
    private static final Map<String, String> FILTERED = table("""
            SHOW TABLE                    | SHOW TABLES HISTORY
            TASK_HISTORY                  | FROM TABLE(TASK_HISTORY())
            DYNAMIC_TABLES                | FROM TABLE(DYNAMIC_TABLES())
            DYNAMIC_TABLE_GRAPH_HISTORY   | FROM TABLE(DYNAMIC_TABLE_GRAPH_HISTORY(HISTORY_START => '2000-01-01'))
            DYNAMIC_TABLE_REFRESH_HISTORY | FROM TABLE(DYNAMIC_TABLE_REFRESH_HISTORY())
            """);

    /** They touch nothing but the session. */
    private static final Set<String> FREE = Set.of(
            "BEGIN",
            "COMMIT",
            "ROLLBACK",
            "UNSET",
            "ALTER SESSION",
            "USE SECONDARY ROLES",
            "RESULT_SCAN",
            "IS_ROLE_IN_SESSION",
            "GENERATE_COLUMN_DESCRIPTION",
            "SYSTEM$CURRENT_USER_TASK_NAME",
            "SYSTEM$SET_RETURN_VALUE",
            "SYSTEM$GET_PREDECESSOR_RETURN_VALUE",
            "SYSTEM$GET_TASK_GRAPH_CONFIG");

    /** The methods that reach no object, or reach it by SQL or by another handle. */
    private static final Set<String> FREE_METHODS = Set.of(
            "name",
            "batch",
            "as",
            "asMaps",
            "tables",
            "steps",
            "dryRun",
            "execute",
            "query",
            "executeScript",
            "transaction",
            "upkeep",
            "cancel",
            "close");

    @TempDir
    static Path dir;

    private static Lakehouse lake;
    private static Set<String> registered;

    @BeforeAll
    static void makeOneOfEach() throws IOException {
        Lakes.write(dir.resolve("in/secret.csv"), "1");
        lake = Lakehouse.open(dir.resolve("lake").toString());
        try (Session admin = lake.session()) {
            registered = ((StatementRunner) admin)
                    .run(
                            StatementHandler.Effect.READ,
                            context -> context.engine().registry().names());
            KINDS.forEach((kind, definition) -> {
                if (registered.contains("CREATE " + kind)) {
                    admin.execute(sql("CREATE " + kind + " " + name(kind) + " " + definition));
                    admin.execute("USE SCHEMA main.public");
                }
            });
            admin.executeScript("""
                    COPY INTO secret_table FROM @secret_stage; EXECUTE TASK secret_task;
                    CREATE TABLE secret_dropped (n INT); DROP TABLE secret_dropped;
                    CREATE DYNAMIC TABLE secret_gone TARGET_LAG = DOWNSTREAM AS SELECT n FROM secret_table; DROP DYNAMIC TABLE secret_gone;
                    CREATE ROLE nothing; CREATE USER nothing DEFAULT_ROLE = nothing; GRANT ROLE nothing TO USER nothing;
                    CREATE ROLE lobby; CREATE USER lobby DEFAULT_ROLE = lobby; GRANT ROLE lobby TO USER lobby;
                    GRANT USAGE ON DATABASE main TO ROLE lobby; GRANT USAGE ON SCHEMA main.public TO ROLE lobby;
                    GRANT ROLE nothing, lobby TO ROLE sysadmin""");
        }
    }

    @AfterAll
    static void close() {
        lake.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"nothing", "lobby"})
    void everyStatementAndFunctionIsRefusedOrShowsNothing(String user) {
        SoftAssertions softly = new SoftAssertions();
        try (Session session = lake.session(user);
                Session admin = lake.session()) {
            for (String name : registered) {
                List<String> refused = refusedForms(name);
                refused.forEach(form -> softly.assertThat(
                                outcome(() -> session.query(sql(form)).toList()))
                        .as(form)
                        .isEqualTo("refused"));
                if (refused.isEmpty() && !FREE.contains(name)) {
                    Optional<String> listing = listing(name);
                    softly.assertThat(listing)
                            .as("a line in this test for %s", name)
                            .isPresent();
                    listing.ifPresent(form -> {
                        softly.assertThat(outcome(() -> admin.query(sql(form)).toList()))
                                .as("%s, for its owner", form)
                                .containsIgnoringCase("secret");
                        softly.assertThat(outcome(() -> session.query(sql(form)).toList()))
                                .as(form)
                                .doesNotStartWith("failed")
                                .doesNotContainIgnoringCase("secret");
                    });
                }
            }
        }
        softly.assertAll();
    }

    private static List<String> refusedForms(String name) {
        if (REFUSED.containsKey(name)) {
            return List.of(REFUSED.get(name).split("; ", -1));
        }
        return VERBS.keySet().stream()
                .filter(verb -> name.startsWith(verb + " ") && KINDS.containsKey(name.substring(verb.length() + 1)))
                .map(verb -> {
                    String kind = name.substring(verb.length() + 1);
                    return VERBS.get(verb)
                            .replace("KIND", kind)
                            .replace("NAME", name(kind))
                            .replace("DEFINITION", KINDS.get(kind));
                })
                .toList();
    }

    private static Optional<String> listing(String name) {
        return Optional.ofNullable(FILTERED.getOrDefault(
                name,
                name.startsWith("SHOW ")
                        ? name + "S"
                        : name.startsWith("INFORMATION_SCHEMA.") ? "FROM " + name : null));
    }

    @ParameterizedTest
    @ValueSource(strings = {"nothing", "lobby"})
    void everyMethodOfTheTypedApiIsRefused(String role) throws ReflectiveOperationException {
        SoftAssertions softly = new SoftAssertions();
        try (Session session = lake.session()) {
            Map<Object, Class<?>> handles = new LinkedHashMap<>(Map.of(
                    session,
                    Session.class,
                    session.upkeep(),
                    Upkeep.class,
                    session.upkeep().tables("secret_table"),
                    Upkeep.class,
                    session.table("secret_table").batch("b"),
                    TableWrites.class,
                    session.table("secret_table").asMaps(),
                    TypedTable.class,
                    session.table("secret_table").asMaps().batch("b"),
                    TypedWrites.class));
            for (Method finder : Session.class.getMethods()) {
                if (!FREE_METHODS.contains(finder.getName()) && finder.getParameterCount() == 1) {
                    handles.put(finder.invoke(session, arguments(finder)), finder.getReturnType());
                }
            }
            for (Method accessor : collections()) {
                Object handle = ((ObjectCollection<?, ?>) accessor.invoke(session)).get(objectOf(accessor));
                if (!(handle instanceof ObjectSpec)) {
                    handles.put(handle, handle.getClass().getInterfaces()[0]);
                }
            }
            handles.put(session.stream("secret_stream").changes(), ChangeBatch.class);
            session.execute("USE ROLE " + role);
            handles.forEach((handle, type) -> Stream.of(type.getMethods())
                    .filter(method ->
                            !FREE_METHODS.contains(method.getName()) && !Modifier.isStatic(method.getModifiers()))
                    .filter(method -> !collections().contains(method))
                    .forEach(method -> softly.assertThat(outcome(() -> method.invoke(handle, arguments(method))))
                            .as("%s", method)
                            .isEqualTo("refused")));
        }
        softly.assertAll();
    }

    @ParameterizedTest
    @ValueSource(strings = {"nothing", "lobby"})
    void everyMethodOfEveryCollectionIsRefusedOrShowsNothing(String user) throws ReflectiveOperationException {
        SoftAssertions softly = new SoftAssertions();
        try (Session session = lake.session(user);
                Session admin = lake.session()) {
            for (Method accessor : collections()) {
                String name = objectOf(accessor);
                Object found = ((ObjectCollection<?, ?>) accessor.invoke(admin)).get(name);
                Object spec = found instanceof ObjectSpec
                        ? found
                        : found.getClass().getInterfaces()[0].getMethod("spec").invoke(found);
                ObjectCollection<?, ?> objects = (ObjectCollection<?, ?>) accessor.invoke(session);
                for (Method method : accessor.getReturnType().getMethods()) {
                    boolean lists =
                            Set.of("list", "find", "statuses", "history").contains(method.getName());
                    Object[] arguments = Stream.of(method.getParameterTypes())
                            .map(type -> Map.<Class<?>, Object>of(
                                            String.class,
                                            method.getName().equals("list") ? "main" : name,
                                            Instant.class,
                                            Instant.EPOCH,
                                            int.class,
                                            10)
                                    .getOrDefault(type, spec))
                            .toArray();
                    String outcome = outcome(() -> method.invoke(objects, arguments));
                    if (!lists) {
                        softly.assertThat(outcome)
                                .as("%s of %s", method.getName(), name)
                                .isEqualTo("refused");
                    } else if (!outcome.contains("cannot hold any")) {
                        softly.assertThat(outcome)
                                .as("%s of %s", method.getName(), name)
                                .matches("refused|Optional.empty|\\[((Database|Schema|Volume)Spec\\{.*)?]")
                                .doesNotContainIgnoringCase("secret");
                    }
                }
            }
        }
        softly.assertAll();
    }

    private static List<Method> collections() {
        return Stream.of(Session.class.getMethods())
                .filter(method -> ObjectCollection.class.isAssignableFrom(method.getReturnType()))
                .toList();
    }

    /** Returns the name of the object that a collection holds: {@code fileFormats} has {@code secret_file_format}. */
    private static String objectOf(Method accessor) {
        String kind = accessor.getName().replaceAll("s$", "").replaceAll("([A-Z])", " $1");
        return name(Map.of("volume", "external volume", "catalog", "catalog integration")
                .getOrDefault(kind, kind));
    }

    /** A method of the session that takes a name gets the object of the kind that it is named for. */
    private static Object[] arguments(Method method) {
        if (method.getName().equals("load")) {
            return new Object[] {
                "secret_table",
                List.of(dir.resolve("in")),
                method.getParameterTypes()[2] == String.class ? "" : LoadOptions.defaults()
            };
        }
        Map<Class<?>, Object> values = Map.of(
                String.class, name(method.getName().replaceAll("([A-Z])", " $1")),
                Iterable.class, List.of(),
                List.class, List.of("x"),
                Expression.class, Expressions.alwaysTrue(),
                Upsert.class, Upsert.byKey("n"),
                Class.class, Long.class,
                Consumer.class, (Consumer<Object>) unused -> {});
        return Stream.of(method.getParameterTypes())
                .map(type -> type.isArray() ? Array.newInstance(type.getComponentType(), 0) : values.get(type))
                .toArray();
    }

    @Test
    void jdbcDescribesNothing() throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:firn:" + dir.resolve("lake"));
                java.sql.Statement statement = connection.createStatement()) {
            statement.execute("USE ROLE lobby");
            DatabaseMetaData metadata = connection.getMetaData();
            assertThat(List.of(
                            metadata.getCatalogs(),
                            metadata.getSchemas(),
                            metadata.getTables(null, null, null, null),
                            metadata.getColumns(null, null, null, null)))
                    .map(NoGrantsTest::count)
                    .containsExactly(1, 1, 0, 0);
        }
    }

    private static int count(ResultSet rows) throws SQLException {
        int count = 0;
        while (rows.next()) {
            count++;
        }
        return count;
    }

    private static String outcome(Callable<?> work) {
        try {
            return String.valueOf(work.call());
        } catch (Exception e) {
            Throwable cause = e instanceof InvocationTargetException ? e.getCause() : e;
            boolean refused = cause instanceof FirnException known
                    && (known.code() == ErrorCode.NOT_AUTHORIZED
                            || known.problem().contains("or not authorized"))
                    && !known.getMessage().contains("Did you mean");
            return refused ? "refused" : "failed: " + cause;
        }
    }

    private static String name(String kind) {
        return "secret_" + kind.toLowerCase(Locale.ROOT).replace(' ', '_');
    }

    private static String sql(String form) {
        return (form.startsWith("FROM") ? "SELECT * " + form : form).replace("${DIR}", dir.toString());
    }

    private static Map<String, String> table(String text) {
        Map<String, String> rows = new LinkedHashMap<>();
        text.lines().map(line -> line.split("\\|", 2)).forEach(cells -> rows.put(cells[0].strip(), cells[1].strip()));
        return rows;
    }
}
