package dev.firn.external.internal.read;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.firn.api.ErrorCode;
import dev.firn.api.Field;
import dev.firn.api.FirnException;
import dev.firn.api.Row;
import dev.firn.engine.internal.scan.FileCounts;
import dev.firn.engine.internal.warehouse.Workspace;
import dev.firn.external.internal.format.FileFormat;
import dev.firn.sql.internal.plan.Assignment;
import dev.firn.sql.internal.plan.Column;
import dev.firn.sql.internal.plan.Expr;
import dev.firn.sql.internal.plan.Exprs;
import dev.firn.sql.internal.plan.Operation;
import dev.firn.sql.internal.plan.Plan;
import dev.firn.sql.internal.plan.Plans;
import dev.firn.volume.internal.Volume;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads staged files for a query. Whatever its conditions say about whole files is settled on the list of files, so
 * the rest are never opened.
 *
 * @param bucketRoot the location that the names of files are relative to
 * @param ifChanged the remedy when a file is no longer as the list has it
 */
public record FileScan(Volume volume, String bucketRoot, FileFormat format, String ifChanged) {

    /**
     * Returns the rows of a scan.
     *
     * @param files a row for each file: the {@link FileColumns}, then any more that hold for the whole file
     * @param formulas for each column of the scan, its value from the columns of the files and the records
     */
    public Plan read(Plan.Scan scan, Plan files, RecordColumns records, List<Expr> formulas, Workspace workspace) {

        List<Assignment> assignments = new ArrayList<>();
        Set<Column> used = new HashSet<>();
        MemberReads members = new MemberReads(records);
        for (int i = 0; i < formulas.size(); i++) {
            Expr formula = format instanceof FileFormat.Parquet ? members.rewrite(formulas.get(i)) : formulas.get(i);
            assignments.add(new Assignment(scan.output().get(i), formula));
            used.addAll(Exprs.columns(formula));
        }
        List<Row> chosen = choose(scan, files, formulas, workspace);
        if (chosen.isEmpty()) {
            return Plans.empty(scan.output());
        }
        List<LocalCopy> copies = fetch(chosen, workspace);
        RecordColumns needed = records.retaining(used);
        Plan rows;
        if (format instanceof FileFormat.Parquet parquet) {
            Map<ParquetFooter, List<LocalCopy>> groups =
                    copies.stream().collect(groupingBy(ParquetFooter::read, LinkedHashMap::new, toList()));
            copies = groups.values().stream().flatMap(List::stream).toList();
            rows = ParquetRecords.read(parquet, groups, needed, members.all());
        } else {
            rows = TextRows.read((FileFormat.Textual) format, copies, needed, workspace);
        }
        if (files.output().stream().anyMatch(used::contains)) {
            rows = withFileColumns(rows, needed.file(), copies, files.output(), workspace);
        }
        return new Plan.Project(rows, assignments);
    }

    /** Says how many of the files {@link #read} would open. */
    public FileCounts count(Plan.Scan scan, Plan files, List<Expr> formulas, Workspace workspace) {
        List<Row> chosen = choose(scan, files, formulas, workspace);
        return new FileCounts(
                workspace.materialize(files).rowCount(),
                chosen.size(),
                chosen.stream()
                        .mapToLong(file -> FileColumns.file(file, bucketRoot).size())
                        .sum());
    }

    private List<Row> choose(Plan.Scan scan, Plan files, List<Expr> formulas, Workspace workspace) {
        Map<Column, Expr> meanings = new HashMap<>();
        for (int i = 0; i < formulas.size(); i++) {
            meanings.put(scan.output().get(i), formulas.get(i));
        }
        Expr condition = onFiles(Exprs.substitute(Exprs.and(scan.pruning()), meanings), Set.copyOf(files.output()));
        return workspace.query(Plans.filter(files, condition)).toList().stream()
                .filter(file -> FileColumns.file(file, bucketRoot).size() > 0)
                .sorted(Comparator.comparing(FileColumns::name))
                .toList();
    }

    /** Returns a condition on these columns alone that holds for every file in which a row can meet the given one. */
    private static Expr onFiles(Expr condition, Set<Column> columns) {
        if (condition instanceof Expr.And and) {
            return Exprs.and(
                    and.terms().stream().map(term -> onFiles(term, columns)).toList());
        } else if (condition instanceof Expr.Or or) {
            List<Expr> terms =
                    or.terms().stream().map(term -> onFiles(term, columns)).toList();
            return terms.contains(Exprs.TRUE) ? Exprs.TRUE : Exprs.or(terms);
        }
        boolean decidable = columns.containsAll(Exprs.columns(condition))
                && !Exprs.hasSubquery(condition)
                && Exprs.determinism(condition) != Operation.Determinism.VOLATILE;
        return decidable ? condition : Exprs.TRUE;
    }

    private List<LocalCopy> fetch(List<Row> files, Workspace workspace) {
        try {
            List<Path> paths = workspace
                    .hold(volume.fetchListed(files.stream()
                            .map(file -> FileColumns.file(file, bucketRoot))
                            .toList()))
                    .paths();
            return IntStream.range(0, files.size())
                    .mapToObj(i -> new LocalCopy(paths.get(i), files.get(i)))
                    .toList();
        } catch (FirnException e) {
            throw e.code() == ErrorCode.INVALID_STATE ? e.withRemedy(ifChanged) : e;
        }
    }

    private static Plan withFileColumns(
            Plan records, Column index, List<LocalCopy> files, List<Column> fileColumns, Workspace workspace) {
        List<Column> columns = new ArrayList<>(fileColumns);
        Column key = index.copy();
        columns.add(key);
        List<Field> fields = columns.stream().map(Column::field).toList();
        List<Row> rows = new ArrayList<>();
        for (LocalCopy file : files) {
            List<@Nullable Object> values = new ArrayList<>(file.row().values());
            values.add((long) rows.size());
            rows.add(new Row(fields, values));
        }
        Plan numbered = Plans.as(workspace.load(fields, rows.iterator()).scan(), columns);
        return new Plan.Join(Plan.JoinKind.INNER, records, numbered, Exprs.equal(index.reference(), key.reference()));
    }
}
