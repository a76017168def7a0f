package dev.firn.sql.spi.plan;

import dev.firn.api.Field;
import java.util.List;

/** Anything that a plan can scan. It is the only part of the sealed {@link Plan} that other modules implement. */
public interface Relation {
    /** Returns the name to show in EXPLAIN and in errors. */
    String name();

    /** Returns the columns. A query sees each type {@linkplain dev.firn.api.SqlType#widened widened}. */
    List<Field> fields();

    /** Returns how many of the leading fields {@code *} shows. The rest, such as METADATA$FILENAME, must be named. */
    default int visibleFields() {
        return fields().size();
    }
}
