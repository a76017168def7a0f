package dev.firn.api.spi;

import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Searches the chain of an exception's causes. */
public final class Causes {
    /** A chain may loop. */
    private static final int DEEPEST = 20;

    private Causes() {}

    /** Returns an exception and then its causes, outermost first. */
    public static Stream<Throwable> of(Throwable thrown) {
        return Stream.iterate(thrown, Objects::nonNull, Throwable::getCause).limit(DEEPEST);
    }

    /** Returns the outermost exception of a type in the chain, which may be the given one. */
    public static <T> Optional<T> find(Throwable thrown, Class<T> type) {
        return of(thrown).filter(type::isInstance).map(type::cast).findFirst();
    }
}
