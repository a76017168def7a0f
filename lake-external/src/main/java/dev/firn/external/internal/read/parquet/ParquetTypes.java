package dev.firn.external.internal.read.parquet;

import dev.firn.api.Field;
import dev.firn.api.SqlType;
import dev.firn.external.internal.format.FileFormat;
import dev.firn.external.internal.read.record.FileColumn;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.SchemaElement;

/** The full types of a Parquet schema, whose elements are listed depth first. */
public final class ParquetTypes {
    private final Iterator<SchemaElement> rest;
    private final boolean bytesAreText;

    private record Node(SchemaElement element, List<Node> children) {}

    public ParquetTypes(List<SchemaElement> elements, FileFormat.Parquet format) {
        this.rest = elements.iterator();
        this.bytesAreText = format.binaryAsText() && !format.useVectorizedScanner();
    }

    public List<FileColumn> columns() {
        return node().children().stream()
                .map(node -> {
                    SqlType type = field(node);
                    return new FileColumn(
                            node.element().getName(),
                            bytesAreText && type.equals(SqlType.BINARY) ? SqlType.VARCHAR : type,
                            node.element().getRepetition_type() != FieldRepetitionType.REQUIRED,
                            0);
                })
                .toList();
    }

    private Node node() {
        SchemaElement element = rest.next();
        List<Node> children = new ArrayList<>();
        while (children.size() < element.getNum_children() && rest.hasNext()) {
            children.add(node());
        }
        return new Node(element, children);
    }

    private static SqlType field(Node node) {
        return node.element().getRepetition_type() == FieldRepetitionType.REPEATED
                ? SqlType.list(type(node))
                : type(node);
    }

    private static SqlType type(Node node) {
        SchemaElement element = node.element();
        ConvertedType converted = element.getConverted_type();
        if (converted == ConvertedType.JSON
                || (element.isSetLogicalType() && element.getLogicalType().isSetVARIANT())) {
            return SqlType.VARIANT;
        } else if (node.children().isEmpty()) {
            return leaf(element);
        }
        Node entry = node.children().get(0);
        if (converted == ConvertedType.LIST
                || (converted == ConvertedType.MAP && entry.children().size() == 1)) {
            // Older writers repeat the element itself, with no group around it.
            boolean wrapped =
                    entry.children().size() == 1 && !entry.element().getName().matches("array|.*_tuple");
            return SqlType.list(wrapped ? field(entry.children().get(0)) : type(entry));
        } else if ((converted == ConvertedType.MAP || converted == ConvertedType.MAP_KEY_VALUE)
                && entry.children().size() == 2) {
            return SqlType.map(
                    field(entry.children().get(0)), field(entry.children().get(1)));
        }
        return SqlType.struct(node.children().stream()
                .map(child -> new Field(child.element().getName(), field(child)))
                .toList());
    }

    private static SqlType leaf(SchemaElement element) {
        if (element.getPrecision() > SqlType.MAX_PRECISION) {
            return SqlType.VARCHAR;
        }
        SqlType type = ParquetFooter.scalar(element);
        return switch (element.getType()) {
            case INT32 ->
                type.equals(SqlType.BIGINT) && element.getConverted_type() != ConvertedType.UINT_32
                        ? SqlType.INT32
                        : type;
            case FLOAT -> SqlType.FLOAT32;
            default -> type;
        };
    }
}
