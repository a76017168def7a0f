package dev.firn.external.internal.read.avro;

import dev.firn.api.Field;
import dev.firn.api.SqlType;
import dev.firn.engine.spi.parquet.HybridCalendar;
import dev.firn.external.internal.format.FileFormat;
import dev.firn.external.internal.read.record.FileColumn;
import dev.firn.external.internal.read.record.LocalCopy;
import dev.firn.external.internal.read.record.MalformedFileException;
import dev.firn.external.internal.read.record.Records;
import dev.firn.external.internal.read.record.RecordsToJson;
import dev.firn.sql.spi.json.Json;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.UUID;
import java.util.stream.Collectors;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileConstants;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericFixed;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.util.Utf8;
import org.jspecify.annotations.Nullable;

/** The records of an Avro container file. */
public final class AvroRecords implements Records {
    private static final int SYNC_BYTES = 16;

    private final RecordsToJson trees;
    private final Tail in;
    private final DataFileStream<Object> data;
    private final byte[] sync;
    private final Optional<HybridCalendar> calendar;

    public AvroRecords(LocalCopy file, FileFormat.Avro format) throws IOException {
        this.trees = new RecordsToJson(format.replaceInvalidCharacters());
        BufferedInputStream raw = new BufferedInputStream(Files.newInputStream(file.path()));
        try {
            InputStream content = new BufferedInputStream(format.compression().open(raw, file.name()));
            this.in = new Tail(content);
            // The generic reader never instantiates a class that a file names.
            this.data = new DataFileStream<>(
                    in, new GenericDatumReader<>(null, null, new GenericData().setFastReaderEnabled(false)) {
                        @Override
                        protected Class<?> findStringClass(Schema schema) {
                            return CharSequence.class;
                        }
                    });
            this.sync = AvroRecords.sync(file, format);
            this.calendar = HybridCalendar.of(
                    data.getMetaKeys().stream().collect(Collectors.toMap(key -> key, data::getMetaString)));
        } catch (IOException | AvroRuntimeException e) {
            raw.close();
            throw MalformedFileException.ofFile(
                    "it does not start with an Avro header", "Check COMPRESSION, or leave it out with PATTERN.");
        }
    }

    /** Returns the marker that ends the header and every block. */
    private static byte[] sync(LocalCopy file, FileFormat.Avro format) throws IOException {
        try (BufferedInputStream raw = new BufferedInputStream(Files.newInputStream(file.path()));
                InputStream content = format.compression().open(raw, file.name())) {
            org.apache.avro.io.BinaryDecoder header =
                    org.apache.avro.io.DecoderFactory.get().binaryDecoder(content, null);
            header.skipFixed(DataFileConstants.MAGIC.length);
            for (long entries = header.skipMap(); entries > 0; entries = header.skipMap()) {
                for (long i = 0; i < 2 * entries; i++) {
                    header.skipBytes();
                }
            }
            byte[] sync = new byte[SYNC_BYTES];
            header.readFixed(sync);
            return sync;
        }
    }

    @Override
    public Optional<Item> next() throws IOException {
        try {
            if (data.hasNext()) {

                return Optional.of(new Document(tree(data.next(), data.getSchema(), 0)));
            } else if (Arrays.equals(sync, in.last)) {
                return Optional.empty();
            }
            // The library takes a file that breaks off inside a block for one that has ended.
            throw damaged();
        } catch (AvroRuntimeException
                | IndexOutOfBoundsException
                | UnsupportedOperationException
                | DateTimeException e) {
            throw (MalformedFileException) damaged().initCause(e);
        } catch (NoClassDefFoundError e) {
            throw (MalformedFileException) MalformedFileException.ofFile(
                            "its codec " + data.getMetaString(DataFileConstants.CODEC)
                                    + " needs a library that is not on the class path",
                            "Add that library: for xz, org.tukaani:xz.")
                    .initCause(e);
        } catch (StackOverflowError e) {
            RecordsToJson.checkDepth(Integer.MAX_VALUE);
            throw e;
        }
    }

    private static MalformedFileException damaged() {
        return MalformedFileException.ofFile(
                "a block of it is damaged or cut short", "Check that the file is complete.");
    }

    private Object tree(@Nullable Object value, Schema schema, int depth) throws MalformedFileException {
        RecordsToJson.checkDepth(depth);
        if (value == null) {
            return Json.NULL;
        }
        return switch (schema.getType()) {
            case UNION -> tree(value, schema.getTypes().get(GenericData.get().resolveUnion(schema, value)), depth);
            case RECORD -> {
                SortedMap<String, Object> members = RecordsToJson.object();
                for (Schema.Field field : schema.getFields()) {
                    members.put(
                            field.name(), tree(((GenericRecord) value).get(field.pos()), field.schema(), depth + 1));
                }
                yield members;
            }
            case MAP -> {
                SortedMap<String, Object> members = RecordsToJson.object();
                for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
                    members.put(entry.getKey().toString(), tree(entry.getValue(), schema.getValueType(), depth + 1));
                }
                yield members;
            }
            case ARRAY -> {
                List<Object> elements = new ArrayList<>();
                for (Object element : (Collection<?>) value) {
                    elements.add(tree(element, schema.getElementType(), depth + 1));
                }
                yield elements;
            }
            case STRING, ENUM ->
                value instanceof Utf8 text
                        ? trees.text(ByteBuffer.wrap(text.getBytes(), 0, text.getByteLength()))
                        : value.toString();
            case BYTES, FIXED ->
                bytes(
                        value instanceof GenericFixed fixed ? ByteBuffer.wrap(fixed.bytes()) : (ByteBuffer) value,
                        schema);
            case INT, LONG -> whole(((Number) value).longValue(), logical(schema));
            case FLOAT, DOUBLE -> ((Number) value).doubleValue();
            case BOOLEAN, NULL -> value;
        };
    }

    private static Object bytes(ByteBuffer bytes, Schema schema) throws MalformedFileException {
        if (schema.getLogicalType() instanceof LogicalTypes.Decimal decimal) {
            byte[] unscaled = new byte[bytes.remaining()];
            bytes.duplicate().get(unscaled);
            return RecordsToJson.exact(new BigDecimal(
                    unscaled.length == 0 ? BigInteger.ZERO : new BigInteger(unscaled), decimal.getScale()));
        }
        return logical(schema).equals("uuid")
                ? new UUID(bytes.getLong(0), bytes.getLong(Long.BYTES)).toString()
                : RecordsToJson.binary(bytes);
    }

    private Object whole(long number, String logical) {
        ChronoUnit unit = logical.endsWith("millis")
                ? ChronoUnit.MILLIS
                : logical.endsWith("micros") ? ChronoUnit.MICROS : ChronoUnit.NANOS;
        SqlType type = whole(logical, SqlType.BIGINT);
        return switch (type.kind()) {
            case DATE -> {
                LocalDate stored = LocalDate.ofEpochDay(number);
                yield RecordsToJson.of(
                        calendar.map(hybrid -> hybrid.rebase(stored)).orElse(stored), type);
            }
            case TIME -> RecordsToJson.of(LocalTime.MIDNIGHT.plus(number, unit), type);
            case TIMESTAMP_NTZ -> RecordsToJson.timestamp(Instant.EPOCH.plus(number, unit), false);
            case TIMESTAMP_LTZ -> {
                Instant stored = Instant.EPOCH.plus(number, unit);
                yield RecordsToJson.timestamp(
                        calendar.map(hybrid -> hybrid.rebase(stored)).orElse(stored), true);
            }
            default -> BigDecimal.valueOf(number);
        };
    }

    private static SqlType whole(String logical, SqlType otherwise) {
        if (logical.contains("timestamp-")) {
            return logical.startsWith("local") ? SqlType.TIMESTAMP_NTZ : SqlType.TIMESTAMP_LTZ;
        }
        return logical.equals("date") ? SqlType.DATE : logical.startsWith("time-") ? SqlType.TIME : otherwise;
    }

    private static String logical(Schema schema) {
        return schema.getLogicalType() == null ? "" : schema.getLogicalType().getName();
    }

    @Override
    public Optional<List<FileColumn>> schema() {
        Schema root = data.getSchema();
        return root.getType() != Schema.Type.RECORD
                ? Optional.empty()
                : Optional.of(root.getFields().stream()
                        .map(field -> new FileColumn(
                                field.name(),
                                type(field.schema(), Set.of(root.getFullName())),
                                field.schema().isNullable(),
                                0))
                        .toList());
    }

    /** Returns the SQL type of an Avro schema. A recursive record has no structured type. */
    private static SqlType type(Schema schema, Set<String> enclosing) {
        return switch (schema.getType()) {
            case UNION -> {
                List<Schema> branches = schema.getTypes().stream()
                        .filter(branch -> branch.getType() != Schema.Type.NULL)
                        .toList();
                yield branches.size() == 1 ? type(branches.get(0), enclosing) : SqlType.VARIANT;
            }
            case RECORD -> {
                Set<String> path = new HashSet<>(enclosing);
                yield path.add(schema.getFullName())
                        ? SqlType.struct(schema.getFields().stream()
                                .map(field -> new Field(field.name(), type(field.schema(), path)))
                                .toList())
                        : SqlType.VARIANT;
            }
            case MAP -> SqlType.map(SqlType.VARCHAR, type(schema.getValueType(), enclosing));
            case ARRAY -> SqlType.list(type(schema.getElementType(), enclosing));
            case STRING, ENUM -> SqlType.VARCHAR;
            case BYTES, FIXED ->
                schema.getLogicalType() instanceof LogicalTypes.Decimal decimal
                        ? RecordsToJson.decimal(decimal.getPrecision(), decimal.getScale())
                        : logical(schema).equals("uuid") ? SqlType.UUID : SqlType.BINARY;
            case INT -> whole(logical(schema), SqlType.INT32);
            case LONG -> whole(logical(schema), SqlType.BIGINT);
            case FLOAT -> SqlType.FLOAT32;
            case DOUBLE -> SqlType.DOUBLE;
            case BOOLEAN -> SqlType.BOOLEAN;
            case NULL -> SqlType.NULL;
        };
    }

    @Override
    public void close() throws IOException {
        data.close();
    }

    /** Remembers the last bytes that were read. */
    private static final class Tail extends InputStream {
        private final InputStream source;
        private final byte[] last = new byte[SYNC_BYTES];

        Tail(InputStream source) {
            this.source = source;
        }

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            int count = source.read(into, offset, length);
            int kept = Math.min(Math.max(count, 0), SYNC_BYTES);
            System.arraycopy(last, kept, last, 0, SYNC_BYTES - kept);
            System.arraycopy(into, offset + Math.max(count, 0) - kept, last, SYNC_BYTES - kept, kept);
            return count;
        }

        @Override
        public void close() throws IOException {
            source.close();
        }
    }
}
