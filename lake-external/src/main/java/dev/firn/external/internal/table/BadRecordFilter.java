package dev.firn.external.internal.table;

import dev.firn.engine.spi.warehouse.Materialized;
import dev.firn.engine.spi.warehouse.Workspace;
import dev.firn.external.OnError;
import dev.firn.external.internal.load.ErrorLimits;
import dev.firn.external.internal.read.FileReader;
import dev.firn.external.internal.read.Rejection;
import dev.firn.external.internal.read.batch.RecordColumns;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import java.util.ArrayList;
import java.util.List;

/** Reads an external table's files and separates the bad records. A record is bad if any declared column fails for it. */
final class BadRecordFilter {
    private final FileReader reader;
    private final Materialized rows;
    private final int width;

    /**
     * Reads the files.
     *
     * @param wanted the values to keep of each record
     * @param declared the table's columns, which decide whether a record is good whichever of them are wanted
     */
    BadRecordFilter(
            FileReader lenient,
            List<Column> files,
            RecordColumns records,
            List<Assignment> wanted,
            List<Assignment> declared,
            Workspace workspace) {
        List<Assignment> values = new ArrayList<>(wanted);
        values.add(Assignment.of("FILE", records.file().reference()));
        values.add(Assignment.of("ROW", records.rowNumber().reference()));
        declared.stream()
                .filter(column -> wanted.stream().noneMatch(each -> each.value().equals(column.value())))
                .forEach(values::add);
        this.reader = lenient;
        this.rows = workspace.materialize(lenient.read(files, records, values));
        this.width = wanted.size();
    }

    /** Returns the wanted values of the records that stay. */
    Plan accepted(OnError onError) {
        Plan all = rows.scan();
        List<Column> columns = all.output();
        return Plans.select(
                reader.accepted(
                        all, columns.get(width), columns.get(width + 1), file -> ErrorLimits.takes(onError, file)),
                columns.subList(0, width));
    }

    List<Rejection> rejected() {
        return reader.tallies().stream()
                .flatMap(file -> reader.rejections(file).stream())
                .toList();
    }
}
