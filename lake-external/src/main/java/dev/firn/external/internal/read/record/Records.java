package dev.firn.external.internal.read.record;

import dev.firn.api.SqlType;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads the records of one file, in order. Each format but Parquet has an implementation. */
public interface Records extends Closeable {
    /** The most characters that a record may have. */
    int MAX_LENGTH = SqlType.VARCHAR.precision();

    /**
     * Returns the next record; nothing at the end of the file.
     *
     * @throws MalformedFileException for a bad record, after which the next can be read; or for a bad file
     */
    Optional<Item> next() throws IOException;

    /** Returns where a field of the last record starts, counted from 1, or for 0 the record; nothing if not in text. */
    default Optional<Spot> spot(int field) {
        return Optional.empty();
    }

    /** Returns the start of the last record's text, good or bad, as far as it was kept. */
    default String text() {
        return "";
    }

    /** Returns the names of the fields; none if the file does not give them. */
    default List<String> header() {
        return List.of();
    }

    /** Returns the columns that the file declares, if it has a schema. */
    default Optional<List<FileColumn>> schema() {
        return Optional.empty();
    }

    /** Returns sentences about what has been left out so far. */
    default List<String> warnings() {
        return List.of();
    }

    /** One record. */
    sealed interface Item {}

    /** The fields of a delimited record. */
    record Fields(List<@Nullable String> values) implements Item {}

    /** A document, as a tree of {@link dev.firn.sql.spi.json.Json}. */
    record Document(Object tree) implements Item {}

    /** A place in a text, counted from 1. */
    record Spot(long line, long column) {
        public static final Spot START = new Spot(1, 1);
    }

    /** Records that are made from those of another reader. */
    abstract class Derived implements Records {
        public final Records source;

        public Derived(Records source) {
            this.source = source;
        }

        @Override
        public Optional<Spot> spot(int field) {
            return source.spot(field);
        }

        @Override
        public String text() {
            return source.text();
        }

        @Override
        public List<String> header() {
            return source.header();
        }

        @Override
        public List<String> warnings() {
            return source.warnings();
        }

        @Override
        public void close() throws IOException {
            source.close();
        }
    }
}
