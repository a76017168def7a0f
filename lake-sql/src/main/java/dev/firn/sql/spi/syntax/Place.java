package dev.firn.sql.spi.syntax;

import dev.firn.api.Position;

/** Where COPY finds or leaves files: a stage, or a URL. */
public sealed interface Place permits StageReference, Place.Url {
    Position position();

    /** A folder or a prefix outside any stage. */
    record Url(String text, Position position) implements Place {}
}
