package dev.firn.catalog.spi.schema;

import dev.firn.api.ErrorCode;
import dev.firn.api.SqlType;
import dev.firn.catalog.spi.iceberg.TableChange;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types.NestedField;

/**
 * Edits to a table's columns, which are given by ordinal. It keeps the Iceberg schema and the properties that complete it
 * in step; whether the rows allow an edit is for the caller to check. It conflicts with any concurrent commit.
 */
public final class SchemaDraft implements TableChange {
    private final TableMetadata metadata;
    private final List<NestedField> fields;
    private final Set<Integer> key;
    private final Map<String, String> properties;
    private final AtomicInteger lastId;
    private boolean needsRewrite;

    public SchemaDraft(TableMetadata metadata) {
        this.metadata = metadata;
        this.fields = new ArrayList<>(metadata.schema().columns());
        this.key = new HashSet<>(metadata.schema().identifierFieldIds());
        this.properties = new HashMap<>(metadata.properties());
        this.lastId = new AtomicInteger(metadata.lastColumnId());
    }

    /** Tells whether other engines read the right values only once every data file has been written again. */
    public boolean needsRewrite() {
        return needsRewrite;
    }

    /** Appends a column. The initial value, which the rows so far have, is in the form of {@link Backfill#valueType}. */
    public SchemaDraft add(TableColumn column, Optional<Object> initial) {
        SchemaMapping.checkMembers(column.type(), column);
        int id = lastId.incrementAndGet();
        Type type = SchemaMapping.icebergType(column.type(), metadata.formatVersion(), lastId);
        NestedField.Builder builder = NestedField.builder()
                .withId(id)
                .withName(freeName(column.name(), id))
                .ofType(type)
                .isOptional(column.nullable())
                .withDoc(column.comment().isEmpty() ? null : column.comment());
        if (initial.isPresent() && metadata.formatVersion() >= 3 && type.isPrimitiveType()) {
            Literal<?> value = Expressions.lit(initial.get());
            builder.withInitialDefault(value).withWriteDefault(value);
        } else if (initial.isPresent()) {
            Backfill.recordInitial(id, type, initial.get(), properties);
            needsRewrite = true;
        }
        NestedField field = builder.build();
        fields.add(field);
        SchemaMapping.describe(field, column, properties);
        return this;
    }

    /** Its properties stay, as its id is never used again. */
    public SchemaDraft drop(int ordinal) {
        if (key.contains(fields.remove(ordinal).fieldId())) {
            key.clear();
        }
        return this;
    }

    public SchemaDraft move(int from, int to) {
        fields.add(to, fields.remove(from));
        return this;
    }

    /** Returns the columns as the edits so far leave them. */
    public List<TableColumn> columns() {
        return IntStream.range(0, fields.size()).mapToObj(this::column).toList();
    }

    public SchemaDraft rename(int ordinal, String name) {
        TableColumn old = column(ordinal);
        NestedField field = fields.get(ordinal);
        return replace(
                ordinal,
                NestedField.from(field).withName(freeName(name, field.fieldId())),
                new TableColumn(name, old.type(), old.nullable(), old.defaultSql(), old.comment()));
    }

    /** Tells whether Iceberg lets a column keep its field id under another type. */
    public boolean promotes(int ordinal, SqlType type) {
        Type stored = fields.get(ordinal).type();
        return TypeUtil.isPromotionAllowed(stored, stored(type).asPrimitiveType());
    }

    /** Gives a scalar column another type. An exact number that cannot be promoted moves to a new field. */
    public SchemaDraft retype(int ordinal, SqlType type) {
        TableColumn old = column(ordinal);
        NestedField field = fields.get(ordinal);
        NestedField.Builder builder = NestedField.from(field).ofType(stored(type));
        if (!promotes(ordinal, type)) {
            int id = lastId.incrementAndGet();
            builder = NestedField.builder()
                    .withId(id)
                    .withName(field.name())
                    .ofType(stored(type))
                    .isOptional(field.isOptional())
                    .withDoc(field.doc());
            Backfill.recordMove(field, id, stored(type), properties);
            if (key.remove(field.fieldId())) {
                key.add(id);
            }
            needsRewrite = true;
        }
        return replace(ordinal, builder, old.withType(type));
    }

    /** Gives a structured column other members. One keeps its values if it has the name, or else the place, of an old one. */
    public SchemaDraft restructure(int ordinal, SqlType type, boolean byPlace) {
        TableColumn old = column(ordinal);
        SchemaMapping.checkMembers(type, old);
        NestedField field = fields.get(ordinal);
        Type wanted = SchemaMapping.icebergType(type, metadata.formatVersion(), lastId);
        Backfill.forgetInitial(field, properties);
        return replace(
                ordinal,
                NestedField.from(MemberIds.carriedOver(
                        field, NestedField.from(field).ofType(wanted).build(), byPlace)),
                old.withType(type));
    }

    public SchemaDraft nullable(int ordinal, boolean nullable) {
        return replace(ordinal, NestedField.from(fields.get(ordinal)).isOptional(nullable), column(ordinal));
    }

    /** Tells whether a column has a default that other engines could see, if it is a constant, and do not. */
    public boolean lacksWriteDefault(int ordinal) {
        NestedField field = fields.get(ordinal);
        return metadata.formatVersion() >= 3
                && field.type().isPrimitiveType()
                && field.writeDefault() == null
                && column(ordinal).defaultSql().isPresent();
    }

    /** Shows other engines the value of a column's default, which is given as Iceberg holds values. */
    public SchemaDraft writeDefault(int ordinal, Object value) {
        return replace(
                ordinal,
                NestedField.from(fields.get(ordinal)).withWriteDefault(Expressions.lit(value)),
                column(ordinal));
    }

    /** Rows from before the column was added keep the value that they have. */
    public SchemaDraft dropDefault(int ordinal) {
        TableColumn old = column(ordinal);
        return replace(
                ordinal,
                NestedField.from(fields.get(ordinal)).withWriteDefault((Literal<?>) null),
                new TableColumn(old.name(), old.type(), old.nullable(), Optional.empty(), old.comment()));
    }

    public SchemaDraft comment(int ordinal, String text) {
        return replace(
                ordinal, NestedField.from(fields.get(ordinal)).withDoc(text.isEmpty() ? null : text), column(ordinal));
    }

    /** Makes these columns, which may be none, the primary key. It is not enforced: they become identifier fields. */
    public SchemaDraft primaryKey(List<Integer> ordinals) {
        key.clear();
        for (int ordinal : ordinals) {
            SqlType type = column(ordinal).type();
            if (type.isJson() || (type.isNumeric() && !type.isExact())) {
                throw ErrorCode.UNSUPPORTED.error("A primary key of type " + type + " is not supported");
            }
            nullable(ordinal, false);
            key.add(fields.get(ordinal).fieldId());
        }
        return this;
    }

    private SchemaDraft replace(int ordinal, NestedField.Builder field, TableColumn column) {
        fields.set(ordinal, field.build());
        SchemaMapping.describe(fields.get(ordinal), column, properties);
        return this;
    }

    private TableColumn column(int ordinal) {
        return SchemaMapping.toSql(fields.get(ordinal), properties);
    }

    private Type stored(SqlType type) {
        return SchemaMapping.icebergType(type, metadata.formatVersion(), 0);
    }

    /** A column may share its stored name with no other, nor with a partition field that is not its own identity. */
    private String freeName(String sqlName, int id) {
        Set<String> taken = new HashSet<>();
        fields.stream().filter(field -> field.fieldId() != id).forEach(field -> taken.add(field.name()));
        metadata.specs().stream()
                .flatMap(spec -> spec.fields().stream())
                .filter(field -> field.sourceId() != id || !field.transform().isIdentity())
                .forEach(field -> taken.add(field.name()));
        return SchemaMapping.freeName(sqlName, taken);
    }

    @Override
    public void applyTo(Table table) {
        Schema schema = SchemaMapping.checked(() -> new Schema(fields, key));
        TableOperations operations = ((HasTableOperations) table).operations();
        TableMetadata base = operations.current();
        Set<String> removed = new HashSet<>(base.properties().keySet());
        removed.removeAll(properties.keySet());
        operations.commit(
                base,
                TableMetadata.buildFrom(base.updateSchema(schema))
                        .removeProperties(removed)
                        .setProperties(properties)
                        .build());
    }
}
