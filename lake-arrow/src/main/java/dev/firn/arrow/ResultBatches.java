package dev.firn.arrow;

import dev.firn.api.Field;
import dev.firn.api.Row;
import dev.firn.api.Rows;
import dev.firn.api.SqlType;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.BaseVariableWidthVector;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.FixedSizeBinaryVector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.TimeMicroVector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.MapVector;
import org.apache.arrow.vector.complex.StructVector;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** The rows of a result as Arrow batches. */
final class ResultBatches extends ArrowReader {
    /** A batch ends early once its texts and binary values are this long, as a vector has 32-bit offsets. */
    private static final long BATCH_BYTES = 64L << 20;

    private final Rows rows;
    private final Iterator<Row> source;
    private final int batchRows;
    private long batchBytes;
    private long bytesRead;

    ResultBatches(Rows rows, BufferAllocator allocator, int batchRows) {
        super(allocator);
        this.rows = rows;
        this.source = rows.iterator();
        this.batchRows = batchRows;
    }

    @Override
    protected Schema readSchema() {
        return new Schema(
                rows.fields().stream().map(field -> field(field, true)).toList());
    }

    private static org.apache.arrow.vector.types.pojo.Field field(Field field, boolean nullable) {
        SqlType type = field.type();
        List<org.apache.arrow.vector.types.pojo.Field> children = type.kind() == SqlType.Kind.MAP
                ? List.of(new org.apache.arrow.vector.types.pojo.Field(
                        MapVector.DATA_VECTOR_NAME,
                        FieldType.notNullable(ArrowType.Struct.INSTANCE),
                        List.of(
                                field(type.fields().get(0), false),
                                field(type.fields().get(1), true))))
                : type.fields().stream().map(member -> field(member, true)).toList();
        String extension = type.kind() == SqlType.Kind.UUID
                ? BatchColumns.UUID_EXTENSION
                : type.isJson() && !type.isStructured() ? BatchColumns.JSON_EXTENSION : null;
        Map<String, String> metadata = extension == null
                ? Map.of()
                : Map.of(
                        ArrowType.ExtensionType.EXTENSION_METADATA_KEY_NAME,
                        extension,
                        ArrowType.ExtensionType.EXTENSION_METADATA_KEY_METADATA,
                        "");
        return new org.apache.arrow.vector.types.pojo.Field(
                field.name(), new FieldType(nullable, arrowType(type), null, metadata), children);
    }

    private static ArrowType arrowType(SqlType type) {
        return switch (type.kind()) {
            case NULL -> ArrowType.Null.INSTANCE;
            case BOOLEAN -> ArrowType.Bool.INSTANCE;
            case INT32, INTEGER -> new ArrowType.Int(64, true);
            case DECIMAL -> new ArrowType.Decimal(type.precision(), type.scale(), 128);
            case FLOAT32, DOUBLE -> new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE);
            case VARCHAR, VARIANT, OBJECT, ARRAY -> ArrowType.Utf8.INSTANCE;
            case BINARY -> ArrowType.Binary.INSTANCE;
            case UUID -> new ArrowType.FixedSizeBinary(16);
            case DATE -> new ArrowType.Date(DateUnit.DAY);
            case TIME -> new ArrowType.Time(TimeUnit.MICROSECOND, 64);
            case TIMESTAMP_NTZ -> new ArrowType.Timestamp(TimeUnit.MICROSECOND, null);
            case TIMESTAMP_LTZ, TIMESTAMP_TZ -> new ArrowType.Timestamp(TimeUnit.MICROSECOND, "UTC");
            case LIST -> ArrowType.List.INSTANCE;
            case MAP -> new ArrowType.Map(false);
            case STRUCT -> ArrowType.Struct.INSTANCE;
        };
    }

    @Override
    public boolean loadNextBatch() throws IOException {
        prepareLoadNextBatch();
        VectorSchemaRoot batch = getVectorSchemaRoot();
        // New buffers, in which every value is null, leave those of the last batch to whoever has retained them.
        batch.allocateNew();
        List<FieldVector> vectors = batch.getFieldVectors();
        int count = 0;
        for (batchBytes = 0; count < batchRows && batchBytes < BATCH_BYTES && source.hasNext(); count++) {
            Row row = source.next();
            for (int i = 0; i < vectors.size(); i++) {
                SqlType type = row.fields().get(i).type();
                set(vectors.get(i), count, type.isStructured() ? row.get(i, Object.class) : row.get(i), type);
            }
        }
        batch.setRowCount(count);
        bytesRead += vectors.stream().mapToLong(FieldVector::getBufferSize).sum();
        return count > 0;
    }

    private void set(FieldVector vector, int index, @Nullable Object value, SqlType type) {
        if (value == null) {
            return;
        }
        switch (type.kind()) {
            case NULL -> {}
            case BOOLEAN -> ((BitVector) vector).setSafe(index, (Boolean) value ? 1 : 0);
            case INT32, INTEGER -> ((BigIntVector) vector).setSafe(index, (Long) value);
            case DECIMAL -> ((DecimalVector) vector).setSafe(index, ((BigDecimal) value).setScale(type.scale()));
            case FLOAT32, DOUBLE -> ((Float8Vector) vector).setSafe(index, (Double) value);
            case VARCHAR -> setBytes(vector, index, ((String) value).getBytes(StandardCharsets.UTF_8));
            case VARIANT, OBJECT, ARRAY -> set(vector, index, value, SqlType.VARCHAR);
            case BINARY -> setBytes(vector, index, (byte[]) value);
            case UUID -> ((FixedSizeBinaryVector) vector).setSafe(index, bytes((UUID) value));
            case DATE -> ((DateDayVector) vector).setSafe(index, Math.toIntExact(((LocalDate) value).toEpochDay()));
            case TIME -> ((TimeMicroVector) vector).setSafe(index, ((LocalTime) value).toNanoOfDay() / 1000);
            case TIMESTAMP_NTZ -> setInstant(vector, index, ((LocalDateTime) value).toInstant(ZoneOffset.UTC));
            case TIMESTAMP_LTZ, TIMESTAMP_TZ -> setInstant(vector, index, ((OffsetDateTime) value).toInstant());
            case LIST -> setList((ListVector) vector, index, (List<?>) value, type);
            case MAP -> setMap((MapVector) vector, index, (Map<?, ?>) value, type);
            case STRUCT ->
                setMembers(
                        (StructVector) vector,
                        index,
                        type.fields().stream()
                                .map(member -> ((Map<?, ?>) value).get(member.name()))
                                .toArray(),
                        type);
        }
    }

    private void setBytes(FieldVector vector, int index, byte[] bytes) {
        ((BaseVariableWidthVector) vector).setSafe(index, bytes);
        batchBytes += bytes.length;
    }

    private static byte[] bytes(UUID uuid) {
        return ByteBuffer.allocate(16)
                .putLong(uuid.getMostSignificantBits())
                .putLong(uuid.getLeastSignificantBits())
                .array();
    }

    private static void setInstant(FieldVector vector, int index, Instant instant) {
        ((TimeStampVector) vector).setSafe(index, instant.getEpochSecond() * 1_000_000 + instant.getNano() / 1000);
    }

    private void setList(ListVector vector, int index, List<?> elements, SqlType type) {
        int next = vector.startNewValue(index);
        for (Object element : elements) {
            set(vector.getDataVector(), next++, element, type.fields().get(0).type());
        }
        vector.endValue(index, elements.size());
    }

    private void setMap(MapVector vector, int index, Map<?, ?> entries, SqlType type) {
        int next = vector.startNewValue(index);
        for (Map.Entry<?, ?> entry : entries.entrySet()) {
            setMembers(
                    (StructVector) vector.getDataVector(),
                    next++,
                    new Object[] {entry.getKey(), entry.getValue()},
                    type);
        }
        vector.endValue(index, entries.size());
    }

    private void setMembers(StructVector vector, int index, @Nullable Object[] members, SqlType type) {
        vector.setIndexDefined(index);
        for (int i = 0; i < members.length; i++) {
            set(
                    (FieldVector) vector.getChildByOrdinal(i),
                    index,
                    members[i],
                    type.fields().get(i).type());
        }
    }

    @Override
    public long bytesRead() {
        return bytesRead;
    }

    @Override
    protected void closeReadSource() {
        rows.close();
    }
}
