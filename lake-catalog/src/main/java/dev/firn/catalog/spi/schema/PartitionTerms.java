package dev.firn.catalog.spi.schema;

import dev.firn.api.ErrorCode;
import dev.firn.api.Name;
import dev.firn.api.spi.Suggestions;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types.NestedField;

/** Turns the terms of PARTITION BY and CLUSTER BY into Iceberg's, for a schema and the properties that complete it. */
record PartitionTerms(Schema schema, Map<String, String> properties) {
    PartitionSpec spec(List<PartitionTerm> terms) {
        return spec(terms, "partitioned");
    }

    SortOrder order(List<PartitionTerm> terms) {
        SortOrder.Builder order = SortOrder.builderFor(schema);
        for (PartitionTerm term : terms) {
            PartitionField field = spec(List.of(term), "sorted").fields().get(0);
            order.asc(Expressions.transform(schema.findColumnName(field.sourceId()), field.transform()));
        }
        return order.build();
    }

    private PartitionSpec spec(List<PartitionTerm> terms, String use) {
        PartitionSpec.Builder spec = PartitionSpec.builderFor(schema);
        for (PartitionTerm term : terms) {
            String column = scalarField(term.column(), use).name();
            try {
                // Building checks the terms so far, which tells the one at fault.
                add(spec, term, column).build();
            } catch (IllegalArgumentException | ValidationException e) {
                throw ErrorCode.INVALID_STATEMENT
                        .error("A table cannot be " + use + " by " + term.transform() + " of "
                                + Name.quote(term.column()))
                        .withRemedy("Check that the transform suits the column's type, that its number is positive,"
                                + " and that no other term repeats it.")
                        .causedBy(e);
            }
        }
        return spec.build();
    }

    private PartitionSpec.Builder add(PartitionSpec.Builder spec, PartitionTerm term, String column) {
        String name = column + "_" + term.transform().name().toLowerCase(Locale.ROOT);
        while (schema.findField(name) != null) {
            name += "_";
        }
        return switch (term.transform()) {
            case IDENTITY -> spec.identity(column);
            case BUCKET -> spec.bucket(column, term.argument(), name);
            case TRUNCATE -> spec.truncate(column, term.argument(), name);
            case YEAR -> spec.year(column, name);
            case MONTH -> spec.month(column, name);
            case DAY -> spec.day(column, name);
            case HOUR -> spec.hour(column, name);
        };
    }

    private NestedField scalarField(String column, String use) {
        List<TableColumn> columns = schema.columns().stream()
                .map(field -> SchemaMapping.toSql(field, properties))
                .toList();
        List<String> names = columns.stream().map(TableColumn::name).toList();
        int index = names.indexOf(column);
        if (index < 0) {
            throw ErrorCode.COLUMN_NOT_FOUND
                    .error("Column " + Name.quote(column) + " not found")
                    .withRemedy(Suggestions.didYouMean(column, names));
        }
        if (columns.get(index).type().isJson()) {
            throw ErrorCode.TYPE_MISMATCH.error("A table cannot be " + use + " by " + Name.quote(column) + ", which is "
                    + columns.get(index).type());
        }
        return schema.columns().get(index);
    }
}
