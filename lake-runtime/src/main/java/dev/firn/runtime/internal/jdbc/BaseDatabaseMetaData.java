package dev.firn.runtime.internal.jdbc;

import dev.firn.runtime.spi.Version;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.RowIdLifetime;

/** The answers about Firn that are the same for every lakehouse and connection. */
abstract class BaseDatabaseMetaData extends JdbcObject implements DatabaseMetaData {
    private static final String FOREIGN_KEYS = """
            PKTABLE_CAT PKTABLE_SCHEM PKTABLE_NAME PKCOLUMN_NAME FKTABLE_CAT FKTABLE_SCHEM FKTABLE_NAME FKCOLUMN_NAME
            KEY_SEQ UPDATE_RULE DELETE_RULE FK_NAME PK_NAME DEFERRABILITY""";
    private static final String ROW_COLUMNS =
            "SCOPE COLUMN_NAME DATA_TYPE TYPE_NAME COLUMN_SIZE BUFFER_LENGTH DECIMAL_DIGITS PSEUDO_COLUMN";
    private static final String INDEX_INFO = """
            TABLE_CAT TABLE_SCHEM TABLE_NAME NON_UNIQUE INDEX_QUALIFIER INDEX_NAME TYPE ORDINAL_POSITION
            COLUMN_NAME ASC_OR_DESC CARDINALITY PAGES FILTER_CONDITION""";
    private static final String PROCEDURES = """
            PROCEDURE_CAT PROCEDURE_SCHEM PROCEDURE_NAME RESERVED_1 RESERVED_2 RESERVED_3 REMARKS PROCEDURE_TYPE
            SPECIFIC_NAME""";
    private static final String PROCEDURE_COLUMNS = """
            PROCEDURE_CAT PROCEDURE_SCHEM PROCEDURE_NAME COLUMN_NAME COLUMN_TYPE DATA_TYPE TYPE_NAME PRECISION
            LENGTH SCALE RADIX NULLABLE REMARKS COLUMN_DEF SQL_DATA_TYPE SQL_DATETIME_SUB CHAR_OCTET_LENGTH
            ORDINAL_POSITION IS_NULLABLE SPECIFIC_NAME""";
    private static final String TABLE_PRIVILEGES =
            "TABLE_CAT TABLE_SCHEM TABLE_NAME GRANTOR GRANTEE PRIVILEGE IS_GRANTABLE";
    private static final String COLUMN_PRIVILEGES =
            "TABLE_CAT TABLE_SCHEM TABLE_NAME COLUMN_NAME GRANTOR GRANTEE PRIVILEGE IS_GRANTABLE";
    private static final String FUNCTION_COLUMNS = """
            FUNCTION_CAT FUNCTION_SCHEM FUNCTION_NAME COLUMN_NAME COLUMN_TYPE DATA_TYPE TYPE_NAME PRECISION LENGTH
            SCALE RADIX NULLABLE REMARKS CHAR_OCTET_LENGTH ORDINAL_POSITION IS_NULLABLE SPECIFIC_NAME""";
    private static final String PSEUDO_COLUMNS = """
            TABLE_CAT TABLE_SCHEM TABLE_NAME COLUMN_NAME DATA_TYPE COLUMN_SIZE DECIMAL_DIGITS NUM_PREC_RADIX
            COLUMN_USAGE REMARKS CHAR_OCTET_LENGTH IS_NULLABLE""";
    private static final String ATTRIBUTES = """
            TYPE_CAT TYPE_SCHEM TYPE_NAME ATTR_NAME DATA_TYPE ATTR_TYPE_NAME ATTR_SIZE DECIMAL_DIGITS
            NUM_PREC_RADIX NULLABLE REMARKS ATTR_DEF SQL_DATA_TYPE SQL_DATETIME_SUB CHAR_OCTET_LENGTH
            ORDINAL_POSITION IS_NULLABLE SCOPE_CATALOG SCOPE_SCHEMA SCOPE_TABLE SOURCE_DATA_TYPE""";
    private static final String UDTS = "TYPE_CAT TYPE_SCHEM TYPE_NAME CLASS_NAME DATA_TYPE REMARKS BASE_TYPE";
    private static final String SUPER_TYPES =
            "TYPE_CAT TYPE_SCHEM TYPE_NAME SUPERTYPE_CAT SUPERTYPE_SCHEM SUPERTYPE_NAME";
    private static final String SUPER_TABLES = "TABLE_CAT TABLE_SCHEM TABLE_NAME SUPERTABLE_NAME";
    private static final String CLIENT_INFO_PROPERTIES = "NAME MAX_LEN DEFAULT_VALUE DESCRIPTION";

    BaseDatabaseMetaData() {
        super(DatabaseMetaData.class);
    }

    /** Returns no rows, under the columns whose names white space separates. */
    abstract ResultSet empty(String columns);

    // spotless:off
    // What Firn is.
    @Override public String getCatalogSeparator() { return "."; }
    @Override public String getCatalogTerm() { return "database"; }
    @Override public int getDatabaseMajorVersion() { return Version.MAJOR; }
    @Override public int getDatabaseMinorVersion() { return Version.MINOR; }
    @Override public String getDatabaseProductName() { return "Firn"; }
    @Override public String getDatabaseProductVersion() { return Version.TEXT; }
    @Override public int getDefaultTransactionIsolation() { return Connection.TRANSACTION_READ_COMMITTED; }
    @Override public int getDriverMajorVersion() { return Version.MAJOR; }
    @Override public int getDriverMinorVersion() { return Version.MINOR; }
    @Override public String getDriverName() { return "Firn JDBC"; }
    @Override public String getDriverVersion() { return Version.TEXT; }
    @Override public String getExtraNameCharacters() { return "$"; }
    @Override public String getIdentifierQuoteString() { return "\""; }
    @Override public int getJDBCMajorVersion() { return 4; }
    @Override public int getJDBCMinorVersion() { return 3; }
    @Override public long getMaxLogicalLobSize() { return 0L; }
    @Override public String getNumericFunctions() { return ""; }
    @Override public String getProcedureTerm() { return "procedure"; }
    @Override public int getResultSetHoldability() { return ResultSet.HOLD_CURSORS_OVER_COMMIT; }
    @Override public RowIdLifetime getRowIdLifetime() { return RowIdLifetime.ROWID_UNSUPPORTED; }
    @Override public String getSQLKeywords() { return "ILIKE,MINUS,QUALIFY,REGEXP,RLIKE"; }
    @Override public int getSQLStateType() { return DatabaseMetaData.sqlStateSQL; }
    @Override public String getSchemaTerm() { return "schema"; }
    @Override public String getSearchStringEscape() { return "\\"; }
    @Override public String getStringFunctions() { return ""; }
    @Override public String getSystemFunctions() { return ""; }
    @Override public String getTimeDateFunctions() { return ""; }

    // What Firn does.
    @Override public boolean allTablesAreSelectable() { return true; }
    @Override public boolean dataDefinitionCausesTransactionCommit() { return true; }
    @Override public boolean isCatalogAtStart() { return true; }
    @Override public boolean nullPlusNonNullIsNull() { return true; }
    @Override public boolean nullsAreSortedHigh() { return true; }
    @Override public boolean storesUpperCaseIdentifiers() { return true; }
    @Override public boolean supportsBatchUpdates() { return true; }
    @Override public boolean supportsCatalogsInDataManipulation() { return true; }
    @Override public boolean supportsCatalogsInTableDefinitions() { return true; }
    @Override public boolean supportsColumnAliasing() { return true; }
    @Override public boolean supportsCorrelatedSubqueries() { return true; }
    @Override public boolean supportsExpressionsInOrderBy() { return true; }
    @Override public boolean supportsFullOuterJoins() { return true; }
    @Override public boolean supportsGroupBy() { return true; }
    @Override public boolean supportsGroupByBeyondSelect() { return true; }
    @Override public boolean supportsGroupByUnrelated() { return true; }
    @Override public boolean supportsLikeEscapeClause() { return true; }
    @Override public boolean supportsLimitedOuterJoins() { return true; }
    @Override public boolean supportsMixedCaseQuotedIdentifiers() { return true; }
    @Override public boolean supportsMultipleTransactions() { return true; }
    @Override public boolean supportsNonNullableColumns() { return true; }
    @Override public boolean supportsOpenCursorsAcrossCommit() { return true; }
    @Override public boolean supportsOpenCursorsAcrossRollback() { return true; }
    @Override public boolean supportsOpenStatementsAcrossCommit() { return true; }
    @Override public boolean supportsOpenStatementsAcrossRollback() { return true; }
    @Override public boolean supportsOrderByUnrelated() { return true; }
    @Override public boolean supportsOuterJoins() { return true; }
    @Override public boolean supportsSchemasInDataManipulation() { return true; }
    @Override public boolean supportsSchemasInTableDefinitions() { return true; }
    @Override public boolean supportsSubqueriesInComparisons() { return true; }
    @Override public boolean supportsSubqueriesInExists() { return true; }
    @Override public boolean supportsSubqueriesInIns() { return true; }
    @Override public boolean supportsTableCorrelationNames() { return true; }
    @Override public boolean supportsTransactions() { return true; }
    @Override public boolean supportsUnion() { return true; }
    @Override public boolean supportsUnionAll() { return true; }
    @Override public boolean usesLocalFiles() { return true; }

    // What Firn does not do.
    @Override public boolean allProceduresAreCallable() { return false; }
    @Override public boolean autoCommitFailureClosesAllResultSets() { return false; }
    @Override public boolean dataDefinitionIgnoredInTransactions() { return false; }
    @Override public boolean deletesAreDetected(int type) { return false; }
    @Override public boolean doesMaxRowSizeIncludeBlobs() { return false; }
    @Override public boolean generatedKeyAlwaysReturned() { return false; }
    @Override public boolean insertsAreDetected(int type) { return false; }
    @Override public boolean isReadOnly() { return false; }
    @Override public boolean locatorsUpdateCopy() { return false; }
    @Override public boolean nullsAreSortedAtEnd() { return false; }
    @Override public boolean nullsAreSortedAtStart() { return false; }
    @Override public boolean nullsAreSortedLow() { return false; }
    @Override public boolean othersDeletesAreVisible(int type) { return false; }
    @Override public boolean othersInsertsAreVisible(int type) { return false; }
    @Override public boolean othersUpdatesAreVisible(int type) { return false; }
    @Override public boolean ownDeletesAreVisible(int type) { return false; }
    @Override public boolean ownInsertsAreVisible(int type) { return false; }
    @Override public boolean ownUpdatesAreVisible(int type) { return false; }
    @Override public boolean storesLowerCaseIdentifiers() { return false; }
    @Override public boolean storesLowerCaseQuotedIdentifiers() { return false; }
    @Override public boolean storesMixedCaseIdentifiers() { return false; }
    @Override public boolean storesMixedCaseQuotedIdentifiers() { return false; }
    @Override public boolean storesUpperCaseQuotedIdentifiers() { return false; }
    @Override public boolean supportsANSI92EntryLevelSQL() { return false; }
    @Override public boolean supportsANSI92FullSQL() { return false; }
    @Override public boolean supportsANSI92IntermediateSQL() { return false; }
    @Override public boolean supportsAlterTableWithAddColumn() { return false; }
    @Override public boolean supportsAlterTableWithDropColumn() { return false; }
    @Override public boolean supportsCatalogsInIndexDefinitions() { return false; }
    @Override public boolean supportsCatalogsInPrivilegeDefinitions() { return false; }
    @Override public boolean supportsCatalogsInProcedureCalls() { return false; }
    @Override public boolean supportsConvert() { return false; }
    @Override public boolean supportsConvert(int from, int to) { return false; }
    @Override public boolean supportsCoreSQLGrammar() { return false; }
    @Override public boolean supportsDataDefinitionAndDataManipulationTransactions() { return false; }
    @Override public boolean supportsDataManipulationTransactionsOnly() { return false; }
    @Override public boolean supportsDifferentTableCorrelationNames() { return false; }
    @Override public boolean supportsExtendedSQLGrammar() { return false; }
    @Override public boolean supportsGetGeneratedKeys() { return false; }
    @Override public boolean supportsIntegrityEnhancementFacility() { return false; }
    @Override public boolean supportsMinimumSQLGrammar() { return false; }
    @Override public boolean supportsMixedCaseIdentifiers() { return false; }
    @Override public boolean supportsMultipleOpenResults() { return false; }
    @Override public boolean supportsMultipleResultSets() { return false; }
    @Override public boolean supportsNamedParameters() { return false; }
    @Override public boolean supportsPositionedDelete() { return false; }
    @Override public boolean supportsPositionedUpdate() { return false; }
    @Override public boolean supportsRefCursors() { return false; }
    @Override public boolean supportsSavepoints() { return false; }
    @Override public boolean supportsSchemasInIndexDefinitions() { return false; }
    @Override public boolean supportsSchemasInPrivilegeDefinitions() { return false; }
    @Override public boolean supportsSchemasInProcedureCalls() { return false; }
    @Override public boolean supportsSelectForUpdate() { return false; }
    @Override public boolean supportsSharding() { return false; }
    @Override public boolean supportsStatementPooling() { return false; }
    @Override public boolean supportsStoredFunctionsUsingCallSyntax() { return false; }
    @Override public boolean supportsStoredProcedures() { return false; }
    @Override public boolean supportsSubqueriesInQuantifieds() { return false; }
    @Override public boolean updatesAreDetected(int type) { return false; }
    @Override public boolean usesLocalFilePerTable() { return false; }

    // A limit of 0 is unknown.
    @Override public int getMaxBinaryLiteralLength() { return 0; }
    @Override public int getMaxCatalogNameLength() { return 0; }
    @Override public int getMaxCharLiteralLength() { return 0; }
    @Override public int getMaxColumnNameLength() { return 0; }
    @Override public int getMaxColumnsInGroupBy() { return 0; }
    @Override public int getMaxColumnsInIndex() { return 0; }
    @Override public int getMaxColumnsInOrderBy() { return 0; }
    @Override public int getMaxColumnsInSelect() { return 0; }
    @Override public int getMaxColumnsInTable() { return 0; }
    @Override public int getMaxConnections() { return 0; }
    @Override public int getMaxCursorNameLength() { return 0; }
    @Override public int getMaxIndexLength() { return 0; }
    @Override public int getMaxProcedureNameLength() { return 0; }
    @Override public int getMaxRowSize() { return 0; }
    @Override public int getMaxSchemaNameLength() { return 0; }
    @Override public int getMaxStatementLength() { return 0; }
    @Override public int getMaxStatements() { return 0; }
    @Override public int getMaxTableNameLength() { return 0; }
    @Override public int getMaxTablesInSelect() { return 0; }
    @Override public int getMaxUserNameLength() { return 0; }

    // A lakehouse has none of these, or the driver does not list them. Tools ask all the same.
    @Override public ResultSet getAttributes(String catalog, String schema, String type, String attribute) { return empty(ATTRIBUTES); }
    @Override public ResultSet getBestRowIdentifier(String catalog, String schema, String table, int scope, boolean nullable) { return empty(ROW_COLUMNS); }
    @Override public ResultSet getClientInfoProperties() { return empty(CLIENT_INFO_PROPERTIES); }
    @Override public ResultSet getColumnPrivileges(String catalog, String schema, String name, String column) { return empty(COLUMN_PRIVILEGES); }
    @Override public ResultSet getCrossReference(String parentCatalog, String parentSchema, String parent, String catalog, String schema, String table) { return empty(FOREIGN_KEYS); }
    @Override public ResultSet getExportedKeys(String catalog, String schema, String name) { return empty(FOREIGN_KEYS); }
    @Override public ResultSet getFunctionColumns(String catalog, String schema, String name, String column) { return empty(FUNCTION_COLUMNS); }
    @Override public ResultSet getImportedKeys(String catalog, String schema, String name) { return empty(FOREIGN_KEYS); }
    @Override public ResultSet getIndexInfo(String catalog, String schema, String table, boolean unique, boolean approximate) { return empty(INDEX_INFO); }
    @Override public ResultSet getProcedureColumns(String catalog, String schema, String name, String column) { return empty(PROCEDURE_COLUMNS); }
    @Override public ResultSet getProcedures(String catalog, String schema, String name) { return empty(PROCEDURES); }
    @Override public ResultSet getPseudoColumns(String catalog, String schema, String name, String column) { return empty(PSEUDO_COLUMNS); }
    @Override public ResultSet getSuperTables(String catalog, String schema, String name) { return empty(SUPER_TABLES); }
    @Override public ResultSet getSuperTypes(String catalog, String schema, String name) { return empty(SUPER_TYPES); }
    @Override public ResultSet getTablePrivileges(String catalog, String schema, String name) { return empty(TABLE_PRIVILEGES); }
    @Override public ResultSet getUDTs(String catalog, String schema, String name, int[] types) { return empty(UDTS); }
    @Override public ResultSet getVersionColumns(String catalog, String schema, String name) { return empty(ROW_COLUMNS); }
    // spotless:on
}
