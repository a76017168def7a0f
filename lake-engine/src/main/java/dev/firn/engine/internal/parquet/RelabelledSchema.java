package dev.firn.engine.internal.parquet;

import dev.firn.engine.spi.warehouse.ParquetFiles;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.iceberg.types.Type.TypeID;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.UUIDType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;

/**
 * The schema of a Parquet file as DuckDB must see it. DuckDB confuses names that differ only in case, and tells text
 * from bytes by an annotation that some writers leave out. Such a file is read from a copy whose footer has this
 * schema.
 */
public final class RelabelledSchema {
    private final Map<Integer, NestedField> fields;
    private final Node root;

    /** A column or a part of one, under the name that it is read by. */
    public record Node(Type type, String name, List<Node> children) {
        /** Returns the names of the parts by field id. A member that has none is given a negative one. */
        public Map<Integer, String> members() {
            Map<Integer, String> names = new TreeMap<>();
            collect(names);
            return names;
        }

        private void collect(Map<Integer, String> names) {
            for (Node child : children) {
                if (child.type.getId() != null) {
                    names.put(child.type.getId().intValue(), child.name);
                } else if (type.getId() != null && type.getLogicalTypeAnnotation() == null) {
                    names.put(-1 - names.size(), child.name);
                }
                child.collect(names);
            }
        }

        private Stream<Node> depthFirst() {
            return Stream.concat(Stream.of(this), children.stream().flatMap(Node::depthFirst));
        }
    }

    /** Takes the top-level fields that will be read. */
    public RelabelledSchema(MessageType schema, List<NestedField> read) {
        this.fields = new HashMap<>();
        read.forEach(field -> fields.putAll(TypeUtil.indexById(Types.StructType.of(field))));
        this.root = node(schema, schema.getName(), ParquetFiles.RESERVED, false);
    }

    /** Names inside a variant are the keys of its objects, so they are never changed. */
    private Node node(Type type, String name, Set<String> reserved, boolean inVariant) {
        boolean variant = inVariant || typeOf(type).equals(Optional.of(TypeID.VARIANT));
        Set<String> taken = new HashSet<>(reserved);
        List<Node> children = new ArrayList<>();
        for (Type part :
                type.isPrimitive() ? List.<Type>of() : type.asGroupType().getFields()) {
            String free = part.getName();
            while (!variant && !taken.add(free.toLowerCase(Locale.ROOT))) {
                free += "_";
            }
            children.add(node(part, free, Set.of(), variant));
        }
        return new Node(type, name, children);
    }

    private Optional<TypeID> typeOf(Type type) {
        return Optional.ofNullable(type.getId())
                .map(id -> fields.get(id.intValue()))
                .map(field -> field.type().typeId());
    }

    public Node column(int fieldId) {
        return root.children().stream()
                .filter(node ->
                        node.type().getId() != null && node.type().getId().intValue() == fieldId)
                .findFirst()
                .orElseThrow();
    }

    public boolean differsFromFile() {
        return root.depthFirst()
                .anyMatch(node -> !node.name().equals(node.type().getName()) || isMislabelled(node.type()));
    }

    private boolean isMislabelled(Type type) {
        LogicalTypeAnnotation label = type.getLogicalTypeAnnotation();
        return switch (typeOf(type).orElse(TypeID.UNKNOWN)) {
            case STRING -> !LogicalTypeAnnotation.stringType().equals(label);
            case UUID -> !LogicalTypeAnnotation.uuidType().equals(label);
            case BINARY, FIXED -> label != null;
            default -> false;
        };
    }

    public void applyTo(FileMetaData footer) {
        Iterator<SchemaElement> elements = footer.getSchema().iterator();
        root.depthFirst().forEachOrdered(node -> {
            SchemaElement element = elements.next().setName(node.name());
            if (isMislabelled(node.type())) {
                TypeID type = typeOf(node.type()).orElseThrow();
                element.unsetLogicalType();
                element.setConverted_type(type == TypeID.STRING ? ConvertedType.UTF8 : null);
                if (type == TypeID.UUID) {
                    element.setLogicalType(LogicalType.UUID(new UUIDType()));
                }
            }
        });
    }
}
