package dev.firn.runtime.internal.jdbc;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.StringReader;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.Date;
import java.sql.DriverManager;
import java.sql.JDBCType;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLSyntaxErrorException;
import java.sql.SQLTimeoutException;
import java.sql.SQLType;
import java.sql.Statement;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TimeZone;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JdbcTest {
    private static final String THOUSAND =
            "(SELECT index AS n FROM TABLE(FLATTEN(PARSE_JSON('[" + "0,".repeat(999) + "0]'))))";

    private String url;
    private Connection connection;
    private Statement statement;

    @BeforeEach
    void connect(@TempDir Path dir) throws SQLException {
        url = "jdbc:firn:" + dir;
        connection = DriverManager.getConnection(url, "anyone", "");
        statement = connection.createStatement();
    }

    @AfterEach
    void disconnect() throws SQLException {
        connection.close();
    }

    private static List<String> column(ResultSet rows, String label) throws SQLException {
        List<String> values = new ArrayList<>();
        while (rows.next()) {
            values.add(rows.getString(label));
        }
        return values;
    }

    /** The arguments mean nothing, as no method may get as far as using them. */
    @Test
    void aClosedObjectRefusesEveryUseWithAnSqlException() throws SQLException {
        PreparedStatement prepared = connection.prepareStatement("SELECT 1");
        ResultSet rows = prepared.executeQuery();
        rows.close();
        connection.close();

        Set<String> allowed = Set.of("close", "abort", "isClosed", "isValid", "beginRequest", "endRequest");
        Map.<Class<?>, Object>of(
                        Connection.class,
                        connection,
                        Statement.class,
                        statement,
                        PreparedStatement.class,
                        prepared,
                        ResultSet.class,
                        rows)
                .forEach((type, object) -> Stream.of(type.getMethods())
                        .filter(method -> !allowed.contains(method.getName()))
                        .forEach(method -> assertThatThrownBy(
                                        () -> method.invoke(object, blanks(method)), method.toString())
                                .cause()
                                .as(method.toString())
                                .isInstanceOf(SQLException.class)
                                .hasMessageContaining("is closed")));
    }

    private static Object[] blanks(Method method) {
        Map<Class<?>, Object> notNull = Map.of(String.class, "x", SQLType.class, JDBCType.OTHER);
        return Stream.of(method.getParameterTypes())
                .map(type -> notNull.getOrDefault(type, Array.get(Array.newInstance(type, 1), 0)))
                .toArray();
    }

    /** Some tools look methods up on the object's class, and not on its interface. */
    @Test
    void theMethodsOfEachClassCanBeCalledFromAnyPackage() throws SQLException {
        PreparedStatement prepared = connection.prepareStatement("SELECT 1");
        List<Object> objects = List.of(
                connection,
                connection.getMetaData(),
                statement,
                prepared,
                prepared.getMetaData(),
                prepared.getParameterMetaData(),
                prepared.executeQuery());

        assertThat(objects.stream()
                        .flatMap(object -> Stream.of(object.getClass().getMethods())))
                .allMatch(method -> Modifier.isPublic(method.getDeclaringClass().getModifiers()));
    }

    @Test
    void gettersConvertAndRefuseWhatDoesNotFit() throws SQLException {
        ResultSet rows = statement.executeQuery("""
                SELECT 3000000000 AS big, 12.50::NUMBER(4,2) AS price, '42' AS digits, NULL::INT AS nothing, DATE '2026-03-01' AS day,
                       TIMESTAMP '2026-03-01 10:00:00.123456' AS wall, PARSE_JSON('{"b":1,"a":2}') AS doc""");
        assertThatThrownBy(() -> rows.getLong(1)).hasMessageContaining("not on a row");
        assertThat(rows.next()).isTrue();

        assertThat(rows.getObject("big")).isEqualTo(3_000_000_000L);
        assertThat(rows.getBigDecimal("PRICE")).isEqualTo(new BigDecimal("12.50"));
        assertThat(rows.getDouble("price")).isEqualTo(12.5);
        assertThat(rows.getInt("digits")).isEqualTo(42);
        assertThat(rows.wasNull()).isFalse();
        assertThat(rows.getInt("nothing")).isZero();
        assertThat(rows.wasNull()).isTrue();
        assertThat(rows.getObject("day")).isEqualTo(Date.valueOf("2026-03-01"));
        assertThat(rows.getObject("day", LocalDate.class)).isEqualTo(LocalDate.of(2026, 3, 1));
        assertThat(rows.getTimestamp("wall")).isEqualTo(Timestamp.valueOf("2026-03-01 10:00:00.123456"));
        assertThat(rows.getTimestamp("wall", Calendar.getInstance(TimeZone.getTimeZone("Asia/Tokyo")))
                        .toInstant())
                .isEqualTo(Instant.parse("2026-03-01T01:00:00.123456Z"));
        assertThat(rows.getString("doc")).isEqualTo("{\"a\":2,\"b\":1}");
        assertThatThrownBy(() -> rows.getInt("big")).isInstanceOf(SQLDataException.class);
        assertThatThrownBy(() -> rows.getLong("day")).isInstanceOf(SQLDataException.class);
        assertThatThrownBy(() -> rows.getString(8)).isInstanceOf(SQLException.class);

        ResultSetMetaData columns = rows.getMetaData();
        assertThat(List.of(columns.getColumnType(2), columns.getScale(2), columns.getColumnType(7)))
                .containsExactly(Types.DECIMAL, 2, Types.OTHER);
        assertThat(rows.next()).isFalse();
    }

    @Test
    void dmlGivesAnUpdateCountOrItsRowOfCounts() throws SQLException {
        assertThat(statement.executeUpdate("CREATE TABLE t (n INT)")).isZero();
        assertThat(statement.execute("INSERT INTO t VALUES (1), (2), (3)")).isFalse();
        assertThat(statement.getUpdateCount()).isEqualTo(3);
        assertThat(statement.getMoreResults()).isFalse();
        assertThat(statement.getUpdateCount()).isEqualTo(-1);
        assertThat(column(statement.executeQuery("DELETE FROM t WHERE n = 1"), "number of rows deleted"))
                .containsExactly("1");

        statement.setMaxRows(1);
        assertThat(statement.execute("SELECT n FROM t ORDER BY n")).isTrue();
        assertThat(column(statement.getResultSet(), "n")).containsExactly("2");
    }

    @Test
    void aBatchBindsValuesAsDataAndIsOneCommitOrNone() throws SQLException {
        statement.execute("CREATE TABLE notes (id INT NOT NULL, body STRING)");
        PreparedStatement insert = connection.prepareStatement("INSERT INTO notes VALUES (?, ?)");
        insert.setString(2, "it's '); DROP TABLE notes; --");
        assertThatThrownBy(insert::execute).hasMessageContaining("Parameter 1 has no value");
        insert.setInt(1, 1);
        insert.addBatch();
        insert.setObject(1, "2", Types.INTEGER);
        insert.setNull(2, Types.VARCHAR);
        insert.addBatch();
        assertThat(insert.executeBatch()).containsExactly(1, 1);
        assertThat(filesOf("notes")).isEqualTo("1");
        insert.addBatch();
        insert.setNull(1, Types.INTEGER);
        insert.addBatch();

        assertThatThrownBy(insert::executeBatch).isInstanceOfSatisfying(BatchUpdateException.class, e -> {
            assertThat(e.getUpdateCounts()).containsExactly(Statement.EXECUTE_FAILED, Statement.EXECUTE_FAILED);
            assertThat(e.getSQLState()).isEqualTo("23502");
        });
        assertThat(column(statement.executeQuery("SELECT body FROM notes ORDER BY id"), "body"))
                .containsExactly("it's '); DROP TABLE notes; --", null);
    }

    private String filesOf(String table) throws SQLException {
        return column(statement.executeQuery("EXPLAIN SELECT * FROM " + table), "partitionsTotal")
                .get(0);
    }

    @Test
    void aBatchOfDmlSeesItsOwnChangesAndFailsAsAWhole() throws SQLException {
        statement.addBatch("CREATE TABLE t (n INT)");
        statement.addBatch("INSERT INTO t VALUES (1), (2)");
        statement.addBatch("DROP TABLE nothing");
        assertThatThrownBy(statement::executeBatch)
                .isInstanceOfSatisfying(
                        BatchUpdateException.class,
                        e -> assertThat(e.getUpdateCounts()).containsExactly(0, 2));

        statement.addBatch("INSERT INTO t VALUES (3)");
        statement.addBatch("UPDATE t SET n = n * 10 WHERE n > 1");
        assertThat(statement.executeBatch()).containsExactly(1, 2);
        statement.addBatch("DELETE FROM t");
        statement.addBatch("INSERT INTO t VALUES ('x')");
        assertThatThrownBy(statement::executeBatch).isInstanceOf(BatchUpdateException.class);

        assertThat(statement.executeBatch()).isEmpty();
        assertThat(column(statement.executeQuery("SELECT n FROM t ORDER BY n"), "n"))
                .containsExactly("1", "20", "30");
    }

    @Test
    void aPreparedStatementDescribesItselfAndTakesStreams() throws SQLException {
        PreparedStatement query = connection.prepareStatement("SELECT ? || '?' AS text, ? AS bytes, ? AS n");
        assertThat(query.getParameterMetaData().getParameterCount()).isEqualTo(3);
        assertThat(query.getMetaData()).isNull();
        query.setCharacterStream(1, new StringReader("abc"), 2);
        query.setBinaryStream(2, new ByteArrayInputStream(new byte[] {1}));
        query.setObject(3, 1.25, Types.DECIMAL, 1);

        assertThat(query.getMetaData().getColumnType(2)).isEqualTo(Types.VARBINARY);
        ResultSet row = query.executeQuery();
        row.next();
        assertThat(List.of(row.getString(1), row.getString(2), row.getString(3)))
                .containsExactly("ab?", "01", "1.3");
    }

    @Test
    void metadataGivesKeysConstraintsAndTypesAndLeavesTheLastQueryAlone() throws SQLException {
        statement.execute(
                "CREATE TABLE t (id INT NOT NULL PRIMARY KEY, note STRING DEFAULT 'none' COMMENT 'Free text')");
        statement.execute("CREATE DYNAMIC TABLE d TARGET_LAG = DOWNSTREAM AS SELECT AVG(id) AS mean FROM t");
        column(statement.executeQuery("SELECT 7 AS n"), "n");
        DatabaseMetaData database = connection.getMetaData();

        assertThat(column(database.getPrimaryKeys(null, null, "T"), "COLUMN_NAME"))
                .containsExactly("ID");
        assertThat(column(database.getColumns(null, null, "T", null), "IS_NULLABLE"))
                .containsExactly("NO", "YES");
        assertThat(column(database.getColumns(null, null, "T", "NOTE"), "COLUMN_DEF"))
                .containsExactly("'none'");
        assertThat(column(database.getColumns(null, null, "D", null), "COLUMN_NAME"))
                .containsExactly("MEAN");
        assertThat(column(database.getImportedKeys(null, null, "T"), "FK_NAME")).isEmpty();
        assertThat(column(database.getFunctions(null, null, "DIV%"), "FUNCTION_NAME"))
                .containsExactly("DIV0", "DIV0NULL");
        List<String> types = column(database.getTypeInfo(), "TYPE_NAME");
        assertThat(column(statement.executeQuery("SELECT * FROM TABLE(RESULT_SCAN(LAST_QUERY_ID()))"), "n"))
                .containsExactly("7");

        statement.execute(types.stream()
                .map(type -> "c_" + type + " " + type)
                .collect(joining(", ", "CREATE TABLE every (", ")")));
        assertThat(column(database.getColumns(null, null, "EVERY", null), "TYPE_NAME"))
                .isEqualTo(types);
    }

    @Test
    void cancellingOneStatementLeavesAnothersResultOpen() throws SQLException {
        ResultSet cancelled = statement.executeQuery("SELECT * FROM " + THOUSAND);
        ResultSet other = connection.createStatement().executeQuery("SELECT * FROM " + THOUSAND);

        statement.cancel();

        assertThatThrownBy(cancelled::next).hasFieldOrPropertyWithValue("SQLState", "57014");
        assertThat(column(other, "n")).hasSize(1000);
        assertThat(column(statement.executeQuery("SELECT 1 AS n"), "n")).containsExactly("1");
    }

    @Test
    void aStatementWithoutEndTimesOut() throws SQLException {
        statement.execute("CREATE VIEW k AS " + THOUSAND);
        statement.setQueryTimeout(1);

        assertThatThrownBy(() -> statement.executeQuery("SELECT SUM(a.n + b.n + c.n + d.n) FROM k a, k b, k c, k d"))
                .isInstanceOf(SQLTimeoutException.class);
    }

    @Test
    void metadataListsSchemasTablesAndColumns() throws SQLException {
        statement.execute("CREATE SCHEMA shop");
        statement.execute("CREATE TABLE stock (code STRING, price NUMBER(12,2))");
        statement.execute("CREATE VIEW codes AS SELECT code FROM stock");
        DatabaseMetaData database = connection.getMetaData();

        assertThat(database.getDatabaseProductName()).isEqualTo("Firn");
        assertThat(connection.getSchema()).isEqualTo("SHOP");
        assertThat(column(database.getSchemas(), "TABLE_SCHEM")).containsExactly("PUBLIC", "SHOP");
        assertThat(column(database.getTables("MAIN", "SH_P", "%", null), "TABLE_NAME"))
                .containsExactly("STOCK", "CODES");
        assertThat(column(database.getTables(null, null, null, new String[] {"VIEW"}), "TABLE_NAME"))
                .containsExactly("CODES");
        assertThat(column(database.getColumns(null, "SHOP", null, null), "TYPE_NAME"))
                .containsExactly("VARCHAR", "VARCHAR", "NUMBER");
    }

    @Test
    void failuresHaveTheirSqlStates() throws SQLException {
        assertThatThrownBy(() -> statement.execute("SELEC 1")).isInstanceOf(SQLSyntaxErrorException.class);
        assertThatThrownBy(() -> connection.setSavepoint()).isInstanceOf(SQLFeatureNotSupportedException.class);
        assertThatThrownBy(() -> connection.prepareCall("x")).hasFieldOrPropertyWithValue("SQLState", "0A000");
        Properties unknown = new Properties();
        unknown.put("engine_memroy", "1GB");
        assertThatThrownBy(() -> DriverManager.getConnection(url, unknown))
                .hasFieldOrPropertyWithValue("SQLState", "22023");

        connection.close();
        assertThat(statement.isClosed()).isTrue();
        assertThatThrownBy(() -> statement.execute("SHOW DATABASES")).hasMessageContaining("closed");
    }

    @Test
    void aConnectionOutlivesAnotherToTheSameLakehouse() throws SQLException {
        try (Connection second = DriverManager.getConnection(url)) {
            statement.execute("CREATE DATABASE shared");
            connection.close();

            second.setCatalog("SHARED");
            assertThat(second.getCatalog()).isEqualTo("SHARED");
        }
    }
}
