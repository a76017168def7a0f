package dev.firn.engine.internal.read;

import dev.firn.api.SqlType;
import dev.firn.engine.internal.table.TableShape;
import dev.firn.sql.spi.plan.Plan;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types.NestedField;

/**
 * Finds the largest absolute values of integer and decimal columns from the bounds in manifests, so that decimal
 * arithmetic can stay in 64 bits.
 */
public final class Magnitudes {
    private Magnitudes() {}

    /**
     * Returns the columns of a scan whose bounds are worth loading. Integer columns are only if the scan also reads a
     * decimal.
     */
    public static List<String> wanted(TableShape shape, Plan.Scan scan) {
        List<Integer> exact = scan.ordinals().stream()
                .filter(ordinal -> ordinal < shape.visible()
                        && shape.fields().get(ordinal).type().isExact())
                .toList();
        return exact.stream()
                        .anyMatch(ordinal -> shape.fields().get(ordinal).type().kind() == SqlType.Kind.DECIMAL)
                ? exact.stream()
                        .map(ordinal -> shape.stored().get(ordinal).name())
                        .toList()
                : List.of();
    }

    /** Returns the greatest magnitude in an integer or decimal column; nothing unless each file has its bounds. */
    static Optional<BigDecimal> of(NestedField field, List<? extends ContentFile<?>> files) {
        BigDecimal greatest = BigDecimal.ZERO;
        for (ContentFile<?> file : files) {
            for (Map<Integer, ByteBuffer> bounds : Arrays.asList(file.lowerBounds(), file.upperBounds())) {
                ByteBuffer bound = bounds == null ? null : bounds.get(field.fieldId());
                if (bound == null) {
                    return Optional.empty();
                }
                Number number = Conversions.fromByteBuffer(field.type(), bound);
                greatest = greatest.max(new BigDecimal(number.toString()).abs());
            }
        }
        return Optional.of(greatest);
    }
}
