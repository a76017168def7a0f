package dev.firn.external.internal.read;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The records of one text file, in order. */
interface Records {
    /** Returns the next record; nothing at the end of the file. */
    Optional<Item> next() throws IOException;

    /** One record. */
    sealed interface Item {}

    /** The fields of a delimited record. */
    record Fields(List<@Nullable String> values) implements Item {}

    /** A document, as a tree of {@link dev.firn.sql.internal.json.Json}. */
    record Document(Object tree) implements Item {}
}
