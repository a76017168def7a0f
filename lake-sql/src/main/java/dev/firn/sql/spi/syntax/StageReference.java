package dev.firn.sql.spi.syntax;

import dev.firn.api.Name;
import dev.firn.api.Position;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * {@code @stage/path}. The user's stage is named {@code ~}, and a table's stage has {@code %} before its last part.
 *
 * @param path what follows the first slash; possibly empty
 */
public record StageReference(ObjectName stage, String path) implements Place {
    @Override
    public Position position() {
        return stage.position();
    }

    public boolean isOfUser() {
        return stage.name().last().equals("~");
    }

    /** Returns the table, if this is a table's stage. */
    public Optional<ObjectName> table() {
        List<String> parts = new ArrayList<>(stage.name().parts());
        String last = parts.remove(parts.size() - 1);
        if (!last.startsWith("%")) {
            return Optional.empty();
        }
        parts.add(last.substring(1));
        return Optional.of(new ObjectName(new Name(parts), position()));
    }
}
