package dev.firn.interop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.api.Name;
import dev.firn.api.Row;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.catalog.spi.table.IcebergTables;
import dev.firn.runtime.internal.session.OpenSession;
import dev.firn.statement.spi.StatementHandler.Effect;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.UUID;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.InternalData;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.FileAppender;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A table that a streaming writer upserts into: Avro files and equality deletes, with no Hadoop on the class path. */
public class ForeignUpsertsTest {
    @Test
    void aDynamicTableFollowsIncrementallyAndDmlAndCompactionKeepTheRows(@TempDir Path dir) {
        try (Lakehouse lake = Lakehouse.open(dir.toString());
                OpenSession session = (OpenSession) lake.session()) {
            followUpserts(session);
        }
    }

    public static void followUpserts(OpenSession session) {
        session.executeScript("""
                CREATE TABLE stock (sku STRING, units INT);
                INSERT INTO stock VALUES ('a', 1), ('b', 2), ('c', 4);
                CREATE DYNAMIC TABLE total TARGET_LAG = DOWNSTREAM REFRESH_MODE = INCREMENTAL AS
                    SELECT COUNT(*) AS skus, SUM(units) AS units FROM stock""");

        upsert(session, "a", 10);
        upsert(session, "a", 100);
        upsert(session, "d", 8);
        assertRefreshesTo(session, "4|114");

        session.executeScript("DELETE FROM stock WHERE sku = 'b'; UPDATE stock SET units = 1000 WHERE sku = 'a'");
        upsert(session, "c", 40);
        assertRefreshesTo(session, "3|1048");

        session.execute("ALTER TABLE stock COMPACT");
        upsert(session, "d", 80);
        assertRefreshesTo(session, "3|1120");
    }

    private static void assertRefreshesTo(Session session, String total) {
        assertThat(session.dynamicTable("total").refresh().action()).hasToString("INCREMENTAL");
        assertThat(session.query("SELECT * FROM total").toList())
                .map(Row::toString)
                .containsExactly(total);
        assertThat(session.query("SELECT COUNT(*), SUM(units) FROM stock").toList())
                .map(Row::toString)
                .containsExactly(total);
    }

    private static void upsert(OpenSession session, String sku, long units) {
        session.run(Effect.WRITE, context -> {
            IcebergTables tables = context.transaction().tables();
            IcebergTable stock =
                    tables.load(context.objects().require(Kinds.TABLE, Name.of("MAIN", "PUBLIC", "STOCK")));
            Table table = stock.iceberg();
            DataFile row = DataFiles.builder(table.spec())
                    .withInputFile(
                            avro(table, GenericRecord.create(table.schema()).copy("sku", sku, "units", units)))
                    .withRecordCount(1)
                    .build();
            DeleteFile key = FileMetadata.deleteFileBuilder(table.spec())
                    .ofEqualityDeletes(1)
                    .withInputFile(avro(
                            table,
                            GenericRecord.create(table.schema().select("sku")).copy("sku", sku)))
                    .withRecordCount(1)
                    .build();
            return tables.change(
                    stock,
                    target -> target.newRowDelta().addRows(row).addDeletes(key).commit());
        });
    }

    private static InputFile avro(Table table, Record record) {
        OutputFile file = table.io().newOutputFile(table.location() + "/data/" + UUID.randomUUID() + ".avro");
        try (FileAppender<Record> writer = InternalData.write(FileFormat.AVRO, file)
                .schema(record.struct().asSchema())
                .build()) {
            writer.add(record);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return file.toInputFile();
    }
}
