package dev.firn.engine.spi.parquet;

import dev.firn.engine.spi.parquet.StoredColumn.Trait;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongPredicate;
import java.util.stream.IntStream;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.TimestampType;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/** What the footers of Parquet files with one schema say of each top-level column, in the schema's order. */
public record StoredColumns(List<StoredColumn> columns) {
    /** Reads a footer, which must include its row groups. */
    public static StoredColumns of(FileMetaData footer) {
        Map<String, String> metadata = new HashMap<>();
        if (footer.isSetKey_value_metadata()) {
            footer.getKey_value_metadata()
                    .forEach(entry -> metadata.put(entry.getKey(), Objects.toString(entry.getValue(), "")));
        }
        boolean hidesNaN = !BoundsTrust.boundsFloatsExactly(Objects.toString(footer.getCreated_by(), ""));
        List<SchemaElement> schema = footer.getSchema();
        List<StoredColumn> columns = new ArrayList<>();
        int leaves = 0;
        for (int at = 1; at < schema.size(); ) {
            Set<Trait> traits = EnumSet.noneOf(Trait.class);
            Map<Integer, HybridCalendar> calendars = new HashMap<>();
            BoundsTrust bounds = BoundsTrust.EXACT;
            boolean nested = schema.get(at).getNum_children() > 0;
            int firstLeaf = leaves;
            for (int pending = 1; pending > 0 && at < schema.size(); pending--, at++) {
                pending += schema.get(at).getNum_children();
                if (lacksScale(schema.get(at)) || isMapOfKeys(schema, at)) {
                    traits.add(Trait.MISLABELLED);
                }
                if (schema.get(at).getNum_children() == 0 && schema.get(at).isSetType()) {
                    Leaf leaf = Leaf.of(footer, schema.get(at), leaves, metadata);
                    int number = leaves++ - firstLeaf;
                    leaf.calendar().ifPresent(calendar -> calendars.put(number, calendar));
                    bounds = nested ? bounds : leaf.bounds();
                    traits.addAll(leaf.traits(nested, hidesNaN));
                }
            }
            columns.add(new StoredColumn(bounds, traits, calendars));
        }
        return new StoredColumns(columns);
    }

    /** Returns each column's calendars. Files can be read together only if these are equal. */
    public List<Map<Integer, HybridCalendar>> calendars() {
        return columns.stream().map(StoredColumn::calendars).toList();
    }

    /** Combines the columns of these files with those of other files that have the same schema. */
    public StoredColumns and(StoredColumns others) {
        return equals(others)
                ? this
                : new StoredColumns(IntStream.range(0, columns.size())
                        .mapToObj(i -> columns.get(i).and(others.columns.get(i)))
                        .toList());
    }

    /** Spells out the scale of a decimal that has none, and makes a map without values the list of its keys. */
    public static void relabel(List<SchemaElement> schema) {
        for (int at = 0; at < schema.size(); at++) {
            if (lacksScale(schema.get(at))) {
                schema.get(at).setScale(0);
            } else if (isMapOfKeys(schema, at)) {
                schema.get(at).setConverted_type(ConvertedType.LIST).unsetLogicalType();
                schema.get(at + 1).unsetConverted_type();
            }
        }
    }

    private static boolean lacksScale(SchemaElement element) {
        return element.getConverted_type() == ConvertedType.DECIMAL && !element.isSetScale();
    }

    private static boolean isMapOfKeys(List<SchemaElement> schema, int at) {
        return schema.get(at).getConverted_type() == ConvertedType.MAP
                && at + 1 < schema.size()
                && schema.get(at + 1).getNum_children() == 1;
    }

    private record Leaf(
            SchemaElement element, List<ColumnMetaData> chunks, BoundsTrust bounds, Optional<HybridCalendar> calendar) {
        static Leaf of(FileMetaData footer, SchemaElement element, int index, Map<String, String> metadata) {
            List<ColumnMetaData> chunks = footer.getRow_groups().stream()
                    .filter(group -> index < group.getColumnsSize())
                    .map(group -> group.getColumns().get(index).getMeta_data())
                    .filter(Objects::nonNull)
                    .toList();
            BoundsTrust bounds = BoundsTrust.of(
                    element,
                    chunks.stream()
                            .filter(ColumnMetaData::isSetStatistics)
                            .map(ColumnMetaData::getStatistics)
                            .toList(),
                    index < footer.getColumn_ordersSize()
                            && footer.getColumn_orders().get(index).isSetTYPE_ORDER(),
                    Objects.toString(footer.getCreated_by(), ""));
            return new Leaf(element, chunks, bounds, calendar(element, metadata));
        }

        /** Spark rebases no timestamp that is without a zone, and writes none in nanoseconds. */
        private static Optional<HybridCalendar> calendar(SchemaElement element, Map<String, String> metadata) {
            if (element.getType() == Type.INT96) {
                return HybridCalendar.ofInt96(metadata);
            } else if (element.getConverted_type() == ConvertedType.DATE) {
                return HybridCalendar.of(metadata).map(unused -> HybridCalendar.UTC);
            }
            boolean rebased = timestamp(element)
                    .map(type -> type.isIsAdjustedToUTC() && !type.getUnit().isSetNANOS())
                    .orElse(isTimestamp(element));
            return rebased ? HybridCalendar.of(metadata) : Optional.empty();
        }

        private static Optional<TimestampType> timestamp(SchemaElement element) {
            return Optional.ofNullable(element.getLogicalType())
                    .filter(LogicalType::isSetTIMESTAMP)
                    .map(LogicalType::getTIMESTAMP);
        }

        private static boolean isTimestamp(SchemaElement element) {
            return timestamp(element).isPresent()
                    || element.getConverted_type() == ConvertedType.TIMESTAMP_MILLIS
                    || element.getConverted_type() == ConvertedType.TIMESTAMP_MICROS;
        }

        Set<Trait> traits(boolean nested, boolean hidesNaN) {
            Set<Trait> traits = nested ? EnumSet.noneOf(Trait.class) : temporalTraits();
            if (element.getType() == Type.FIXED_LEN_BYTE_ARRAY
                    && chunks.stream().anyMatch(chunk -> chunk.getEncodings().contains(Encoding.BYTE_STREAM_SPLIT))) {
                traits.add(Trait.SPLIT_BYTES);
            }
            if (hidesNaN
                    && (element.getType() == Type.FLOAT
                            || element.getType() == Type.DOUBLE
                            || (element.isSetLogicalType()
                                    && element.getLogicalType().isSetFLOAT16()))) {
                traits.add(Trait.UNCOUNTED_NAN);
            }
            return traits;
        }

        private Set<Trait> temporalTraits() {
            LogicalType type = element.getLogicalType();
            if (element.getType() == Type.INT96) {
                return EnumSet.of(Trait.INT96, Trait.EARLY_VALUES, Trait.EXTREME_VALUES);
            } else if (type != null
                    && type.isSetTIME()
                    && type.getTIME().getUnit().isSetNANOS()) {
                return EnumSet.of(Trait.NANOSECOND_TIME);
            }
            Set<Trait> traits = EnumSet.noneOf(Trait.class);
            if (timestamp(element).filter(each -> each.getUnit().isSetNANOS()).isPresent()) {
                traits.add(Trait.NANOSECOND_TIMESTAMP);
            }
            if ((calendar.isPresent() || !traits.isEmpty()) && !allBounds(count -> count >= firstOrdinary())) {
                traits.add(Trait.EARLY_VALUES);
            }
            if (isTimestamp(element) && !allBounds(count -> count > -Long.MAX_VALUE && count < Long.MAX_VALUE)) {
                traits.add(Trait.EXTREME_VALUES);
            }
            return traits;
        }

        /**
         * Returns the least value that needs no special handling. For a timestamp that is 1970, which is 0 in every
         * unit.
         */
        private long firstOrdinary() {
            return isTimestamp(element) ? 0 : HybridCalendar.FIRST_COMMON_DATE.toEpochDay();
        }

        /** Tells whether each row group has only NULL, or bounds that pass a test, in a column of signed integers. */
        private boolean allBounds(LongPredicate test) {
            return chunks.stream().allMatch(chunk -> {
                Statistics found = chunk.isSetStatistics() ? chunk.getStatistics() : new Statistics();
                return (found.isSetNull_count() && found.getNull_count() == chunk.getNum_values())
                        || (passes(found.isSetMin_value() ? found.getMin_value() : found.getMin(), test)
                                && passes(found.isSetMax_value() ? found.getMax_value() : found.getMax(), test));
            });
        }

        private static boolean passes(byte @Nullable [] bound, LongPredicate test) {
            if (bound == null || (bound.length != Integer.BYTES && bound.length != Long.BYTES)) {
                return false;
            }
            ByteBuffer bytes = ByteBuffer.wrap(bound).order(ByteOrder.LITTLE_ENDIAN);
            return test.test(bound.length == Long.BYTES ? bytes.getLong() : bytes.getInt());
        }
    }
}
