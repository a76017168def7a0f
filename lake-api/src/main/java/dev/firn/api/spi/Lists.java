package dev.firn.api.spi;

import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Joins lists. Each result is a new, unmodifiable list, and may hold null. */
public final class Lists {
    private Lists() {}

    public static <T extends @Nullable Object> List<T> concat(
            Collection<? extends T> first, Collection<? extends T> second) {
        return Stream.<T>concat(first.stream(), second.stream()).toList();
    }

    public static <T extends @Nullable Object> List<T> append(Collection<? extends T> items, T last) {
        return concat(items, Collections.singleton(last));
    }

    public static <T extends @Nullable Object> List<T> prepend(T first, Collection<? extends T> items) {
        return concat(Collections.singleton(first), items);
    }
}
