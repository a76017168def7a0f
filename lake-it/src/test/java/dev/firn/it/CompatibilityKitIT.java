package dev.firn.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;

/** Iceberg's REST Compatibility Kit against {@code firn serve}. The tests that may not pass are those that the docs list. */
class CompatibilityKitIT {
    private static final Pattern LISTED = Pattern.compile("`((?:test|create|replace|list|namespace)\\w*[A-Z]\\w*)`");

    @Test
    void everyCatalogTestPassesButThoseThatTheDocsList(@TempDir Path folder) throws Exception {
        // The kit commits data files with made-up locations in this folder.
        try (FirnServer server =
                new FirnServer(folder.resolve("lake"), Map.of(), "--allow-writes", "--allow-files-in=/path/to")) {
            run(server, folder);
            assertThat(server.stop()).as("the server's faults").hasLineCount(2);
        }
        NodeList tests = DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(folder.resolve("TEST-junit-jupiter.xml").toFile())
                .getElementsByTagName("testcase");
        Map<String, String> notPassed = new TreeMap<>();
        for (int i = 0; i < tests.getLength(); i++) {
            Element test = (Element) tests.item(i);
            for (String outcome : List.of("failure", "error", "skipped")) {
                if (test.getElementsByTagName(outcome).item(0) instanceof Element reason) {
                    notPassed.put(
                            test.getAttribute("name").replaceFirst("\\W.*", ""),
                            outcome + ": " + reason.getAttribute("message"));
                }
            }
        }
        String docs = Files.readString(Path.of("../docs/serve.md"));

        assertThat(tests.getLength()).isGreaterThan(100);
        assertThat(notPassed.keySet())
                .as("%s", notPassed)
                .containsExactlyInAnyOrderElementsOf(LISTED.matcher(docs)
                        .results()
                        .map(name -> name.group(1))
                        .toList());
    }

    private static void run(FirnServer server, Path folder) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-Djava.io.tmpdir=" + folder));
        Stream.of(
                        "uri=" + server.uri(),
                        "warehouse=main",
                        "io-impl=org.apache.iceberg.hadoop.HadoopFileIO",
                        "rck.local=false",
                        "rck.requires-namespace-create=true",
                        "rck.overrides-requested-location=true",
                        "rck.supports-names-with-dot=true",
                        "table-default.default-key1=catalog-default-key1",
                        "table-default.default-key2=catalog-default-key2",
                        "table-default.override-key3=catalog-default-key3",
                        "table-override.override-key3=catalog-override-key3",
                        "table-override.override-key4=catalog-override-key4")
                .forEach(property -> command.add("-D" + property));
        command.addAll(List.of(
                "-cp",
                Files.readString(Path.of(Environment.variable("FIRN_IT_KIT"))),
                Path.of(Environment.variable("FIRN_IT_PEERS"), "kit/Kit.java").toString(),
                "execute",
                "--select-class=dev.firn.peers.Kit",
                "--reports-dir=" + folder));
        Path log = Environment.work().resolve("kit.log");
        ProcessBuilder kit =
                new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
        kit.environment().keySet().removeIf(name -> name.startsWith("CATALOG_"));
        kit.start().waitFor();
        assertThat(folder.resolve("TEST-junit-jupiter.xml"))
                .as(Files.readString(log))
                .exists();
    }
}
