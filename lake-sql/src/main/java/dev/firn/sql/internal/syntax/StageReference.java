package dev.firn.sql.internal.syntax;

import dev.firn.api.Position;

/**
 * {@code @stage/path}. The user's stage is named {@code ~}, and a table's stage has {@code %} before its last part.
 *
 * @param path what follows the first slash; possibly empty
 */
public record StageReference(ObjectName stage, String path) {
    public Position position() {
        return stage.position();
    }
}
