package dev.firn.runtime.internal.jdbc;

import static java.util.Map.entry;

import dev.firn.runtime.internal.Version;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What Firn is and can do. A capability that is not listed here is answered with false, and a limit with "unknown". */
final class JdbcDatabase extends JdbcCatalog {
    private static final Set<String> TRUE = Set.of(
            "allTablesAreSelectable",
            "dataDefinitionCausesTransactionCommit",
            "isCatalogAtStart",
            "nullPlusNonNullIsNull",
            "nullsAreSortedHigh",
            "storesUpperCaseIdentifiers",
            "supportsBatchUpdates",
            "supportsCatalogsInDataManipulation",
            "supportsCatalogsInTableDefinitions",
            "supportsColumnAliasing",
            "supportsCorrelatedSubqueries",
            "supportsExpressionsInOrderBy",
            "supportsFullOuterJoins",
            "supportsGroupBy",
            "supportsGroupByBeyondSelect",
            "supportsGroupByUnrelated",
            "supportsLikeEscapeClause",
            "supportsLimitedOuterJoins",
            "supportsMixedCaseQuotedIdentifiers",
            "supportsMultipleTransactions",
            "supportsNonNullableColumns",
            "supportsOpenCursorsAcrossCommit",
            "supportsOpenCursorsAcrossRollback",
            "supportsOpenStatementsAcrossCommit",
            "supportsOpenStatementsAcrossRollback",
            "supportsOrderByUnrelated",
            "supportsOuterJoins",
            "supportsSchemasInDataManipulation",
            "supportsSchemasInTableDefinitions",
            "supportsSubqueriesInComparisons",
            "supportsSubqueriesInExists",
            "supportsSubqueriesInIns",
            "supportsTransactions",
            "supportsTableCorrelationNames",
            "supportsUnion",
            "supportsUnionAll",
            "usesLocalFiles");

    private static final Map<String, Object> FACTS = Map.ofEntries(
            entry("getDatabaseProductName", "Firn"),
            entry("getDatabaseProductVersion", Version.TEXT),
            entry("getDatabaseMajorVersion", Version.MAJOR),
            entry("getDatabaseMinorVersion", Version.MINOR),
            entry("getDriverName", "Firn JDBC"),
            entry("getDriverVersion", Version.TEXT),
            entry("getDriverMajorVersion", Version.MAJOR),
            entry("getDriverMinorVersion", Version.MINOR),
            entry("getJDBCMajorVersion", 4),
            entry("getJDBCMinorVersion", 3),
            entry("getIdentifierQuoteString", "\""),
            entry("getSearchStringEscape", "\\"),
            entry("getExtraNameCharacters", "$"),
            entry("getCatalogSeparator", "."),
            entry("getCatalogTerm", "database"),
            entry("getSchemaTerm", "schema"),
            entry("getProcedureTerm", "procedure"),
            entry("getSQLKeywords", "ILIKE,MINUS,QUALIFY,REGEXP,RLIKE"),
            entry("getNumericFunctions", ""),
            entry("getStringFunctions", ""),
            entry("getSystemFunctions", ""),
            entry("getTimeDateFunctions", ""),
            entry("getSQLStateType", DatabaseMetaData.sqlStateSQL),
            entry("getDefaultTransactionIsolation", Connection.TRANSACTION_READ_COMMITTED),
            entry("getResultSetHoldability", ResultSet.HOLD_CURSORS_OVER_COMMIT));

    private final JdbcConnection connection;
    private final String url;

    JdbcDatabase(JdbcConnection connection, String url) {
        super(connection.session());
        this.connection = connection;
        this.url = url;
    }

    @Override
    @Nullable
    Object callMissing(Method method, @Nullable Object[] arguments) throws Throwable {
        String name = method.getName();
        if (FACTS.containsKey(name)) {
            return FACTS.get(name);
        } else if (method.getReturnType() == boolean.class) {
            return TRUE.contains(name);
        } else if (name.startsWith("getMax") && method.getReturnType() == int.class) {
            return 0;
        }
        return super.callMissing(method, arguments);
    }

    public Connection getConnection() {
        return connection.proxy();
    }

    public String getURL() {
        return url;
    }

    public @Nullable String getUserName() {
        return connection.session().state().environment(Instant.EPOCH).context().get("CURRENT_USER");
    }

    public boolean supportsResultSetType(int type) {
        return type == ResultSet.TYPE_FORWARD_ONLY;
    }

    public boolean supportsResultSetConcurrency(int type, int concurrency) {
        return supportsResultSetType(type) && concurrency == ResultSet.CONCUR_READ_ONLY;
    }

    public boolean supportsTransactionIsolationLevel(int level) {
        return level == Connection.TRANSACTION_READ_COMMITTED;
    }
}
