package dev.firn;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.api.Name;
import dev.firn.api.Row;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.catalog.spi.table.IcebergTables;
import dev.firn.interop.ForeignUpsertsTest;
import dev.firn.it.peer.TrinoCluster;
import dev.firn.runtime.internal.session.OpenSession;
import dev.firn.statement.spi.StatementHandler.Effect;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.TableProperties;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Files that other engines wrote, read on a Trino warehouse. */
class TrinoWarehouseForeignFilesIT {
    @TempDir
    Path folder;

    private Lakehouse lake;
    private OpenSession session;

    @BeforeEach
    void open() throws IOException {
        TrinoCluster cluster = TrinoCluster.shared();
        lake = TrinoCluster.lakehouse().open(folder.resolve("lake").toString());
        session = (OpenSession) lake.session();
        session.execute(cluster.createWarehouse("big", cluster.restCatalog()) + " SMALL_STEP_ROWS = 0");
    }

    @AfterEach
    void close() {
        lake.close();
    }

    @Test
    void equalityDeletesRemoveOnlyOlderRows() {
        ForeignUpsertsTest.followUpserts(session);
    }

    @Test
    void aFileFromHiveHasNeitherFieldIdsNorItsPartitionColumn() throws IOException, SQLException {
        Path parquet = folder.resolve("hive.parquet");
        try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = duckDb.createStatement()) {
            statement.execute("COPY (SELECT 7::BIGINT AS quantity) TO '" + parquet + "'");
        }
        byte[] bytes = Files.readAllBytes(parquet);
        session.executeScript(
                "CREATE ICEBERG TABLE imported (units BIGINT, region STRING) PARTITION BY (region); INSERT INTO imported VALUES (1, 'south')");
        session.run(Effect.WRITE, context -> {
            IcebergTables tables = context.transaction().tables();
            IcebergTable imported =
                    tables.load(context.objects().require(Kinds.TABLE, Name.of("MAIN", "PUBLIC", "IMPORTED")));
            String location = imported.metadata().location() + "/data/region=north/000000_0";
            imported.volume().write(location, bytes);
            DataFile file = DataFiles.builder(imported.metadata().spec())
                    .withPath(location)
                    .withFormat(FileFormat.PARQUET)
                    .withPartitionPath("region=north")
                    .withFileSizeInBytes(bytes.length)
                    .withRecordCount(1)
                    .build();
            return tables.change(imported, target -> {
                target.updateProperties()
                        .set(TableProperties.DEFAULT_NAME_MAPPING, "[{\"field-id\": 1, \"names\": [\"quantity\"]}]")
                        .commit();
                target.newAppend().appendFile(file).commit();
            });
        });

        assertThat(session.query("SELECT * FROM imported ORDER BY units").toList())
                .map(Row::toString)
                .containsExactly("1|south", "7|north");
    }
}
