package dev.firn.api;

import dev.firn.api.spi.annotation.Internal;
import java.io.Serializable;
import java.util.function.Supplier;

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

    /** Runs work, and gives this position to an error of it that has none. */
    @Internal
    public <T> T locate(Supplier<T> work) {
        try {
            return work.get();
        } catch (FirnException e) {
            throw e.at(this);
        }
    }

    /** As {@link #locate(Supplier)}, for work without a result. */
    @Internal
    public void locate(Runnable work) {
        try {
            work.run();
        } catch (FirnException e) {
            throw e.at(this);
        }
    }

    @Override
    public String toString() {
        return "line " + line + ", column " + column;
    }
}
