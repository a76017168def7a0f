package dev.firn.refresh;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/**
 * One line of a script. As text it is Firn's SQL, and after {@code --} the other parts, so a script can be read, run as
 * SQL, or given to {@link RefreshPropertyTest} again.
 *
 * @param detail means what the kind says
 * @param sqlite does the same to SQLite's tables, and is empty if no row of a source changes
 */
record Step(Kind kind, String firn, String detail, String sqlite) {
    enum Kind {
        /** Runs statements. Where they keep the next refresh from being incremental, the detail matches {@code table: reason}. */
        RUN,
        /** Creates the dynamic table that the detail names. SQLite's text is its query. */
        DEFINE,
        /** Refreshes every table, and compares each with SQLite's rows. */
        REFRESH,
        /** The same, but the process dies at a call to storage: {@code any 12}, or {@code write 3}. */
        KILL,
        /** Lets a number of days pass, and then runs statements. */
        WAIT,
        /** Sets the number of rows from which an input counts as large. */
        THRESHOLD
    }

    /** Takes statements in both {@link Dialect}s. */
    static Step both(String statements) {
        return new Step(Kind.RUN, Dialect.FIRN.of(statements), "", Dialect.SQLITE.of(statements));
    }

    static Step inFirn(String statements, String reason) {
        return new Step(Kind.RUN, statements, reason, "");
    }

    boolean refreshes() {
        return kind == Kind.REFRESH || kind == Kind.KILL;
    }

    static String text(List<Step> script) {
        return script.stream().map(Step::toString).collect(Collectors.joining("\n"));
    }

    /** Passes over lines that are only a comment. */
    static List<Step> parse(String script) {
        List<Step> steps = new ArrayList<>();
        for (String line : script.lines().toList()) {
            String[] parts = line.split(";? *--", -1);
            if (parts.length == 4) {
                steps.add(new Step(Kind.valueOf(parts[1].strip()), parts[0], parts[2].strip(), parts[3].strip()));
            }
        }
        return steps;
    }

    @Override
    public String toString() {
        return (firn.isEmpty() ? "" : firn + "; ") + "-- " + kind + " -- " + detail + " -- " + sqlite;
    }
}
