package dev.firn.engine.internal.table;

import dev.firn.catalog.spi.iceberg.FileNames;
import dev.firn.engine.spi.parquet.HybridCalendar;
import java.time.Instant;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.ExpressionVisitors;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.InclusiveMetricsEvaluator;
import org.apache.iceberg.expressions.UnboundPredicate;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * Where a manifest's bounds may not cover a file's values. That is so for bounds that were copied from a Parquet footer,
 * as those of an imported file and of Firn's own are:
 *
 * <ul>
 *   <li>A row group with NaN may have no bounds, and Iceberg's library then takes the other row groups' for the file's.
 *   <li>So may one with long text. Only the files that Firn wrote in storage format 1 have such bounds.
 *   <li>That library takes an imported timestamp's count for microseconds, whatever its unit.
 *   <li>An imported date or timestamp may be in the {@link HybridCalendar}.
 * </ul>
 */
public final class UnreliableBounds {
    /** The milliseconds of the year 10000, as microseconds, fall in 1978. */
    private static final long LAST_MILLIS =
            Instant.parse("9999-12-31T23:59:59.999Z").toEpochMilli();

    private UnreliableBounds() {}

    /** Returns a test for the data files whose bounds may have been copied from their footers. */
    public static Predicate<DataFile> applyTo(TableMetadata metadata) {
        return hasImports(metadata) ? file -> true : file -> FileNames.isOwnData(file.location());
    }

    private static boolean hasImports(TableMetadata metadata) {
        return metadata.properties().containsKey(TableProperties.DEFAULT_NAME_MAPPING);
    }

    /** Widens a pruning filter so that it also keeps every file whose bounds are unreliable. */
    public static Expression allowedFor(Expression filter, TableMetadata metadata) {
        return widened(filter, column -> signOfDoubt(column, metadata));
    }

    /** Tells whether a file's bounds of text and binary columns may leave a row group out. No metric shows if they do. */
    public static boolean mayMissText(ContentFile<?> file) {
        return file.splitOffsets() != null
                && file.splitOffsets().size() > 1
                && FileNames.isDataOfFormat1(file.location());
    }

    /**
     * Widens a filter so that it ignores the bounds of text and binary columns, except those that the table is
     * partitioned by.
     */
    public static Expression withoutText(Expression filter, TableMetadata metadata) {
        return widened(filter, column -> {
            NestedField field = metadata.schema().findField(column);
            boolean constant = metadata.specs().stream()
                    .allMatch(spec -> spec.identitySourceIds().contains(field.fieldId()));
            return isText(field.type()) && !constant ? Expressions.alwaysTrue() : Expressions.alwaysFalse();
        });
    }

    public static boolean isText(@Nullable Type type) {
        return type instanceof Types.StringType || type instanceof Types.BinaryType;
    }

    private static Expression widened(Expression filter, Function<String, Expression> alsoKept) {
        return ExpressionVisitors.visit(filter, new ExpressionVisitors.ExpressionVisitor<>() {
            @Override
            public Expression alwaysTrue() {
                return Expressions.alwaysTrue();
            }

            @Override
            public Expression alwaysFalse() {
                return Expressions.alwaysFalse();
            }

            @Override
            public Expression and(Expression left, Expression right) {
                return Expressions.and(left, right);
            }

            @Override
            public Expression or(Expression left, Expression right) {
                return Expressions.or(left, right);
            }

            @Override
            public <T> Expression predicate(UnboundPredicate<T> term) {
                return term.literals() == null
                        ? term
                        : Expressions.or(term, alsoKept.apply(term.ref().name()));
            }
        });
    }

    /**
     * Returns a test for the data files whose dates or timestamps may be in a calendar or unit that only the footer
     * records.
     */
    public static Predicate<DataFile> mayHoldImportedTimes(NestedField field, TableMetadata metadata) {
        if (!hasImports(metadata)
                || isFloating(field.type())
                || metadata.schema().findField(field.fieldId()) == null) {
            return file -> false;
        }
        InclusiveMetricsEvaluator doubt =
                new InclusiveMetricsEvaluator(metadata.schema(), signOfDoubt(field.name(), metadata));
        return file -> !FileNames.isOwnData(file.location()) && doubt.eval(file);
    }

    public static boolean countsNoNaN(ContentFile<?> file, int fieldId) {
        return file.nanValueCounts() != null && file.nanValueCounts().getOrDefault(fieldId, 1L) == 0;
    }

    public static boolean isFloating(@Nullable Type type) {
        return type instanceof Types.FloatType || type instanceof Types.DoubleType;
    }

    /** Returns a filter that keeps the files whose bounds for a column are unreliable. */
    private static Expression signOfDoubt(String column, TableMetadata metadata) {
        Type type = metadata.schema().findType(column);
        if (isFloating(type)) {
            return Expressions.isNaN(column);
        } else if (type instanceof Types.DateType && hasImports(metadata)) {
            return Expressions.lessThan(column, (int) HybridCalendar.FIRST_COMMON_DATE.toEpochDay());
        } else if (type instanceof Types.TimestampType && hasImports(metadata)) {
            // Nanoseconds of any later time, as microseconds, are past the year 9999.
            return Expressions.or(
                    Expressions.lessThanOrEqual(column, LAST_MILLIS),
                    Expressions.greaterThan(column, (LAST_MILLIS + 1) * 1000));
        }
        return Expressions.alwaysFalse();
    }
}
