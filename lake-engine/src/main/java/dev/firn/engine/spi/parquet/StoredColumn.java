package dev.firn.engine.spi.parquet;

import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What a warehouse must know of a top-level column of some Parquet files to read its values right.
 *
 * @param calendars those that are hybrid, by the number of the leaf within the column, depth first
 */
public record StoredColumn(BoundsTrust bounds, Set<Trait> traits, Map<Integer, HybridCalendar> calendars) {
    /** A column that can be read as it is, by an unknown writer. */
    public static final StoredColumn PLAIN = new StoredColumn(BoundsTrust.EXACT, Set.of(Trait.UNCOUNTED_NAN), Map.of());

    /** All but the last three are of columns that are not nested. */
    public enum Trait {
        NANOSECOND_TIME,
        NANOSECOND_TIMESTAMP,
        INT96,
        /** Nothing rules out a value before 1970 if in nanoseconds, nor one that a hybrid calendar shifts. */
        EARLY_VALUES,
        /** Nothing rules out the greatest or least count of a timestamp's units, which DuckDB takes for infinity. */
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

    /** Returns what holds for this column and the same one of other files, which have the same calendars. */
    StoredColumn and(StoredColumn other) {
        Set<Trait> both = EnumSet.noneOf(Trait.class);
        both.addAll(traits);
        both.addAll(other.traits);
        return new StoredColumn(bounds.least(other.bounds), both, calendars);
    }
}
