package dev.firn.engine.internal.duckdb.variant;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firn.engine.spi.parquet.ParquetFooters;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.VariantType;

/**
 * Hides variants from DuckDB, whose VARIANT type confuses JSON null with SQL NULL and alters long numbers. DuckDB reads
 * and writes their bytes as plain binary columns instead. Only a file's footer says that those columns are a variant,
 * so this class changes the footer.
 */
public final class VariantFooters {
    static final String VALUE = "value";
    static final String TYPED_VALUE = "typed_value";

    /** What the metadata column of a variant is called in a disguised file. */
    public static final String DISGUISED_METADATA = "firn$variant$metadata";

    private static final String METADATA = "metadata";

    /** How a top-level column holds variants. */
    public enum Holding {
        NONE,
        /** The column is a variant with no shredded part. */
        WHOLE,
        /** The column is a shredded variant, or has variants inside. */
        IN_PARTS
    }

    private record Node(SchemaElement element, List<Node> children) {
        static Node read(Iterator<SchemaElement> depthFirst) {
            Node node = new Node(depthFirst.next(), new ArrayList<>());
            while (node.children.size() < node.element.getNum_children()) {
                node.children.add(read(depthFirst));
            }
            return node;
        }

        /** Writers from before the annotation existed left it out. */
        boolean isVariant() {
            if (element.isSetLogicalType()) {
                return element.getLogicalType().isSetVARIANT();
            }
            return children.size() > 1
                    && children.stream()
                            .allMatch(child ->
                                    Set.of(METADATA, VALUE, TYPED_VALUE).contains(child.name()))
                    && children.stream().anyMatch(Node::isMetadata);
        }

        boolean isMetadata() {
            return name().equals(METADATA)
                    && element.getType() == Type.BYTE_ARRAY
                    && element.getRepetition_type() == FieldRepetitionType.REQUIRED
                    && !element.isSetConverted_type();
        }

        Holding holding() {
            if (isVariant() && children.stream().noneMatch(child -> child.name().equals(TYPED_VALUE))) {
                return Holding.WHOLE;
            }
            return isVariant() || children.stream().anyMatch(child -> child.holding() != Holding.NONE)
                    ? Holding.IN_PARTS
                    : Holding.NONE;
        }

        String name() {
            return element.getName();
        }
    }

    private VariantFooters() {}

    /** Returns how each top-level column of a file holds variants. */
    public static Map<String, Holding> holdings(Path path) throws IOException {
        Map<String, Holding> holdings = new HashMap<>();
        Node.read(ParquetFooters.schema(path).iterator())
                .children()
                .forEach(column -> holdings.put(column.name(), column.holding()));
        return holdings;
    }

    /** Makes the variants of a file look like structs. */
    public static void disguise(FileMetaData footer) {
        Node.read(footer.getSchema().iterator()).children().forEach(column -> disguise(column, false));
    }

    private static void disguise(Node node, boolean inVariant) {
        boolean variant = !inVariant && node.isVariant();
        boolean object = inVariant && node.name().equals(TYPED_VALUE) && !isList(node.element());
        if (variant) {
            node.element().unsetLogicalType();
        }
        for (Node child : node.children()) {
            if (variant && child.name().equals(METADATA)) {
                child.element().setName(DISGUISED_METADATA);
            } else if (object) {
                // To DuckDB, names that differ in case are the same.
                child.element()
                        .setName("k" + HexFormat.of().formatHex(child.name().getBytes(UTF_8)));
            }
            disguise(child, inVariant || variant);
        }
    }

    private static boolean isList(SchemaElement group) {
        return group.getConverted_type() == ConvertedType.LIST
                || (group.isSetLogicalType() && group.getLogicalType().isSetLIST());
    }

    /** Returns the key that the disguised name of a shredded member stands for. */
    static String key(String disguised) {
        return new String(HexFormat.of().parseHex(disguised, 1, disguised.length()), UTF_8);
    }

    /**
     * Makes a variant of each named column, which holds the metadata, and the column after it, which holds the value.
     * Two columns that are NULL together are stored exactly as two required members of one optional group are.
     */
    public static void assemble(Path file, Set<String> names) throws IOException {
        ParquetFooters.rewrite(file, footer -> {
            Node root = Node.read(footer.getSchema().iterator());
            Map<List<String>, List<String>> paths = new HashMap<>();
            for (int i = 0; i < root.children().size(); i++) {
                Node first = root.children().get(i);
                if (names.contains(first.name())) {
                    Node second = root.children().remove(i + 1);
                    paths.put(List.of(first.name()), List.of(first.name(), METADATA));
                    paths.put(List.of(second.name()), List.of(first.name(), VALUE));
                    root.children().set(i, variant(first.element(), second.element()));
                }
            }
            root.element().setNum_children(root.children().size());
            footer.setSchema(depthFirst(root).toList());
            for (RowGroup group : footer.getRow_groups()) {
                for (ColumnChunk chunk : group.getColumns()) {
                    List<String> path = chunk.getMeta_data().getPath_in_schema();
                    chunk.getMeta_data().setPath_in_schema(paths.getOrDefault(path, path));
                }
            }
        });
    }

    private static Node variant(SchemaElement metadata, SchemaElement value) {
        if (metadata.getRepetition_type() != value.getRepetition_type()) {
            throw new IllegalStateException("Only one half of the variant " + metadata.getName() + " can be NULL");
        }
        SchemaElement group = new SchemaElement(metadata.getName())
                .setRepetition_type(metadata.getRepetition_type())
                .setField_id(metadata.getField_id())
                .setNum_children(2)
                .setLogicalType(LogicalType.VARIANT(new VariantType().setSpecification_version((byte) 1)));
        return new Node(
                group,
                Stream.of(METADATA, VALUE)
                        .map(name -> new SchemaElement(name)
                                .setType(Type.BYTE_ARRAY)
                                .setRepetition_type(FieldRepetitionType.REQUIRED))
                        .map(element -> new Node(element, List.of()))
                        .toList());
    }

    private static Stream<SchemaElement> depthFirst(Node node) {
        return Stream.concat(Stream.of(node.element()), node.children().stream().flatMap(VariantFooters::depthFirst));
    }
}
