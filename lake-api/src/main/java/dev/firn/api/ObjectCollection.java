package dev.firn.api;

import java.util.List;
import java.util.Optional;

/**
 * The objects of one kind, as a session reaches them. Each call is one statement of that session, and takes the same
 * privileges as its SQL. As with DDL, a call that changes anything first commits an open transaction.
 *
 * @param <S> the spec that says what an object is to be
 * @param <T> what stands for an object: a handle to work with it, or its spec if there is nothing more to do with it
 */
public interface ObjectCollection<S extends ObjectSpec<S>, T> {
    /** Creates an object, or fails if its name is taken. */
    T create(S spec);

    /** Creates an object unless there is one with its name, which is left as it is. */
    T createIfNotExists(S spec);

    /** Creates an object, and in the same commit drops the one that has its name. */
    T createOrReplace(S spec);

    /**
     * Creates an object, or changes the one with its name to match the spec. What the spec leaves out goes back to its
     * default. If the object matches already, nothing is committed, so a job can call this at every start.
     */
    T createOrAlter(S spec);

    /** Fails as {@link #createOrAlter} would if the spec is wrong, but reads no rows and changes nothing. */
    void validate(S spec);

    /** Drops an object, or fails if there is none. */
    void drop(String name);

    /** Drops an object, and tells whether there was one. */
    boolean dropIfExists(String name);

    /** Returns an object, or fails if there is none. */
    T get(String name);

    /** Returns an object, if there is one of this kind that the session may see. */
    Optional<T> find(String name);

    /** Returns the objects in all databases that the session may use, in the order of their full names. */
    List<T> list();

    /**
     * As {@link #list()}, for the objects in a database, {@code "sales"}, or a schema, {@code "sales.public"}. If no database
     * has a name of one part, it stands for a schema of the current database.
     */
    List<T> list(String container);

    /** Returns the statement that creates an object as it is now, as GET_DDL does. */
    String ddl(String name);
}
