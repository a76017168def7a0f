package dev.firn.it;

import dev.firn.it.peer.Spark;
import dev.firn.it.peer.Trino;
import java.io.IOException;
import java.util.List;
import java.util.function.Function;

/**
 * Another engine, as the writer of a table named {@code sales} in one schema, for which {@code @} stands in statements.
 *
 * @param creation makes the table with 40 rows, in the format version that takes the place of {@code $}
 * @param ownSteps compact the table, add a column {@code note}, widen another, and change the partitioning
 */
record PeerWriter(Function<String, List<String>> engine, String schema, String creation, List<String> ownSteps) {
    static PeerWriter spark(String catalog, String schema) throws IOException {
        return new PeerWriter(
                Spark.shared()::sql,
                catalog + "." + schema,
                """
            CREATE TABLE @.sales USING iceberg PARTITIONED BY (bucket(2, id))
            TBLPROPERTIES ('format-version' = '$', 'write.merge.mode' = 'merge-on-read', 'write.delete.mode' = 'merge-on-read')
            AS SELECT CAST(id AS INT) AS id, 'n' || id % 3 AS shop, CAST(id AS INT) AS amount FROM range(1, 41)""",
                List.of(
                        "CALL " + catalog
                                + ".system.rewrite_data_files(table => '@.sales', options => map('rewrite-all', 'true'))",
                        "ALTER TABLE @.sales ADD COLUMN note STRING",
                        "ALTER TABLE @.sales ALTER COLUMN id TYPE BIGINT",
                        "ALTER TABLE @.sales ADD PARTITION FIELD shop"));
    }

    static PeerWriter trino(String catalog, String schema) throws IOException {
        return new PeerWriter(
                Trino.shared()::sql,
                catalog + "." + schema,
                """
            CREATE TABLE @.sales WITH (format_version = $, partitioning = ARRAY['bucket(id, 2)'])
            AS SELECT CAST(n AS INT) AS id, 'n' || CAST(n % 3 AS VARCHAR) AS shop, CAST(n AS INT) AS amount
            FROM UNNEST(sequence(1, 40)) AS t(n)""",
                List.of(
                        "ALTER TABLE @.sales EXECUTE optimize",
                        "ALTER TABLE @.sales ADD COLUMN note VARCHAR",
                        "ALTER TABLE @.sales ALTER COLUMN id SET DATA TYPE BIGINT",
                        "ALTER TABLE @.sales SET PROPERTIES partitioning = ARRAY['shop']"));
    }

    /** Makes the schema and the table. */
    void create(int version) {
        sql("CREATE SCHEMA @");
        sql(creation.replace("$", String.valueOf(version)));
    }

    List<String> sql(String statement) {
        return engine.apply(statement.replace("@", schema));
    }
}
