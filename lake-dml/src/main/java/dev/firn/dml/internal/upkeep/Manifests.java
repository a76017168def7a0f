package dev.firn.dml.internal.upkeep;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.io.CloseableIterable;

/** Reads what Iceberg streams from manifests. */
final class Manifests {
    private Manifests() {}

    static <T> List<T> all(CloseableIterable<T> items) {
        try (items) {
            List<T> list = new ArrayList<>();
            items.forEach(list::add);
            return list;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
