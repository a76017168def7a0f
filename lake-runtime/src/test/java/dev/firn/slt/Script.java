package dev.firn.slt;

import java.util.ArrayList;
import java.util.List;

/** An .slt file, split into records. CONTRIBUTING.md gives the format. */
final class Script {
    private static final String NEEDS = "# needs ";

    /**
     * One record.
     *
     * @param needs the unbuilt feature that a {@code # needs} line before it names, or the empty string
     */
    record Entry(int line, String head, List<String> body, String needs) {
        /** Tells whether this only checks something, so that later records still make sense if it fails. */
        boolean isCheck() {
            return head.startsWith("query") || head.startsWith("statement error");
        }
    }

    private Script() {}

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
