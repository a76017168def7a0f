package dev.firn.external.internal.read;

import dev.firn.external.internal.format.FileFormat;
import dev.firn.external.internal.read.batch.FileTally;
import dev.firn.external.internal.read.record.MalformedFileException;
import dev.firn.external.internal.read.record.OptionHints;
import dev.firn.external.internal.read.record.RecordError;
import dev.firn.external.internal.read.record.Records;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;

/** Describes a file's bad records. It reads the file again, so that good records pay nothing for lines and text. */
final class RejectionFinder {
    private RejectionFinder() {}

    static List<Rejection> describe(FileTally tally, RecordSource source) {
        SortedMap<Long, RecordError> problems = tally.problems();
        List<Rejection> described = new ArrayList<>();
        if (!problems.isEmpty() && !(source.format() instanceof FileFormat.Parquet)) {
            try (Records records = source.open(tally.file())) {
                for (long row = 1; !problems.isEmpty(); row++) {
                    source.cancellation().check();
                    Optional<Records.Item> item = next(records);
                    RecordError problem = problems.remove(row);
                    if (problem != null) {
                        String value = item.map(each -> RecordRows.part(each, problem.field()))
                                .orElse("");
                        String record = records.text().isEmpty()
                                ? item.map(each -> RecordRows.part(each, 0)).orElse("")
                                : records.text();
                        described.add(rejection(
                                tally,
                                row,
                                problem,
                                Optional.of(records),
                                record,
                                OptionHints.forValue(source.format(), problem, value, row)));
                    }
                }
            } catch (MalformedFileException e) {
                // The file cannot be opened, which is then its one problem.
                tally.abandon(e.problem());
            } catch (IOException e) {
                throw tally.file().failure(e);
            }
        }
        problems.forEach((row, problem) -> described.add(rejection(
                tally, row, problem, Optional.empty(), "", OptionHints.forValue(source.format(), problem, "?", row))));
        return described;
    }

    private static Optional<Records.Item> next(Records records) throws IOException {
        try {
            return records.next();
        } catch (MalformedFileException e) {
            return Optional.empty();
        }
    }

    private static Rejection rejection(
            FileTally tally, long row, RecordError problem, Optional<Records> records, String record, String remedy) {
        Records.Spot nowhere = new Records.Spot(row, 0);
        Records.Spot spot = problem.spot()
                .or(() -> records.flatMap(each -> each.spot(problem.field())))
                .orElse(nowhere);
        long start = Math.min(
                spot.line(), records.flatMap(each -> each.spot(0)).orElse(spot).line());
        return new Rejection(
                tally.file().name(),
                row,
                start,
                spot.line(),
                spot.column(),
                problem.column(),
                problem.code(),
                problem.text(),
                problem.remedy().isEmpty() ? remedy : problem.remedy(),
                record.substring(0, Math.min(record.length(), 2000)));
    }
}
