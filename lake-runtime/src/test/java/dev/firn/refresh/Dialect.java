package dev.firn.refresh;

import java.util.regex.Pattern;

/** The two engines' SQL. One text serves both: where they differ, it holds a choice that {@link #either} made. */
enum Dialect {
    FIRN,
    SQLITE;

    private static final Pattern CHOICE = Pattern.compile("«([^¦]*)¦([^»]*)»");

    static String either(String firn, String sqlite) {
        return "«" + FIRN.of(firn) + "¦" + SQLITE.of(sqlite) + "»";
    }

    String of(String text) {
        return CHOICE.matcher(text).replaceAll(this == FIRN ? "$1" : "$2");
    }
}
