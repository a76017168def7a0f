package dev.firn.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.it.peer.IcebergRest;
import dev.firn.it.peer.Minio;
import dev.firn.it.peer.Moto;
import dev.firn.it.peer.Spark;
import dev.firn.it.peer.Trino;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;

/**
 * Runs the {@code sql} and {@code java} blocks of each page, in order, in a new lakehouse. What a page takes for granted is in
 * {@code resources/docs/PAGE.sql}, in parts that {@code -- then} separates: one runs before each block. The servers that a
 * page names become those of the tests.
 */
class DocsIT {
    private static final Pattern BLOCK = Pattern.compile("```(sql|java)\n(.*?)```", Pattern.DOTALL);
    private static final Pattern PROGRAM = Pattern.compile("(?m)^public class (\\w+)");
    private static final Path GIVEN = Path.of("src/test/resources/docs");

    /** Their SQL is those engines' own. */
    private static final Set<String> FOREIGN = Set.of("spark.md", "trino.md");

    @TempDir
    Path folder;

    private final String bucket = Minio.newBucket();

    private String catalog;

    static List<Path> pages() throws IOException {
        List<Path> pages = new ArrayList<>(List.of(Path.of("../README.md")));
        try (DirectoryStream<Path> files = Files.newDirectoryStream(Path.of("../docs"), "*.md")) {
            for (Path page : files) {
                if (!FOREIGN.contains(page.getFileName().toString())
                        && BLOCK.matcher(Files.readString(page)).find()) {
                    pages.add(page);
                }
            }
        }
        return pages;
    }

    @ParameterizedTest
    @MethodSource("pages")
    void everyBlockRuns(Path page) throws IOException {
        Path given = GIVEN.resolve(page.getFileName().toString().replace(".md", ".sql"));
        Iterator<String> parts = List.of(
                        Files.exists(given) ? local(Files.readString(given)).split("-- then") : new String[0])
                .iterator();
        try (S3Client s3 = Minio.client()) {
            s3.putObject(
                    put -> put.bucket(bucket).key("orders/2026-03-01/a.json"), RequestBody.fromString("{\"id\": 1}"));
        }
        SetClock clock = new SetClock();
        clock.set(Instant.parse("2026-03-01T07:00:00Z"));
        try (Lakehouse lake = Lakehouse.builder()
                        .clock(clock)
                        .open(folder.resolve("lakehouse").toString());
                Session session = lake.session()) {
            BLOCK.matcher(local(Files.readString(page))).results().forEach(block -> {
                if (parts.hasNext()) {
                    session.executeScript(parts.next());
                }
                clock.set(clock.instant().plus(Duration.ofHours(2)));
                assertThatCode(() -> {
                            if (block.group(1).equals("sql")) {
                                session.executeScript(block.group(2));
                            } else {
                                runJava(block.group(2), lake, session);
                            }
                        })
                        .as(block.group(2))
                        .doesNotThrowAnyException();
            });
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"spark.md", "trino.md"})
    void anEngineThatIsSetUpAsItsPageSaysRunsThePagesSql(String name) throws IOException {
        String volume = "s3://" + bucket + "/lake";
        try (Lakehouse lake = Lakehouse.builder().set("default_volume", volume).open(folder.toString());
                Session session = lake.session();
                FirnServer server = new FirnServer(folder, Map.of("FIRN_DEFAULT_VOLUME", volume))) {
            session.execute("CREATE TABLE orders AS SELECT 7 AS id");
            String page = Files.readString(Path.of("../docs", name));
            Map<String, String> settings = page.split("```(properties\n)?", -1)[1]
                    .replace("http://127.0.0.1:8181", server.uri())
                    .replace("http://127.0.0.1:9000", Minio.endpoint().toString())
                    .replace("access-key=...", "access-key=" + Environment.variable("AWS_ACCESS_KEY_ID"))
                    .replace("secret-key=...", "secret-key=" + Environment.variable("AWS_SECRET_ACCESS_KEY"))
                    .lines()
                    .map(line -> line.replace("spark.sql.catalog.lake.", ""))
                    .filter(line -> !line.matches("(spark|connector)\\..*"))
                    .map(line -> line.split("=", 2))
                    .collect(Collectors.toMap(setting -> setting[0], setting -> setting[1]));
            boolean spark = name.equals("spark.md");
            String engineCatalog =
                    spark ? Spark.shared().addCatalog(settings) : Trino.shared().addCatalog(settings);
            Function<String, List<String>> engine = spark ? Spark.shared()::sql : Trino.shared()::sql;
            assertThat(BLOCK.matcher(page)
                            .results()
                            .map(block -> engine.apply(block.group(2).replace("lake.", engineCatalog + "."))))
                    .containsExactly(List.of("7"));
        }
    }

    private String local(String text) throws IOException {
        String local = text.replace("./lakehouse", folder.resolve("lakehouse").toString())
                .replace("./demo", folder.resolve("demo").toString())
                .replace("://bucket/", "://" + bucket + "/")
                .replace("http://127.0.0.1:9000", Minio.endpoint().toString())
                .replace("env:MINIO_KEY", "env:AWS_ACCESS_KEY_ID")
                .replaceAll("env:(MINIO|POLARIS)_SECRET", "env:AWS_SECRET_ACCESS_KEY");
        if (local.contains("CATALOG_URI") || local.contains("CatalogSpec.rest")) {
            catalog = catalog == null ? IcebergRest.newCatalog("s3://" + bucket).toString() : catalog;
            local = local.replaceAll("http://127.0.0.1:8181|https://polaris.example.com/api/catalog", catalog);
        }
        return local.contains("CATALOG_SOURCE = GLUE")
                ? local.replace(
                        "'us-east-1');",
                        "'us-east-1') PROPERTIES = ('glue.endpoint' = '%1$s', 'client.credentials-provider.sts-endpoint' = '%1$s');"
                                .formatted(Moto.endpoint()))
                : local;
    }

    private void runJava(String code, Lakehouse lake, Session session)
            throws IOException, ReflectiveOperationException {
        Path classes = Files.createTempDirectory(folder, "block");
        // A block is either a whole program, or statements.
        Optional<String> program =
                PROGRAM.matcher(code).results().map(found -> found.group(1)).findFirst();
        Path source = Files.writeString(
                classes.resolve(program.orElse("Block") + ".java"),
                program.isPresent()
                        ? code
                        : Files.readString(GIVEN.resolve("Block.java.txt")).replace("// The block.", code));
        ByteArrayOutputStream complaints = new ByteArrayOutputStream();
        int status = ToolProvider.getSystemJavaCompiler()
                .run(
                        null,
                        complaints,
                        complaints,
                        "-proc:none",
                        "-cp",
                        System.getProperty("java.class.path"),
                        source.toString());
        assertThat(status).as(complaints.toString(StandardCharsets.UTF_8)).isZero();
        try (URLClassLoader loader = new URLClassLoader(
                new URL[] {classes.toUri().toURL()}, getClass().getClassLoader())) {
            if (program.isPresent()) {
                loader.loadClass(program.get())
                        .getMethod("main", String[].class)
                        .invoke(null, (Object) new String[0]);
            } else {
                loader.loadClass("Block")
                        .getMethod("run", Lakehouse.class, Session.class)
                        .invoke(null, lake, session);
            }
        }
    }
}
