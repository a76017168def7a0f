package dev.firn.api;

import dev.firn.api.spi.annotation.Internal;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What an object is to be, as a CREATE statement would say it. A spec is immutable: a method that sets something returns
 * a new spec, and the method of the same name without arguments reads it. Queries and expressions in a spec are SQL text.
 * Names are read as SQL reads them, so {@code "orders"} is {@code ORDERS} in the session's current schema.
 *
 * <p>Only Firn's own classes extend this one.
 *
 * @param <S> the class of the spec itself
 */
public abstract class ObjectSpec<S extends ObjectSpec<S>> {
    private static final Key<Name> NAME = new Key<>("name");
    private static final Key<String> COMMENT = new Key<>("comment");
    private static final Key<Lifetime> LIFETIME = new Key<>("lifetime");
    private static final Key<Map<String, String>> PARAMETERS = new Key<>("parameters");

    private final Values values;
    private final Function<Values, S> constructor;

    /** Names one property of a spec. Its values are immutable, and their {@code toString} shows no secret. */
    @Internal
    @SuppressWarnings("UnusedTypeParameter")
    protected record Key<T>(String name) {
        public Key {}
    }

    /** The properties that a spec has been given. */
    @Internal
    protected static final class Values {
        private final Map<Key<?>, Object> byKey;

        private Values(Map<Key<?>, Object> byKey) {
            this.byKey = byKey;
        }

        /** Returns the properties of a spec that has only a name. */
        public static Values named(Name name) {
            return new Values(Map.of(NAME, name));
        }
    }

    @Internal
    protected ObjectSpec(Values values, Function<Values, S> constructor) {
        this.values = values;
        this.constructor = constructor;
    }

    /** Returns the name. It is a full name in a spec that was read from the lakehouse. */
    public final Name name() {
        return get(NAME).orElseThrow();
    }

    /** Returns the same spec under another name. */
    public final S name(String name) {
        return with(NAME, Name.parse(name));
    }

    /** Returns the comment, which is empty if there is none. */
    public final String comment() {
        return get(COMMENT).orElse("");
    }

    /** Sets the comment. */
    public final S comment(String comment) {
        return with(COMMENT, comment.isEmpty() ? null : comment);
    }

    /** Returns how long the object lives. */
    public final Lifetime lifetime() {
        return get(LIFETIME).orElse(Lifetime.PERMANENT);
    }

    /** Makes the object transient or temporary. Creating it fails if its kind cannot be. */
    public final S lifetime(Lifetime lifetime) {
        return with(LIFETIME, Objects.requireNonNull(lifetime) == Lifetime.PERMANENT ? null : lifetime);
    }

    /** Returns the parameters that the object would otherwise inherit, by their names in SQL. */
    @Internal
    public final Map<String, String> parameters() {
        return get(PARAMETERS).orElse(Map.of());
    }

    /** Returns one of the {@link #parameters}. */
    @Internal
    protected final Optional<String> parameter(String name) {
        return Optional.ofNullable(parameters().get(name));
    }

    /** Sets a parameter such as DATA_RETENTION_TIME_IN_DAYS. */
    @Internal
    public final S parameter(String name, String value) {
        Map<String, String> parameters = new TreeMap<>(parameters());
        parameters.put(name, Objects.requireNonNull(value));
        return with(PARAMETERS, Collections.unmodifiableMap(parameters));
    }

    /** Returns a property, unless it was never set. */
    @Internal
    @SuppressWarnings("unchecked")
    protected final <T> Optional<T> get(Key<T> key) {
        return Optional.ofNullable((T) values.byKey.get(key));
    }

    /** Returns a copy with a property set, or with null unset. Unsetting what is at its default keeps equal specs equal. */
    @Internal
    protected final <T> S with(Key<T> key, @Nullable T value) {
        Map<Key<?>, Object> changed = new LinkedHashMap<>(values.byKey);
        changed.compute(key, (unused, old) -> value);
        return constructor.apply(new Values(changed));
    }

    @Override
    public final boolean equals(@Nullable Object other) {
        return other instanceof ObjectSpec<?> spec
                && getClass() == spec.getClass()
                && values.byKey.equals(spec.values.byKey);
    }

    @Override
    public final int hashCode() {
        return Objects.hash(getClass().getName(), values.byKey);
    }

    @Override
    public final String toString() {
        Map<String, Object> shown = new LinkedHashMap<>();
        values.byKey.forEach((key, value) -> shown.put(key.name(), value));
        return getClass().getSimpleName() + shown;
    }
}
