package dev.firn.statement.spi.ddl;

import dev.firn.api.Name;
import dev.firn.api.ObjectSpec;

/** The spec of a kind that has no typed API, and whose statement gives the stored definition directly. */
public final class DefinitionSpec<D> extends ObjectSpec<DefinitionSpec<D>> {
    private final Key<D> key = new Key<>("definition");

    private DefinitionSpec(Values values) {
        super(values, DefinitionSpec::new);
    }

    public static <D> DefinitionSpec<D> of(Name name, D definition) {
        DefinitionSpec<D> named = new DefinitionSpec<>(Values.named(name));
        return named.with(named.key, definition);
    }

    public D definition() {
        return get(key).orElseThrow();
    }
}
