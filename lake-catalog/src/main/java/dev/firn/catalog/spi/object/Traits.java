package dev.firn.catalog.spi.object;

import dev.firn.api.Lifetime;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * The lifetime and the parameters of an object, which every kind has besides its definition.
 *
 * @param parameters those that are set on the object itself
 */
public record Traits(Lifetime lifetime, Map<ObjectParameter, String> parameters) {
    public static final Traits PLAIN = new Traits(Lifetime.PERMANENT, Map.of());

    public Traits {
        parameters = Map.copyOf(parameters);
    }

    public Optional<String> parameter(ObjectParameter parameter) {
        return Optional.ofNullable(parameters.get(parameter));
    }

    public Traits withLifetime(Lifetime other) {
        return new Traits(other, parameters);
    }

    /** Sets a parameter, or unsets it if there is no value. */
    public Traits with(ObjectParameter parameter, Optional<String> value) {
        Map<ObjectParameter, String> changed = new HashMap<>(parameters);
        changed.compute(parameter, (unused, old) -> value.orElse(null));
        return new Traits(lifetime, changed);
    }
}
