package dev.firn.external.internal.read.parquet;

import dev.firn.api.ErrorCode;
import dev.firn.api.Field;
import dev.firn.api.FirnException;
import dev.firn.api.SqlType;
import dev.firn.engine.spi.parquet.HybridCalendar;
import dev.firn.engine.spi.parquet.ParquetFooters;
import dev.firn.engine.spi.parquet.StoredColumns;
import dev.firn.engine.spi.warehouse.ParquetFiles;
import dev.firn.external.internal.read.record.LocalCopy;
import dev.firn.external.internal.read.record.MalformedFileException;
import dev.firn.volume.spi.file.DamagedFileException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;

/**
 * What a Parquet file says of its columns. Files with equal footers can be read together.
 *
 * @param elements the whole schema, depth first
 * @param calendars see {@link StoredColumns#calendars}
 */
public record ParquetFooter(List<SchemaElement> elements, List<Map<Integer, HybridCalendar>> calendars) {
    /** How a column's values are held. */
    enum Shape {
        SCALAR,
        /** Bytes of which the file does not say whether they are text. */
        RAW_BYTES,
        JSON_TEXT,
        NESTED
    }

    /** A top-level column. */
    record Member(Field field, Shape shape) {}

    public static FileMetaData read(LocalCopy copy) throws IOException {
        try {
            return ParquetFooters.read(copy.path());
        } catch (DamagedFileException e) {
            throw MalformedFileException.ofFile(
                    "it does not end in a Parquet footer", "Check that it is complete, or leave it out with PATTERN.");
        }
    }

    /** Returns the top-level columns, or refuses a file that the warehouse would misread. */
    List<Member> members(String file) {
        List<Member> members = new ArrayList<>();
        Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        Iterator<SchemaElement> rest = elements.listIterator(1);
        while (rest.hasNext()) {
            SchemaElement element = rest.next();
            if (!names.add(element.getName())) {
                throw unsupported(file, element, "differs from another only in letter case");
            } else if (ParquetFiles.RESERVED.contains(element.getName().toLowerCase(Locale.ROOT))) {
                throw unsupported(file, element, "has a name that the warehouse keeps for itself");
            }
            members.add(member(element, file));
            for (int below = element.getNum_children(); below > 0 && rest.hasNext(); below--) {
                below += rest.next().getNum_children();
            }
        }
        return members;
    }

    private static Member member(SchemaElement element, String file) {
        String name = element.getName();
        if (element.getNum_children() > 0 || element.getRepetition_type() == FieldRepetitionType.REPEATED) {
            return new Member(new Field(name, SqlType.VARIANT), Shape.NESTED);
        }
        if (element.getPrecision() > SqlType.MAX_PRECISION || element.getConverted_type() == ConvertedType.INTERVAL) {
            throw unsupported(file, element, "has a type that Firn lacks");
        }
        SqlType type = scalar(element);
        Shape shape = element.getConverted_type() == ConvertedType.JSON
                ? Shape.JSON_TEXT
                : type.equals(SqlType.BINARY) ? Shape.RAW_BYTES : Shape.SCALAR;
        return new Member(new Field(name, type), shape);
    }

    static SqlType scalar(SchemaElement element) {
        return element.isSetLogicalType() ? logical(element) : converted(element);
    }

    /** Covers what the older annotations cannot say. Writers set those too, wherever one fits. */
    private static SqlType logical(SchemaElement element) {
        LogicalType type = element.getLogicalType();
        if (type.isSetTIMESTAMP()) {
            return type.getTIMESTAMP().isIsAdjustedToUTC() ? SqlType.TIMESTAMP_LTZ : SqlType.TIMESTAMP_NTZ;
        } else if (type.isSetTIME()) {
            return SqlType.TIME;
        } else if (type.isSetUUID()) {
            return SqlType.UUID;
        } else if (type.isSetFLOAT16()) {
            return SqlType.DOUBLE;
        }
        return converted(element);
    }

    private static SqlType converted(SchemaElement element) {
        if (!element.isSetConverted_type()) {
            return physical(element);
        }
        return switch (element.getConverted_type()) {
            case UTF8, ENUM, JSON -> SqlType.VARCHAR;
            case DECIMAL -> SqlType.decimal(element.getPrecision(), element.getScale());
            case UINT_64 -> SqlType.decimal(20, 0);
            case DATE -> SqlType.DATE;
            case TIME_MILLIS, TIME_MICROS -> SqlType.TIME;
            case TIMESTAMP_MILLIS, TIMESTAMP_MICROS -> SqlType.TIMESTAMP_NTZ;
            default -> physical(element);
        };
    }

    private static SqlType physical(SchemaElement element) {
        return switch (element.getType()) {
            case BOOLEAN -> SqlType.BOOLEAN;
            case INT32, INT64 -> SqlType.BIGINT;
            case INT96 -> SqlType.TIMESTAMP_NTZ;
            case FLOAT, DOUBLE -> SqlType.DOUBLE;
            case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> SqlType.BINARY;
        };
    }

    private static FirnException unsupported(String file, SchemaElement column, String complaint) {
        return ErrorCode.UNSUPPORTED
                .error("Column \"" + column.getName() + "\" of file " + file + " " + complaint)
                .on(file);
    }
}
