package dev.firn.statement;

import dev.firn.api.ObjectCollection;

/** The databases of a lakehouse. As in SQL, creating or altering one by its spec makes it the session's current one. */
public interface Databases extends ObjectCollection<DatabaseSpec, DatabaseSpec> {
    /** Makes a database the current one, and its schema PUBLIC if it has one. */
    void use(String name);
}
