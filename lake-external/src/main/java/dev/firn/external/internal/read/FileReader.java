package dev.firn.external.internal.read;

import dev.firn.api.Field;
import dev.firn.api.Row;
import dev.firn.api.SqlType;
import dev.firn.engine.spi.warehouse.Workspace;
import dev.firn.external.internal.format.FileFormat;
import dev.firn.external.internal.read.batch.FileBatch;
import dev.firn.external.internal.read.batch.FileTally;
import dev.firn.external.internal.read.batch.RecordColumns;
import dev.firn.external.internal.read.csv.CsvFieldReads;
import dev.firn.external.internal.read.parquet.ParquetRecords;
import dev.firn.external.internal.read.parquet.RowGroupFilters;
import dev.firn.external.internal.read.record.LocalCopy;
import dev.firn.external.internal.read.record.RecordLayout;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Plans one read of some local files. DuckDB reads the files that it reads exactly as Snowflake would. The rest are
 * parsed in Java, because DuckDB's readers round long numbers and follow other rules for quotes and escapes.
 */
public final class FileReader {
    private final RecordSource source;
    private final Workspace workspace;
    private final boolean lenient;
    private final List<FileTally> tallies = new ArrayList<>();

    private FileReader(
            FileFormat format, RecordLayout layout, List<LocalCopy> files, long patience, Workspace workspace) {
        this.source = new RecordSource(format, layout, workspace.cancellation());
        this.workspace = workspace;
        this.lenient = patience > 0;
        files.forEach(file -> tallies.add(new FileTally(tallies.size(), file, lenient ? patience : 1)));
    }

    /** Returns a reader that fails at a bad record. */
    public static FileReader strict(
            FileFormat format, RecordLayout layout, List<LocalCopy> files, Workspace workspace) {
        return new FileReader(format, layout, files, 0, workspace);
    }

    /**
     * Returns a reader that notes bad records in its {@link #tallies}. A malformed record gives no row. A record for
     * which an expression fails is known only when the plan has run, and still gives a row: see {@link #accepted}.
     *
     * @param patience after this many errors in a file, the read may end early or fail
     */
    public static FileReader lenient(
            FileFormat format, RecordLayout layout, List<LocalCopy> files, long patience, Workspace workspace) {
        return new FileReader(format, layout, files, patience, workspace);
    }

    /** Returns what has been found in each file, in their order. */
    public List<FileTally> tallies() {
        return tallies;
    }

    /** Describes the first {@value FileTally#MAX_DESCRIBED} bad records of a file, in order. */
    public List<Rejection> rejections(FileTally tally) {
        return RejectionFinder.describe(tally, source);
    }

    /**
     * Returns a row for each record. It is called once.
     *
     * @param fileColumns the columns of the files' rows
     * @param formulas the values of the result, over those columns and the records'
     */
    public Plan read(List<Column> fileColumns, RecordColumns records, List<Assignment> formulas) {
        return read(fileColumns, records, formulas, Optional.empty());
    }

    /**
     * As {@link #read}, for a strict reader whose failure is not followed by a lenient read: the error itself says
     * where the record is.
     *
     * @param condition over the same columns as the formulas; rows that fail it may be left out
     */
    Plan query(List<Column> fileColumns, RecordColumns records, List<Assignment> formulas, Expr condition) {
        return read(fileColumns, records, formulas, Optional.of(condition));
    }

    private Plan read(
            List<Column> fileColumns, RecordColumns records, List<Assignment> formulas, Optional<Expr> queried) {
        CsvFieldReads members = new CsvFieldReads(records);
        List<Expr> values = formulas.stream()
                .map(Assignment::value)
                .map(value -> source.format() instanceof FileFormat.Csv ? members.rewrite(value) : value)
                .toList();
        Set<Column> used =
                values.stream().flatMap(value -> Exprs.columns(value).stream()).collect(Collectors.toSet());
        RecordColumns needed = members.columns().retaining(used);
        boolean needsFile =
                lenient || used.contains(records.file()) || fileColumns.stream().anyMatch(used::contains);
        List<Column> ofFile = new ArrayList<>(fileColumns);
        ofFile.add(records.file());
        List<Plan> plans = new ArrayList<>();
        for (FileBatch batch : batches(needed, lenient || used.contains(records.rowNumber()))) {
            List<Column> own = ofFile.stream().map(Column::copy).toList();
            Map<Column, Expr> mapping = Exprs.mapping(ofFile, own);
            List<Assignment> assignments = new ArrayList<>();
            for (int i = 0; i < values.size(); i++) {
                Column column = formulas.get(i).column();
                Expr value = Exprs.substitute(batch.adapt().apply(values.get(i)), mapping);
                if (lenient
                        || (queried.isPresent() && !Exprs.isAtom(formulas.get(i).value()))) {
                    ErrorCapture watch = new ErrorCapture(
                            batch.files(),
                            batch.index(),
                            batch.adapt().apply(records.rowNumber().reference()),
                            this::failIfStrict);
                    value = watch.over(value, column.name(), i, needed.firstField(values.get(i)));
                }
                assignments.add(new Assignment(column.copy(), value));
            }
            Expr bounds = queried.map(condition -> RowGroupFilters.of(
                            batch.adapt().apply(condition),
                            Set.copyOf(batch.rows().output())))
                    .orElse(Exprs.TRUE);
            plans.add(new Plan.Project(
                    Plans.filter(needsFile ? withFiles(batch, own) : batch.rows(), bounds), assignments));
        }
        return Plans.unionAll(plans, formulas.stream().map(Assignment::column).toList());
    }

    private void failIfStrict(FileTally tally) {
        if (!lenient) {
            throw rejections(tally).get(0).error();
        }
    }

    private List<FileBatch> batches(RecordColumns columns, boolean numbered) {
        if (source.format() instanceof FileFormat.Parquet parquet) {
            return ParquetRecords.batches(parquet, source.layout(), tallies, columns, lenient);
        }
        if (numbered
                || columns.parts().containsKey(RecordColumns.WHOLE)
                || !(source.format() instanceof FileFormat.Csv csv)) {
            return List.of(parsed(tallies, columns));
        }
        PlainCsvBatches plain = new PlainCsvBatches(source, csv, columns.named().keySet(), workspace);
        List<FileTally> rest = new ArrayList<>(tallies);
        rest.removeIf(plain::take);
        List<FileBatch> batches = new ArrayList<>(plain.batches(columns));
        if (!rest.isEmpty()) {
            batches.add(parsed(rest, columns));
        }
        return batches;
    }

    private FileBatch parsed(List<FileTally> files, RecordColumns columns) {
        try (RecordRows rows = new RecordRows(source, files, columns, lenient)) {
            Plan plan = workspace.load(rows.fields(), rows).scan();
            Map<Column, Expr> mapping = Exprs.mapping(columns.all(), plan.output());
            mapping.remove(columns.file());
            return new FileBatch(
                    tallies, plan, plan.output().get(0).reference(), formula -> Exprs.substitute(formula, mapping));
        }
    }

    /** Adds the columns of each row's file, and last its index. */
    private Plan withFiles(FileBatch batch, List<Column> fileColumns) {
        Column key = Column.of("KEY", SqlType.BIGINT);
        List<Column> columns = new ArrayList<>(fileColumns);
        columns.add(key);
        List<Field> fields = columns.stream().map(Column::field).toList();
        List<Row> rows = new ArrayList<>();
        for (FileTally file : batch.files()) {
            List<@Nullable Object> values = new ArrayList<>(file.file().row().values());
            values.add((long) file.index());
            values.add((long) rows.size());
            rows.add(new Row(fields, values));
        }
        Plan files = Plans.as(workspace.load(fields, rows.iterator()).scan(), columns);
        return new Plan.Join(Plan.JoinKind.INNER, batch.rows(), files, Exprs.equal(batch.index(), key.reference()));
    }

    /**
     * Keeps the rows of the good records of some files.
     *
     * @param rows of a lenient reader, once they have been materialised
     */
    public Plan accepted(Plan rows, Column file, Column rowNumber, Predicate<FileTally> takes) {
        List<Field> fields = List.of(file.field(), rowNumber.field());
        List<Expr> dropped = tallies.stream()
                .filter(takes.negate())
                .<Expr>map(tally -> Exprs.of((long) tally.index()))
                .toList();
        Plan kept = dropped.isEmpty() ? rows : Plans.filter(rows, new Expr.Not(new Expr.In(file.reference(), dropped)));
        List<FileTally> flawed = tallies.stream()
                .filter(takes)
                .filter(tally -> tally.errors() > 0)
                .toList();
        if (flawed.isEmpty()) {
            return kept;
        }
        Iterator<Row> rejected = flawed.stream()
                .flatMap(tally -> tally.rejectedRows()
                        .mapToObj(row -> new Row(fields, List.of((long) tally.index(), (long) row))))
                .iterator();
        Plan bad = workspace.load(fields, rejected).scan();
        return new Plan.Join(
                Plan.JoinKind.ANTI,
                kept,
                bad,
                Exprs.and(
                        Exprs.equal(file.reference(), bad.output().get(0).reference()),
                        Exprs.equal(rowNumber.reference(), bad.output().get(1).reference())));
    }
}
