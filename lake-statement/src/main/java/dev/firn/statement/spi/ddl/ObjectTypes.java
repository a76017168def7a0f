package dev.firn.statement.spi.ddl;

import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.statement.spi.Cloner;
import dev.firn.statement.spi.StatementContext;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** The types of object that a lakehouse's features have installed, by each of their spellings. */
public final class ObjectTypes {
    private final Map<String, ObjectType<?>> bySpelling = new TreeMap<>();

    public static ObjectTypes of(StatementContext context) {
        return context.engine().registry().shared(ObjectTypes.class);
    }

    void add(ObjectType<?> type) {
        type.spellings().forEach(words -> bySpelling.put(words, type));
    }

    /** Returns the type that a statement, or a stored object, calls by these words. */
    public Optional<ObjectType<?>> named(String words) {
        return Optional.ofNullable(bySpelling.get(words));
    }

    public Set<String> spellings() {
        return Collections.unmodifiableSet(bySpelling.keySet());
    }

    public Cloner cloner(CatalogObject<?> object) {
        return named(object.kind()).map(ObjectType::cloner).orElseGet(() -> new Cloner() {});
    }
}
