package dev.firn.external.internal.table;

import dev.firn.api.SqlType;
import dev.firn.catalog.internal.object.ObjectKind;
import dev.firn.external.internal.ObjectLink;
import dev.firn.external.internal.format.FormatChoice;
import java.util.List;
import java.util.Optional;

/**
 * What CREATE EXTERNAL TABLE stores. The object also owns an Iceberg table: its {@link FileRegistry}.
 *
 * @param partitionedBy names of columns
 */
public record TableDefinition(
        Location location,
        Optional<String> pattern,
        FormatChoice format,
        List<VirtualColumn> columns,
        List<String> partitionedBy,
        boolean autoRefresh) {
    public static final ObjectKind<TableDefinition> KIND = ObjectKind.relation("EXTERNAL TABLE", TableDefinition.class);

    /**
     * Where the files are.
     *
     * @param stageUrl the stage's URL when the table was created, which the registered names depend on
     * @param folder below the stage: empty, or with a closing slash
     */
    public record Location(ObjectLink stage, String stageUrl, String folder) {}

    /** A declared column, with the text of its expression. */
    public record VirtualColumn(String name, SqlType type, String expression, String comment) {}

    TableDefinition withAutoRefresh(boolean on) {
        return new TableDefinition(location, pattern, format, columns, partitionedBy, on);
    }
}
