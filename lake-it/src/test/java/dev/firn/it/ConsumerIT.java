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

/** A project that names {@code lake-runtime} and nothing else creates, writes and reads tables in a bucket. */
class ConsumerIT {
    private static final Path PROJECT = Path.of("consumer");

    @Test
    void oneDependencyIsEnoughAndBringsNoSparkOrLoggingBackend(@TempDir Path folder)
            throws IOException, InterruptedException {
        String classPath = Files.readString(PROJECT.resolve("target/classpath"));
        List<File> entries =
                Stream.of(classPath.split(File.pathSeparator)).map(File::new).toList();
        System.out.println(entries.size() + " dependencies, "
                + entries.stream().mapToLong(File::length).sum() / 1_000_000 + " MB");
        assertThat(entries).map(File::getName).noneMatch(name -> name.matches("(spark|logback|log4j|slf4j-(?!api)).*"));

        Path errors = folder.resolve("errors");
        Process job = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        classPath,
                        PROJECT.resolve("Job.java").toString(),
                        folder.resolve("lake").toString(),
                        "s3://" + Minio.newBucket())
                .redirectError(errors.toFile())
                .start();
        List<String> printed = job.inputReader(StandardCharsets.UTF_8).lines().toList();

        assertThat(job.waitFor()).as(Files.readString(errors)).isZero();
        assertThat(printed).containsExactly("42");
    }
}
