package dev.firn.statement;

import dev.firn.api.Name;

/** A schema. */
public final class SchemaSpec extends ContainerSpec<SchemaSpec> {
    private SchemaSpec(Values values) {
        super(values, SchemaSpec::new);
    }

    /** Returns the spec of a schema that inherits all its defaults. */
    public static SchemaSpec named(String name) {
        return new SchemaSpec(Values.named(Name.parse(name)));
    }
}
