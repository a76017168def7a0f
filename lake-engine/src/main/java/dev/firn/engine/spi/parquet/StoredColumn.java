package dev.firn.engine.spi.parquet;

import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What DuckDB must be told about a top-level column of some Parquet files in order to read its values correctly.
 *
 * @param calendars the calendar of each leaf that is in the hybrid one, by the leaf's number within the column, depth
 *     first
 */
public record StoredColumn(BoundsTrust bounds, Set<Trait> traits, Map<Integer, HybridCalendar> calendars) {
    /** A column from an unknown writer that needs no special handling. */
    public static final StoredColumn PLAIN = new StoredColumn(BoundsTrust.EXACT, Set.of(Trait.UNCOUNTED_NAN), Map.of());

    /** The peculiarities of a column. Only the last three are noted for nested columns. */
    public enum Trait {
        /** Has exactly the type that is wanted, so it needs no cast. */
        TYPED,
        NANOSECOND_TIME,
        NANOSECOND_TIMESTAMP,
        INT96,
        /** May hold a timestamp in nanoseconds from before 1970, or a value that the hybrid calendar shifts. */
        EARLY_VALUES,
        /** May hold the greatest or least timestamp that its unit can count, which DuckDB reads as infinity. */
        EXTREME_VALUES,
        /** Has floating-point numbers whose bounds do not rule out NaN. */
        UNCOUNTED_NAN,
        /** Has bytes of a fixed length in the encoding BYTE_STREAM_SPLIT, which DuckDB cannot decode. */
        SPLIT_BYTES,
        /** Is valid, but is read only once it is {@linkplain StoredColumns#relabel relabelled}. */
        MISLABELLED
    }

    public boolean has(Trait trait) {
        return traits.contains(trait);
    }

    /** Returns the column as one that is known to hold no NaN. */
    public StoredColumn withoutNaN() {
        return new StoredColumn(
                bounds,
                traits.stream().filter(trait -> trait != Trait.UNCOUNTED_NAN).collect(Collectors.toSet()),
                calendars);
    }

    /** Returns the column as one that is {@link Trait#TYPED}. */
    public StoredColumn typed() {
        Set<Trait> more = EnumSet.of(Trait.TYPED);
        more.addAll(traits);
        return new StoredColumn(bounds, more, calendars);
    }

    /** Combines this column with the same column of other files, which must have the same calendars. */
    StoredColumn and(StoredColumn other) {
        Set<Trait> both = EnumSet.noneOf(Trait.class);
        both.addAll(traits);
        both.addAll(other.traits);
        return new StoredColumn(bounds.least(other.bounds), both, calendars);
    }
}
