package dev.firn.external.internal.load;

import dev.firn.api.ErrorCode;
import dev.firn.api.Field;
import dev.firn.api.SqlType;
import dev.firn.catalog.spi.schema.TableColumn;
import dev.firn.external.LoadOptions;
import dev.firn.external.internal.format.FileFormat;
import dev.firn.external.internal.read.FileReader;
import dev.firn.external.internal.read.batch.RecordColumns;
import dev.firn.external.internal.read.record.RecordLayout;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Plan;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** A mapping that has one formula over the record for each column. */
record ColumnFormulas(
        List<Integer> ordinals,
        List<TableColumn> columns,
        RecordLayout layout,
        List<Column> files,
        RecordColumns records,
        List<Expr> formulas)
        implements ColumnMapping {
    /** Takes fields by position, or a whole document. */
    static ColumnMapping byPosition(
            List<Integer> ordinals, List<TableColumn> columns, FileFormat format, ColumnConversions conversions) {
        boolean csv = format instanceof FileFormat.Csv;
        if (!csv && (columns.size() > 1 || !columns.get(0).type().isJson())) {
            throw ErrorCode.INVALID_STATEMENT
                    .error("The " + format.type()
                            + " file format yields one and only one column, of type VARIANT, OBJECT or ARRAY")
                    .withRemedy("Set MATCH_BY_COLUMN_NAME = CASE_INSENSITIVE, or load from a query.");
        }
        RecordColumns records = csv
                ? RecordColumns.of(columns.size(), SqlType.VARCHAR)
                : RecordColumns.of(List.of(RecordColumns.WHOLE));
        List<Expr> formulas = new ArrayList<>();
        records.parts()
                .values()
                .forEach(part -> formulas.add(conversions.convert(part.reference(), columns.get(formulas.size()))));
        return new ColumnFormulas(
                ordinals,
                columns,
                csv ? layout(columns, LoadOptions.Match.NONE) : RecordLayout.FREE,
                ColumnMapping.fileColumns(),
                records,
                formulas);
    }

    /**
     * Takes fields or members by name.
     *
     * @param metadata the metadata column that a column gets, by its ordinal
     */
    static ColumnMapping byName(
            List<Integer> ordinals,
            List<TableColumn> columns,
            FileFormat format,
            LoadOptions.Match match,
            Map<Integer, String> metadata,
            ColumnConversions conversions,
            Instant now) {
        List<Column> files = ColumnMapping.fileColumns();
        RecordColumns records = RecordColumns.of(
                columns.size() - metadata.size(), format instanceof FileFormat.Csv ? SqlType.VARCHAR : SqlType.VARIANT);
        List<TableColumn> matched = new ArrayList<>();
        List<Expr> formulas = new ArrayList<>();
        for (int i = 0; i < columns.size(); i++) {
            String name = metadata.get(ordinals.get(i));
            if (name == null) {
                matched.add(columns.get(i));
            }
            Expr value = name == null
                    ? records.part(matched.size()).reference()
                    : records.metadata(name, files, now)
                            .orElseThrow(() -> ErrorCode.INVALID_OPTION.error(
                                    "Option INCLUDE_METADATA names " + name + ", which is no metadata column"));
            formulas.add(conversions.convert(value, columns.get(i)));
        }
        return new ColumnFormulas(ordinals, columns, layout(matched, match), files, records, formulas);
    }

    private static RecordLayout layout(List<TableColumn> columns, LoadOptions.Match match) {
        return new RecordLayout(
                columns.stream()
                        .map(column -> new Field(column.name(), column.type()))
                        .toList(),
                match);
    }

    @Override
    public List<Integer> repeatable() {
        return IntStream.range(0, ordinals.size())
                .filter(i -> ColumnMapping.isRepeatable(formulas.get(i), files))
                .mapToObj(ordinals::get)
                .toList();
    }

    @Override
    public boolean keepsCount() {
        return true;
    }

    @Override
    public Plan rows(FileReader reader) {
        return reader.read(
                files,
                records,
                IntStream.range(0, formulas.size())
                        .mapToObj(i -> Assignment.of(columns.get(i).name(), formulas.get(i)))
                        .toList());
    }

    @Override
    public Plan traced(FileReader reader) {
        List<Assignment> values = new ArrayList<>();
        for (int i = 0; i < formulas.size(); i++) {
            values.add(
                    Assignment.of(columns.get(i).name(), ColumnConversions.checked(formulas.get(i), columns.get(i))));
        }
        values.add(Assignment.of("FILE", records.file().reference()));
        values.add(Assignment.of("ROW", records.rowNumber().reference()));
        return reader.read(files, records, values);
    }
}
