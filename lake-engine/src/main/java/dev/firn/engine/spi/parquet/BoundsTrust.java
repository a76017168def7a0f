package dev.firn.engine.spi.parquet;

import java.nio.ByteBuffer;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/** How far a column's minimum and maximum in a Parquet footer can be trusted, from most to least. */
public enum BoundsTrust {
    /** They are values of the column. NaN is never in them. */
    EXACT,
    /** They enclose the values, but may not be among them. */
    LOOSE,
    /** They are in an order that is undefined, or is not that of the values. */
    NONE;

    private static final Set<ConvertedType> UNSIGNED =
            EnumSet.of(ConvertedType.UINT_8, ConvertedType.UINT_16, ConvertedType.UINT_32, ConvertedType.UINT_64);

    private static final Pattern DUCKDB_2_OR_LATER = Pattern.compile("DuckDB version v([2-9]|\\d\\d+)\\.");

    /** Tells whether a writer keeps the sign of a zero in bounds, and gives none to a row group that holds NaN. */
    static boolean boundsFloatsExactly(String writer) {
        return DUCKDB_2_OR_LATER.matcher(writer).lookingAt();
    }

    /**
     * Judges a leaf column.
     *
     * @param typeOrdered whether the footer's column orders say that the bounds are in the order of the column's type
     * @param writer the footer's {@code created_by}
     */
    static BoundsTrust of(SchemaElement leaf, List<Statistics> rowGroups, boolean typeOrdered, String writer) {
        // The deprecated bounds, and any without a column order, were found by comparing signed values or bytes.
        boolean signedOrder = !typeOrdered
                || rowGroups.stream()
                        .anyMatch(group -> (group.isSetMin() && !group.isSetMin_value())
                                || (group.isSetMax() && !group.isSetMax_value()));
        if (hasNoOrder(leaf, writer) || (signedOrder && !sortsAsSigned(leaf))) {
            return NONE;
        }
        return rowGroups.stream().anyMatch(group -> isLoose(leaf, group, writer)) ? LOOSE : EXACT;
    }

    private static boolean hasNoOrder(SchemaElement leaf, String writer) {
        boolean bytes = leaf.getType() == Type.BYTE_ARRAY || leaf.getType() == Type.FIXED_LEN_BYTE_ARRAY;
        return leaf.getType() == Type.INT96
                // DuckDB would probe a Bloom filter with the bytes of a wider number.
                || (leaf.isSetLogicalType() && leaf.getLogicalType().isSetFLOAT16())
                // Arrow before 4.0 went by this name, and compared the bytes of decimals wrongly.
                || (bytes && leaf.isSetPrecision() && writer.startsWith("parquet-cpp version"));
    }

    private static boolean sortsAsSigned(SchemaElement leaf) {
        boolean unsigned = UNSIGNED.contains(leaf.getConverted_type())
                || (leaf.isSetLogicalType()
                        && leaf.getLogicalType().isSetINTEGER()
                        && !leaf.getLogicalType().getINTEGER().isIsSigned());
        return !unsigned && EnumSet.of(Type.BOOLEAN, Type.INT32, Type.INT64).contains(leaf.getType());
    }

    /** DuckDB itself allows for text that was cut short. The format lets a zero of either sign stand for both. */
    private static boolean isLoose(SchemaElement leaf, Statistics group, String writer) {
        if (leaf.getType() == Type.FLOAT || leaf.getType() == Type.DOUBLE) {
            if ((isZero(group.getMin_value()) || isZero(group.getMax_value())) && !boundsFloatsExactly(writer)) {
                return true;
            }
        } else if (leaf.getType() == Type.BYTE_ARRAY && !leaf.isSetPrecision()) {
            return false;
        }
        return (group.isSetIs_min_value_exact() && !group.isIs_min_value_exact())
                || (group.isSetIs_max_value_exact() && !group.isIs_max_value_exact());
    }

    private static boolean isZero(byte @Nullable [] littleEndian) {
        if (littleEndian == null || littleEndian.length == 0) {
            return false;
        }
        byte[] magnitude = littleEndian.clone();
        magnitude[magnitude.length - 1] &= Byte.MAX_VALUE;
        return ByteBuffer.wrap(magnitude).equals(ByteBuffer.allocate(magnitude.length));
    }

    BoundsTrust least(BoundsTrust other) {
        return compareTo(other) >= 0 ? this : other;
    }
}
