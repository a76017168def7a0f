package dev.firn.it.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.api.Row;
import dev.firn.it.Environment;
import dev.firn.volume.spi.OpenVolumes;
import dev.firn.volume.spi.Volume;
import dev.firn.volume.spi.file.FileInterceptor;
import dev.firn.volume.spi.file.StoredFile;
import dev.firn.volume.spi.location.StorageLocation;
import dev.firn.volume.spi.location.VolumeSettings;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Hadoop's client is not on this class path, so the work is done in a JVM that has it, and a cluster. */
class HdfsIT {
    @Test
    void tablesAndStagesWorkOnHdfs(@TempDir Path dir) throws Exception {
        String jars = Files.readString(Path.of(Environment.variable("FIRN_IT_HDFS")));
        Path cluster = Path.of(Environment.variable("FIRN_IT_PEERS"), "hdfs", "WithCluster.java");
        try (Jvm jvm = Jvm.start(List.of(jars), cluster.toString(), Work.class.getName(), dir.toString())) {
            jvm.assertSucceeds();
        }
    }

    /** Takes a local folder and the cluster's URL. */
    public static final class Work {
        public static void main(String[] arguments) {
            Path dir = Path.of(arguments[0]);
            String root = arguments[1] + "/a lake/";
            files(dir, root);
            try (Lakehouse lake = Lakehouse.builder()
                            .set("cache_size", "1MB")
                            .open(dir.resolve("lake").toString());
                    Session session = lake.session()) {
                session.execute("CREATE EXTERNAL VOLUME v STORAGE_LOCATIONS = ((NAME = 'l' STORAGE_PROVIDER = 'HDFS'"
                        + " STORAGE_BASE_URL = '" + root + "tables/'))");
                session.execute("CREATE STAGE landing URL = '" + root + "in/'");
                session.execute("CREATE ICEBERG TABLE t EXTERNAL_VOLUME = 'v' AS SELECT $1::INT AS n FROM @landing");
                session.execute("UPDATE t SET n = 20 WHERE n = 2");

                assertThat(session.query("SELECT n FROM t ORDER BY n").toList())
                        .extracting(Row::toString)
                        .containsExactly("1", "3", "20");
                assertThat(session.table("t").metadataLocation()).startsWith(root + "tables/");
            }
        }

        private static void files(Path dir, String root) {
            try (OpenVolumes volumes =
                    new OpenVolumes(VolumeSettings.of(dir.resolve("cache"), 0), FileInterceptor.NONE)) {
                Volume volume = volumes.open(StorageLocation.of(root));
                volume.write(volume.resolve("in/n.csv"), "1\n2\n3\n".getBytes(UTF_8));
                String file = volume.resolve("log/1");
                List<Integer> winners = IntStream.range(0, 8)
                        .parallel()
                        .filter(writer -> volume.create(file, new byte[] {(byte) writer}))
                        .boxed()
                        .toList();

                assertThat(winners).hasSize(1);
                assertThat(volume.read(file).orElseThrow()).containsExactly(winners.get(0));
                assertThat(volume.list(root)).extracting(StoredFile::location).containsExactly(root + "in/n.csv", file);
            }
        }
    }
}
