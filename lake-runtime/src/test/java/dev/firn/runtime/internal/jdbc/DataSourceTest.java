package dev.firn.runtime.internal.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.api.ScalarFunction;
import dev.firn.testing.SteppedClock;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLInvalidAuthorizationSpecException;
import java.time.Duration;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Ann may read the table OPEN and holds the role AUDITOR too, which may read SECRET. Bob may read neither. */
class DataSourceTest {
    private final SteppedClock clock = new SteppedClock();
    private Lakehouse lake;
    private Session session;
    private DataSource source;

    @BeforeEach
    void open(@TempDir Path dir) {
        lake = Lakehouse.builder()
                .clock(clock)
                .function(ScalarFunction.of("twice", Long.class, Long.class, n -> 2 * n))
                .open(dir.toString());
        session = lake.session();
        source = lake.dataSource();
        session.executeScript("""
                CREATE TABLE open AS SELECT 1 AS n;
                CREATE TABLE secret AS SELECT 2 AS n;
                CREATE ROLE reader;
                CREATE ROLE auditor;
                GRANT USAGE ON DATABASE main TO ROLE public;
                GRANT USAGE ON SCHEMA main.public TO ROLE public;
                GRANT USAGE ON WAREHOUSE default_wh TO ROLE public;
                GRANT SELECT ON TABLE open TO ROLE reader;
                GRANT SELECT ON TABLE secret TO ROLE auditor;
                CREATE USER ann DEFAULT_ROLE = reader;
                CREATE USER bob;
                GRANT ROLE reader TO USER ann;
                GRANT ROLE auditor TO USER ann""");
    }

    @AfterEach
    void close() {
        lake.close();
    }

    private String token(String user, String options) {
        return session.query("ALTER USER " + user + " ADD PROGRAMMATIC ACCESS TOKEN t " + options)
                .toList()
                .get(0)
                .text("token_secret");
    }

    private static String value(Connection connection, String query) throws SQLException {
        try (ResultSet rows = connection.createStatement().executeQuery(query)) {
            rows.next();
            return rows.getString(1);
        }
    }

    @Test
    void aConnectionSeesTheLakehousesFunctionsAndLeavesItOpen() throws SQLException {
        try (Connection connection = source.getConnection()) {
            assertThat(value(connection, "SELECT twice(n) FROM secret")).isEqualTo("4");
            assertThat(connection.getMetaData().getURL()).startsWith("jdbc:firn:/");
            connection.setAutoCommit(false);
            connection.createStatement().execute("DELETE FROM open");
        }

        assertThat(session.query("SELECT * FROM open").toList()).hasSize(1);
    }

    @Test
    void closingTheLakehouseClosesItsConnections() throws SQLException {
        Connection connection = source.getConnection();
        lake.close();

        assertThat(connection.isValid(1)).isFalse();
        assertThatThrownBy(connection::createStatement).hasMessageContaining("closed");
        assertThatThrownBy(source::getConnection).isInstanceOf(SQLException.class);
        assertThatThrownBy(() -> source.getConnection("ann", "x")).hasMessageContaining("closed");
        connection.close();
    }

    @Test
    void onlyAUsersOwnValidTokenIsAPassword() throws SQLException {
        String anns = token("ann", "DAYS_TO_EXPIRY = 1");
        String bobs = token("bob", "");
        try (Connection connection = source.getConnection("ann", anns)) {
            assertThat(value(connection, "SELECT CURRENT_USER() || ' ' || CURRENT_ROLE()"))
                    .isEqualTo("ANN READER");
            assertThatThrownBy(() -> value(connection, "USE ROLE accountadmin")).isInstanceOf(SQLException.class);
        }

        String[][] wrong = {
            {"ann", bobs},
            {"bob", anns},
            {"nobody", anns},
            {"main.ann", anns},
            {anns, "ann"},
            {"ann", ""},
            {"ann", null},
            {null, anns},
            {"", ""},
            {null, null}
        };
        for (String[] login : wrong) {
            assertRefused(login[0], login[1]);
        }
        session.execute("ALTER USER bob SET DISABLED = TRUE");
        assertRefused("bob", bobs);
        clock.advance(Duration.ofDays(2));
        assertRefused("ann", anns);
    }

    private void assertRefused(String user, String password) {
        assertThatThrownBy(() -> source.getConnection(user, password))
                .isInstanceOf(SQLInvalidAuthorizationSpecException.class)
                .hasMessageNotContaining("firn_");
    }

    @Test
    void aPoolWithARestrictedTokenGivesThatRoleAlone() throws SQLException {
        HikariConfig config = new HikariConfig();
        config.setDataSource(source);
        config.setUsername("ann");
        config.setPassword(token("ann", "ROLE_RESTRICTION = 'READER'"));
        config.setMaximumPoolSize(2);
        try (HikariDataSource pool = new HikariDataSource(config);
                Connection connection = pool.getConnection()) {
            assertThat(value(connection, "SELECT twice(n) FROM open")).isEqualTo("2");
            assertThatThrownBy(() -> value(connection, "SELECT n FROM secret")).isInstanceOf(SQLException.class);
            assertThatThrownBy(() -> value(connection, "USE ROLE auditor")).isInstanceOf(SQLException.class);
        }
    }

    @Test
    void aPoolWithoutAUserActsAsTheOpenerAndLeavesTheLakehouseOpen() throws SQLException {
        HikariConfig config = new HikariConfig();
        config.setDataSource(source);
        try (HikariDataSource pool = new HikariDataSource(config);
                Connection connection = pool.getConnection()) {
            assertThat(value(connection, "SELECT CURRENT_ROLE()")).isEqualTo("ACCOUNTADMIN");
        }

        assertThat(session.execute("DELETE FROM secret")).isOne();
    }
}
