package dev.firn.slt;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** An .slt file, split into records. CONTRIBUTING.md gives the format. */
final class Script {
    private static final Path SCRIPTS = Path.of("src/test/resources/slt");
    private static final String NEEDS = "# needs ";

    /**
     * One record.
     *
     * @param needs the unbuilt feature that a {@code # needs} line before it names, or the empty string
     */
    record Entry(int line, String head, List<String> body, String needs) {
        /** Returns the body as it reads in a run that has this folder. */
        List<String> bodyIn(Path dir) {
            return body.stream()
                    .map(line -> line.replace("${DIR}", dir.toString()))
                    .toList();
        }

        /** Tells whether this only checks something, so that later records still make sense if it fails. */
        boolean isCheck() {
            return head.startsWith("query") || head.startsWith("statement error");
        }
    }

    private Script() {}

    /** Returns the scripts that {@code -Dslt} names, or else all. */
    static List<Path> chosen() throws IOException {
        String names = System.getProperty("slt", "*").replace(".slt", "");
        PathMatcher chosen = FileSystems.getDefault().getPathMatcher("glob:{" + names + "}.slt");
        try (Stream<Path> files = Files.walk(SCRIPTS)) {
            List<Path> scripts = files.filter(file -> chosen.matches(file.getFileName()))
                    .sorted()
                    .toList();
            assertThat(scripts).as("scripts named %s", names).isNotEmpty();
            return scripts;
        }
    }

    static List<Entry> parse(List<String> lines) {
        List<Entry> entries = new ArrayList<>();
        String needs = "";
        int next = 0;
        while (next < lines.size()) {
            int start = next++;
            String head = lines.get(start);
            if (head.startsWith(NEEDS)) {
                needs = head.substring(NEEDS.length()).strip();
            } else if (!head.isBlank() && !head.startsWith("#")) {
                while (next < lines.size() && !lines.get(next).isEmpty()) {
                    next++;
                }
                entries.add(new Entry(start + 1, head.strip(), lines.subList(start + 1, next), needs));
                needs = "";
            }
        }
        return entries;
    }
}
