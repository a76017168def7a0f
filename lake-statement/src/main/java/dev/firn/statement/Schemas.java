package dev.firn.statement;

import dev.firn.api.ObjectCollection;

/** The schemas of a lakehouse. As in SQL, creating or altering one by its spec makes it the session's current one. */
public interface Schemas extends ObjectCollection<SchemaSpec, SchemaSpec> {
    /** Makes a schema the current one. */
    void use(String name);
}
