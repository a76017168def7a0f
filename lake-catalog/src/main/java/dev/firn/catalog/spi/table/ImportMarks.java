package dev.firn.catalog.spi.table;

import dev.firn.catalog.spi.staging.Staging;
import java.util.List;

/** Marks the managed tables that may hold files outside their own folders, such as converted tables and their clones. */
public final class ImportMarks {
    private static final String PREFIX = "imported/";

    private final Staging staging;

    private record Mark(String table) {}

    ImportMarks(Staging staging) {
        this.staging = staging;
    }

    /** Marks the table of the object with this id. */
    public void mark(String table) {
        if (!isMarked(table)) {
            staging.put(PREFIX + table, new Mark(table), "A table");
        }
    }

    boolean isMarked(String table) {
        return staging.get(PREFIX + table, Mark.class).isPresent();
    }

    /** Returns the ids of the objects whose tables are marked. */
    public List<String> all() {
        return staging.scan(PREFIX, Mark.class).stream().map(Mark::table).toList();
    }
}
