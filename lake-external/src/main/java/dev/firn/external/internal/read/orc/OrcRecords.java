package dev.firn.external.internal.read.orc;

import dev.firn.api.Field;
import dev.firn.api.SqlType;
import dev.firn.external.internal.format.FileFormat;
import dev.firn.external.internal.read.record.FileColumn;
import dev.firn.external.internal.read.record.LocalCopy;
import dev.firn.external.internal.read.record.MalformedFileException;
import dev.firn.external.internal.read.record.Records;
import dev.firn.external.internal.read.record.RecordsToJson;
import dev.firn.sql.spi.json.Json;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.orc.OrcFile;
import org.apache.orc.Reader;
import org.apache.orc.RecordReader;
import org.apache.orc.TypeDescription;
import org.apache.orc.storage.ql.exec.vector.BytesColumnVector;
import org.apache.orc.storage.ql.exec.vector.ColumnVector;
import org.apache.orc.storage.ql.exec.vector.DecimalColumnVector;
import org.apache.orc.storage.ql.exec.vector.DoubleColumnVector;
import org.apache.orc.storage.ql.exec.vector.ListColumnVector;
import org.apache.orc.storage.ql.exec.vector.LongColumnVector;
import org.apache.orc.storage.ql.exec.vector.MapColumnVector;
import org.apache.orc.storage.ql.exec.vector.StructColumnVector;
import org.apache.orc.storage.ql.exec.vector.TimestampColumnVector;
import org.apache.orc.storage.ql.exec.vector.UnionColumnVector;
import org.apache.orc.storage.ql.exec.vector.VectorizedRowBatch;

/** The records of an ORC file. No other class of this module needs Hadoop's, which are optional. */
public final class OrcRecords implements Records {
    /** The attribute in which Spark records its own type for an ORC column. */
    private static final String SPARK_TYPE = "spark.sql.catalyst.type";

    private final RecordsToJson trees;
    private final Reader reader;
    private final RecordReader rows;
    private final TypeDescription root;
    private final VectorizedRowBatch batch;
    private int row;

    public OrcRecords(LocalCopy file, FileFormat.Orc format) throws IOException {
        this.trees = new RecordsToJson(format.replaceInvalidCharacters());
        long size = Files.size(file.path());
        Configuration settings = new Configuration(false);
        RawLocalFileSystem local = new RawLocalFileSystem();
        local.initialize(URI.create("file:///"), settings);
        OrcFile.ReaderOptions options = OrcFile.readerOptions(settings)
                .filesystem(local)
                .maxLength(size)
                .useUTCTimestamp(true)
                .convertToProlepticGregorian(true);
        try {
            this.reader = OrcFile.createReader(
                    new org.apache.hadoop.fs.Path(file.path().toUri()), options);
            this.rows = reader.rows();
        } catch (IOException | RuntimeException e) {
            throw (MalformedFileException) MalformedFileException.ofFile(
                            "it does not end in an ORC footer",
                            "Check that it is complete, or leave it out with PATTERN.")
                    .initCause(e);
        }
        this.root = reader.getSchema();
        this.batch = root.createRowBatch();
    }

    @Override
    public Optional<Item> next() throws IOException {
        if (row >= batch.size && !nextBatch()) {
            return Optional.empty();
        }
        int at = row++;
        return Optional.of(new Document(
                root.getCategory() == TypeDescription.Category.STRUCT
                        ? struct(batch.cols, root, at, 0)
                        : tree(batch.cols[0], root, at, 0)));
    }

    private boolean nextBatch() throws MalformedFileException {
        try {
            row = 0;
            return rows.nextBatch(batch);
        } catch (IOException | RuntimeException e) {
            throw (MalformedFileException) MalformedFileException.ofFile("a stripe of it is damaged", "")
                    .initCause(e);
        }
    }

    private Object struct(ColumnVector[] vectors, TypeDescription type, int at, int depth)
            throws MalformedFileException {
        SortedMap<String, Object> members = RecordsToJson.object();
        for (int i = 0; i < vectors.length; i++) {
            members.put(
                    type.getFieldNames().get(i),
                    tree(vectors[i], type.getChildren().get(i), at, depth + 1));
        }
        return members;
    }

    private Object tree(ColumnVector vector, TypeDescription type, int position, int depth)
            throws MalformedFileException {
        RecordsToJson.checkDepth(depth);
        int at = vector.isRepeating ? 0 : position;
        if (!vector.noNulls && vector.isNull[at]) {
            return Json.NULL;
        }
        return switch (type.getCategory()) {
            case BOOLEAN -> ((LongColumnVector) vector).vector[at] != 0;
            case BYTE, SHORT, INT, LONG -> {
                long number = ((LongColumnVector) vector).vector[at];
                yield isWallClock(type)
                        ? RecordsToJson.timestamp(Instant.EPOCH.plus(number, ChronoUnit.MICROS), false)
                        : BigDecimal.valueOf(number);
            }
            case FLOAT, DOUBLE -> ((DoubleColumnVector) vector).vector[at];
            case STRING, VARCHAR, CHAR -> trees.text(bytes((BytesColumnVector) vector, at));
            case BINARY -> RecordsToJson.binary(bytes((BytesColumnVector) vector, at));
            case DATE -> RecordsToJson.of(LocalDate.ofEpochDay(((LongColumnVector) vector).vector[at]), SqlType.DATE);
            case TIMESTAMP, TIMESTAMP_INSTANT -> {
                TimestampColumnVector times = (TimestampColumnVector) vector;
                yield RecordsToJson.timestamp(
                        Instant.ofEpochSecond(Math.floorDiv(times.time[at], 1000), times.nanos[at]),
                        type.getCategory() == TypeDescription.Category.TIMESTAMP_INSTANT);
            }
            case DECIMAL ->
                ((DecimalColumnVector) vector).vector[at].getHiveDecimal().bigDecimalValue();
            case STRUCT -> struct(((StructColumnVector) vector).fields, type, at, depth);
            case LIST -> list((ListColumnVector) vector, type, at, depth);
            case MAP -> map((MapColumnVector) vector, type, at, depth);
            case UNION -> {
                int tag = ((UnionColumnVector) vector).tags[at];
                yield tree(
                        ((UnionColumnVector) vector).fields[tag],
                        type.getChildren().get(tag),
                        at,
                        depth);
            }
        };
    }

    private Object list(ListColumnVector list, TypeDescription type, int at, int depth) throws MalformedFileException {
        List<Object> elements = new ArrayList<>();
        for (int i = 0; i < list.lengths[at]; i++) {
            elements.add(tree(list.child, type.getChildren().get(0), (int) list.offsets[at] + i, depth + 1));
        }
        return elements;
    }

    private Object map(MapColumnVector map, TypeDescription type, int at, int depth) throws MalformedFileException {
        SortedMap<String, Object> members = RecordsToJson.object();
        for (int i = 0; i < map.lengths[at]; i++) {
            int entry = (int) map.offsets[at] + i;
            Object key = tree(map.keys, type.getChildren().get(0), entry, depth + 1);
            members.put(
                    key instanceof String name ? name : Json.display(Json.text(key)),
                    tree(map.values, type.getChildren().get(1), entry, depth + 1));
        }
        return members;
    }

    private static ByteBuffer bytes(BytesColumnVector vector, int at) {
        return vector.length[at] == 0
                ? ByteBuffer.allocate(0)
                : ByteBuffer.wrap(vector.vector[at], vector.start[at], vector.length[at]);
    }

    private static boolean isWallClock(TypeDescription type) {
        return "timestamp_ntz".equals(type.getAttributeValue(SPARK_TYPE));
    }

    @Override
    public Optional<List<FileColumn>> schema() {
        return root.getCategory() != TypeDescription.Category.STRUCT
                ? Optional.empty()
                : Optional.of(type(root).fields().stream()
                        .map(field -> new FileColumn(field.name(), field.type(), true, 0))
                        .toList());
    }

    private static SqlType type(TypeDescription type) {
        List<TypeDescription> parts = type.getChildren();
        return switch (type.getCategory()) {
            case BOOLEAN -> SqlType.BOOLEAN;
            case BYTE, SHORT, INT -> SqlType.INT32;
            case LONG -> isWallClock(type) ? SqlType.TIMESTAMP_NTZ : SqlType.BIGINT;
            case FLOAT -> SqlType.FLOAT32;
            case DOUBLE -> SqlType.DOUBLE;
            case STRING, VARCHAR, CHAR -> SqlType.VARCHAR;
            case BINARY -> SqlType.BINARY;
            case DATE -> SqlType.DATE;
            case TIMESTAMP -> SqlType.TIMESTAMP_NTZ;
            case TIMESTAMP_INSTANT -> SqlType.TIMESTAMP_LTZ;
            case DECIMAL -> RecordsToJson.decimal(type.getPrecision(), type.getScale());
            case STRUCT ->
                SqlType.struct(IntStream.range(0, parts.size())
                        .mapToObj(i -> new Field(type.getFieldNames().get(i), type(parts.get(i))))
                        .toList());
            case LIST -> SqlType.list(type(parts.get(0)));
            case MAP -> SqlType.map(type(parts.get(0)), type(parts.get(1)));
            case UNION -> SqlType.VARIANT;
        };
    }

    @Override
    public void close() throws IOException {
        try (reader) {
            rows.close();
        }
    }
}
