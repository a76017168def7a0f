package dev.firn.external.internal.read;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Row;
import dev.firn.engine.spi.scan.FileCounts;
import dev.firn.engine.spi.warehouse.Workspace;
import dev.firn.external.internal.format.FileFormat;
import dev.firn.external.internal.read.batch.RecordColumns;
import dev.firn.external.internal.read.record.ListingColumns;
import dev.firn.external.internal.read.record.LocalCopy;
import dev.firn.external.internal.read.record.RecordLayout;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Operation;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import dev.firn.volume.spi.Volume;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Reads staged files for a query. Conditions on file names and partitions are applied to the list of files first, so
 * the files that fail them are never opened.
 *
 * @param bucketRoot the location that the names of files are relative to
 * @param ifChanged the remedy when a file is no longer as the list has it
 */
public record FileScan(Volume volume, String bucketRoot, FileFormat format, String ifChanged) {

    /**
     * Returns the rows of a scan.
     *
     * @param files a row for each file: the {@link ListingColumns}, then any more that hold for the whole file
     * @param formulas for each column of the scan, its value from the columns of the files and the records
     */
    public Plan read(Plan.Scan scan, Plan files, RecordColumns records, List<Expr> formulas, Workspace workspace) {

        List<Assignment> assignments = IntStream.range(0, formulas.size())
                .mapToObj(i -> new Assignment(scan.output().get(i), formulas.get(i)))
                .toList();
        List<Row> chosen = choose(scan, files, formulas, workspace);
        return chosen.isEmpty()
                ? Plans.empty(scan.output())
                : FileReader.strict(format, RecordLayout.FREE, fetch(chosen, workspace), workspace)
                        .query(files.output(), records, assignments, condition(scan, formulas));
    }

    /** Returns the files that {@link #read} would open, on the local disk. */
    public List<LocalCopy> open(Plan.Scan scan, Plan files, List<Expr> formulas, Workspace workspace) {
        return fetch(choose(scan, files, formulas, workspace), workspace);
    }

    /** Says how many of the files {@link #read} would open. */
    public FileCounts count(Plan.Scan scan, Plan files, List<Expr> formulas, Workspace workspace) {
        List<Row> chosen = choose(scan, files, formulas, workspace);
        return new FileCounts(
                workspace.materialize(files).rowCount(),
                chosen.size(),
                chosen.stream()
                        .mapToLong(file -> ListingColumns.file(file, bucketRoot).size())
                        .sum());
    }

    private static Expr condition(Plan.Scan scan, List<Expr> formulas) {
        Map<Column, Expr> meanings = new HashMap<>();
        for (int i = 0; i < formulas.size(); i++) {
            meanings.put(scan.output().get(i), formulas.get(i));
        }
        return Exprs.substitute(Exprs.and(scan.pruning()), meanings);
    }

    private List<Row> choose(Plan.Scan scan, Plan files, List<Expr> formulas, Workspace workspace) {
        Expr condition = onFiles(condition(scan, formulas), Set.copyOf(files.output()));
        return workspace.query(Plans.filter(files, condition)).toList().stream()
                .filter(file -> ListingColumns.file(file, bucketRoot).size() > 0)
                .sorted(Comparator.comparing(ListingColumns::name))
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

    /** Puts listed files on the local disk, for as long as the workspace lives. */
    public List<LocalCopy> fetch(List<Row> files, Workspace workspace) {
        try {
            List<Path> paths = workspace
                    .hold(volume.fetchListed(files.stream()
                            .map(file -> ListingColumns.file(file, bucketRoot))
                            .toList()))
                    .paths();
            return IntStream.range(0, files.size())
                    .mapToObj(i -> new LocalCopy(paths.get(i), files.get(i)))
                    .toList();
        } catch (FirnException e) {
            throw e.code() == ErrorCode.INVALID_STATE ? e.withRemedy(ifChanged) : e;
        }
    }
}
