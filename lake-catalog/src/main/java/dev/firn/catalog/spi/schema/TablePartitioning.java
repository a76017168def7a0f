package dev.firn.catalog.spi.schema;

import dev.firn.catalog.spi.iceberg.TableChange;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.UpdatePartitionSpec;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types.NestedField;

/** How a table is partitioned and sorted, in the terms of SQL. A change holds for the files written after it. */
public final class TablePartitioning {
    private final TableMetadata metadata;

    public TablePartitioning(TableMetadata metadata) {
        this.metadata = metadata;
    }

    public List<PartitionTerm> partitioning() {
        return partitionFields().stream()
                .map(field -> term(field.transform(), field.sourceId()))
                .toList();
    }

    /** Format 1 keeps a dropped partition field, with the void transform. */
    private List<PartitionField> partitionFields() {
        return metadata.spec().fields().stream()
                .filter(field -> !field.transform().isVoid())
                .toList();
    }

    public List<PartitionTerm> sorting() {
        return metadata.sortOrder().fields().stream()
                .map(field -> term(field.transform(), field.sourceId()))
                .toList();
    }

    /** Iceberg's transforms are known by the text that its metadata holds: bucket[16]. */
    private PartitionTerm term(Object transform, int sourceId) {
        List<String> words =
                List.of(transform.toString().toUpperCase(Locale.ROOT).split("[\\[\\]]"));
        return new PartitionTerm(
                PartitionTerm.Transform.valueOf(words.get(0)),
                sqlName(metadata.schema().findField(sourceId)),
                words.size() > 1 ? Integer.parseInt(words.get(1)) : 0);
    }

    private String sqlName(NestedField field) {
        return SchemaMapping.toSql(field, metadata.properties()).name();
    }

    /** Returns the change after which the table is partitioned by exactly these terms. */
    public TableChange partitionedBy(List<PartitionTerm> terms) {
        PartitionSpec wanted = new PartitionTerms(metadata.schema(), metadata.properties()).spec(terms);
        UuidPartitions.refuseNew(wanted, metadata.spec().fields());
        List<PartitionTerm> now = partitioning();
        return table -> {
            UpdatePartitionSpec update = table.updateSpec();
            for (int i = 0; i < now.size(); i++) {
                if (!terms.contains(now.get(i))) {
                    update.removeField(partitionFields().get(i).name());
                }
            }
            for (int i = 0; i < terms.size(); i++) {
                if (!now.contains(terms.get(i))) {
                    PartitionField field = wanted.fields().get(i);
                    update.addField(
                            name(field),
                            Expressions.transform(
                                    metadata.schema().findColumnName(field.sourceId()), field.transform()));
                }
            }
            update.commit();
        };
    }

    /** A term that the table had before takes its old name; any other takes one that no spec has used. */
    private String name(PartitionField wanted) {
        Set<String> taken = new HashSet<>();
        for (PartitionField old : metadata.specs().stream()
                .flatMap(spec -> spec.fields().stream())
                .toList()) {
            if (old.sourceId() == wanted.sourceId() && old.transform().equals(wanted.transform())) {
                return old.name();
            }
            taken.add(old.name());
        }
        metadata.schema().columns().stream()
                .filter(column -> column.fieldId() != wanted.sourceId()
                        || !wanted.transform().isIdentity())
                .forEach(column -> taken.add(column.name()));
        return SchemaMapping.freeName(wanted.name(), taken);
    }

    /** Returns the change after which files are sorted by these terms, which may be none. */
    public TableChange sortedBy(List<PartitionTerm> terms) {
        SortOrder order = new PartitionTerms(metadata.schema(), metadata.properties()).order(terms);
        return table -> {
            TableOperations operations = ((HasTableOperations) table).operations();
            operations.commit(operations.current(), operations.current().replaceSortOrder(order));
        };
    }
}
