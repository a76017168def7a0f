package dev.firn.sql.spi.parse;

import dev.firn.sql.spi.syntax.SqlText;
import java.util.List;

/** The body of a task. */
public final class ScriptBlocks {
    private ScriptBlocks() {}

    /** The same as {@link Parser#taskBody}. */
    public static List<SqlText> statements(SqlText body) {
        return Parser.taskBody(body);
    }
}
