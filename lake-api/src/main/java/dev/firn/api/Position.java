package dev.firn.api;

import dev.firn.api.spi.annotation.Internal;
import java.io.Serializable;

/**
 * A place in SQL text.
 *
 * @param line counted from 1
 * @param column counted from 1, in code points
 */
public record Position(int line, int column) implements Serializable {
    /** Stands for a part of a plan that no text spelled out. */
    @Internal
    public static final Position NONE = new Position(0, 0);

    @Override
    public String toString() {
        return "line " + line + ", column " + column;
    }
}
