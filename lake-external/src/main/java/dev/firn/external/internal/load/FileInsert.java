package dev.firn.external.internal.load;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Position;
import dev.firn.dml.spi.table.TargetTable;
import dev.firn.engine.spi.table.TableWriter;
import dev.firn.engine.spi.warehouse.Materialized;
import dev.firn.engine.spi.warehouse.Workspace;
import dev.firn.external.LoadedFile;
import dev.firn.external.OnError;
import dev.firn.external.internal.format.FileFormat;
import dev.firn.external.internal.read.ErrorCapture;
import dev.firn.external.internal.read.FileReader;
import dev.firn.external.internal.read.Rejection;
import dev.firn.external.internal.read.batch.FileTally;
import dev.firn.external.internal.read.record.LocalCopy;
import dev.firn.sql.spi.builtin.Functions;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import dev.firn.sql.spi.plan.SortKey;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * Takes the records of local files into a table. Most loads have no bad record, so it first writes straight through;
 * only if that fails does it read again, keep the rows aside, and sort the good from the bad.
 */
record FileInsert(
        TargetTable target, ColumnMapping mapping, FileFormat format, List<LocalCopy> files, Workspace workspace) {
    /** ABORT_STATEMENT collects up to this many errors, so that it reports the earliest in the file, whichever thread finds one first. */
    private static final long ERRORS_BEFORE_ABORT = 5000;

    /**
     * Stages the rows, and returns an outcome for each file, under the name that a function gives it.
     *
     * @param loaded how many records at the start of each file to leave out
     */
    List<FileLoad> insert(OnError onError, long loaded, UnaryOperator<String> shown) {
        TableWriter writer = target.writer();
        FileReader reader = FileReader.strict(format, mapping.layout(), files, workspace);
        Map<Long, Long> counts = new HashMap<>();
        if (loaded == 0 && mapping.keepsCount() && insertAll(reader, writer)) {
            reader.tallies().forEach(file -> counts.put((long) file.index(), file.records()));
        } else {
            boolean aborts = onError.action() == OnError.Action.ABORT_STATEMENT;
            reader = lenient(aborts ? ERRORS_BEFORE_ABORT : Long.MAX_VALUE);
            Materialized rows = sift(reader);
            if (aborts) {
                failAtFirst(reader, Long.MAX_VALUE);
            }
            Plan accepted = after(loaded, accepted(reader, rows, file -> ErrorLimits.takes(onError, file)));
            Column file = accepted.output().get(mapping.ordinals().size());
            workspace
                    .query(new Plan.Aggregate(
                            accepted, List.of(file), List.of(Assignment.of("ROWS", Functions.call("COUNT")))))
                    .toList()
                    .forEach(count -> counts.put((Long) count.get(0), (Long) count.get(1)));
            writer.insert(completed(accepted));
        }
        writer.stage();
        List<FileLoad> outcomes = new ArrayList<>();
        for (FileTally file : reader.tallies()) {
            LoadedFile.Status status = file.errors() == 0
                    ? LoadedFile.Status.LOADED
                    : ErrorLimits.takes(onError, file)
                            ? LoadedFile.Status.PARTIALLY_LOADED
                            : LoadedFile.Status.LOAD_FAILED;
            outcomes.add(new FileLoad(
                    shown.apply(file.file().name()),
                    status,
                    file.records(),
                    counts.getOrDefault((long) file.index(), 0L),
                    ErrorLimits.limit(onError, file.records()),
                    file.errors(),
                    reader.rejections(file),
                    file.warnings()));
        }
        return outcomes;
    }

    /** Writes all the records and returns true, or writes nothing and returns false if one of them is bad. */
    private boolean insertAll(FileReader reader, TableWriter writer) {
        try {
            long written = writer.insert(completed(mapping.rows(reader)));
            if (written
                    != reader.tallies().stream().mapToLong(FileTally::records).sum()) {
                throw ErrorCode.INVALID_STATE
                        .error("The files gave " + written + " rows, which is not the number of their records")
                        .withRemedy("If one was being written, run the statement again.");
            }
            return true;
        } catch (FirnException e) {
            if (!ErrorCapture.isAboutData(e)) {
                throw e;
            }
            return false;
        }
    }

    /** Returns the bad records of all the files. */
    List<Rejection> errors() {
        FileReader reader = lenient(Long.MAX_VALUE);
        sift(reader);
        return reader.tallies().stream()
                .flatMap(file -> reader.rejections(file).stream())
                .toList();
    }

    /** Returns the first rows as they would load, or fails if one of those records is bad. */
    Plan firstRows(long count) {
        FileReader reader = lenient(Long.MAX_VALUE);
        Materialized rows = sift(reader);
        failAtFirst(reader, count);
        Plan accepted = accepted(reader, rows, file -> true);
        List<SortKey> origin = accepted.output().stream()
                .skip(mapping.ordinals().size())
                .map(column -> new SortKey(column.reference(), false, false))
                .toList();
        return completed(new Plan.Sort(accepted, origin, OptionalLong.of(count), 0));
    }

    /** Returns the rows of the good records: the values for some columns, and then the record's number. */
    Plan numberedRows(List<Integer> ordinals) {
        FileReader reader = lenient(Long.MAX_VALUE);
        Materialized all = sift(reader);
        Plan accepted = accepted(reader, all, file -> true);
        Column number = accepted.output().get(mapping.ordinals().size() + 1);
        List<Assignment> wanted = new ArrayList<>();
        for (int ordinal : ordinals) {
            Expr value =
                    accepted.output().get(mapping.ordinals().indexOf(ordinal)).reference();
            wanted.add(Assignment.of("VALUE", target.assign(value, ordinal, Position.NONE)));
        }
        wanted.add(Assignment.keep(number));
        return workspace.materialize(new Plan.Project(accepted, wanted)).scan();
    }

    private Plan after(long records, Plan accepted) {
        Column number = accepted.output().get(mapping.ordinals().size() + 1);
        return Plans.filter(
                accepted, new Expr.Comparison(Expr.Operator.GREATER, number.reference(), Exprs.of(records)));
    }

    private FileReader lenient(long patience) {
        return FileReader.lenient(format, mapping.layout(), files, patience, workspace);
    }

    private Materialized sift(FileReader reader) {
        try {
            return workspace.materialize(mapping.traced(reader));
        } catch (FirnException e) {
            if (ErrorCapture.isAboutData(e)
                    && reader.tallies().stream().anyMatch(file -> file.errors() >= ERRORS_BEFORE_ABORT)) {
                failAtFirst(reader, Long.MAX_VALUE);
            }
            throw e;
        }
    }

    /** Fails if one of the first records, up to the given count, is bad. */
    private static void failAtFirst(FileReader reader, long among) {
        long left = among;
        for (FileTally file : reader.tallies()) {
            if (file.rejectedRows().findFirst().orElse(0) > 0
                    && file.rejectedRows().findFirst().orElseThrow() <= left) {
                throw reader.rejections(file).get(0).error();
            }
            left -= file.records();
        }
    }

    private Plan accepted(FileReader reader, Materialized rows, Predicate<FileTally> takes) {
        Plan all = rows.scan();
        int width = mapping.ordinals().size();
        return reader.accepted(all, all.output().get(width), all.output().get(width + 1), takes);
    }

    private Plan completed(Plan rows) {
        return target.complete(
                Plans.select(rows, rows.output().subList(0, mapping.ordinals().size())),
                mapping.ordinals(),
                Position.NONE);
    }
}
