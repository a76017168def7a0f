package dev.firn.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.it.peer.Minio;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What {@code mvn -Prelease install} has made, as a user gets it: outside the checkout. */
class ReleaseIT {
    private static final String VERSION = "0.1.0-SNAPSHOT";
    private static final Path EXAMPLES = Path.of("../examples").toAbsolutePath();
    private static final String JAVA =
            Path.of(System.getProperty("java.home"), "bin", "java").toString();

    @TempDir
    Path folder;

    @Test
    void aProjectWithOneDependencyRunsTheMainJobAndGetsNoSparkOrLoggingBackend()
            throws IOException, InterruptedException {
        Files.copy(Path.of("consumer/pom.xml"), folder.resolve("pom.xml"));
        Files.copy(
                EXAMPLES.resolve("src/main/java/dev/firn/examples/OrdersJob.java"),
                Files.createDirectories(folder.resolve("src/main/java")).resolve("OrdersJob.java"));
        run(folder, "mvn", "-B", "-q", "compile", "dependency:build-classpath", "-Dmdep.outputFile=classpath");

        String classPath = Files.readString(folder.resolve("classpath"));
        List<File> jars =
                Stream.of(classPath.split(File.pathSeparator)).map(File::new).toList();
        System.out.println(jars.size() + " dependencies, "
                + jars.stream().mapToLong(File::length).sum() / 1_000_000 + " MB");
        assertThat(jars).map(File::getName).noneMatch(name -> name.matches("(spark|logback|log4j|slf4j-(?!api)).*"));
        assertThat(jars)
                .filteredOn(jar -> jar.getName().matches("lake-(api|statement|dml|runtime)-.*"))
                .hasSize(4)
                .allSatisfy(jar -> {
                    assertThat(new File(jar.getPath().replaceFirst("\\.jar$", "-sources.jar")))
                            .isNotEmpty();
                    assertThat(new File(jar.getPath().replaceFirst("\\.jar$", "-javadoc.jar")))
                            .isNotEmpty();
                });

        assertThat(run(
                        folder,
                        JAVA,
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        "target/classes" + File.pathSeparator + classPath,
                        "dev.firn.examples.OrdersJob",
                        "lake",
                        Minio.endpoint().toString(),
                        Minio.newBucket(),
                        EXAMPLES.resolve("orders/landing/orders").toString()))
                .startsWith("INCREMENTAL", "NO_DATA")
                .endsWith("DailySales[placedOn=2026-03-02, category=climbing, revenue=95.00, lineCount=1]");
    }

    @Test
    void theArchivesCommandRunsFromAnyFolderAndThroughALink() throws IOException, InterruptedException {
        Path installed = Files.createDirectory(folder.resolve("with a space"));
        run(
                installed,
                "tar",
                "xzf",
                Path.of("../lake-cli/target/firn-" + VERSION + ".tar.gz")
                        .toAbsolutePath()
                        .toString());
        Path home = installed.resolve("firn-" + VERSION);
        Path link = Files.createSymbolicLink(folder.resolve("firn"), home.resolve("bin/firn"));

        assertThat(run(home, "bin/firn", "run", "--format", "csv", "examples/orders/pipeline.sql"))
                .contains("2026-03-02,climbing,95.00,1");
        assertThat(run(
                        folder,
                        link.toString(),
                        "sql",
                        "--format",
                        "csv",
                        "--lake",
                        home.resolve("lakehouse").toString(),
                        "SELECT COUNT(*) AS n FROM orders_example.public.daily_sales"))
                .containsExactly("N", "6");
        assertThat(home.resolve("lib/start/classes.jsa")).isNotEmptyFile();
    }

    private List<String> run(Path directory, String... command) throws IOException, InterruptedException {
        Path errors = folder.resolve("errors");
        Process process = new ProcessBuilder(command)
                .directory(directory.toFile())
                .redirectError(errors.toFile())
                .start();
        List<String> printed =
                process.inputReader(StandardCharsets.UTF_8).lines().toList();
        assertThat(process.waitFor()).as(printed + Files.readString(errors)).isZero();
        return printed;
    }
}
