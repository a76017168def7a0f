package dev.firn.external.internal.read;

import dev.firn.api.SqlType;
import dev.firn.engine.spi.warehouse.DelimitedFiles;
import dev.firn.engine.spi.warehouse.Workspace;
import dev.firn.external.internal.format.FileFormat;
import dev.firn.external.internal.read.batch.FileBatch;
import dev.firn.external.internal.read.batch.FileTally;
import dev.firn.external.internal.read.batch.MemberRead;
import dev.firn.external.internal.read.batch.NamedField;
import dev.firn.external.internal.read.batch.RecordColumns;
import dev.firn.external.internal.read.csv.PlainCsvFile;
import dev.firn.external.internal.read.csv.PlainCsvLines;
import dev.firn.external.internal.read.record.LocalCopy;
import dev.firn.external.internal.read.record.Records;
import dev.firn.sql.spi.builtin.Operations;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import java.io.IOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Groups the CSV files that are {@linkplain PlainCsvFile plain} into batches for DuckDB to read. Their records get no
 * row numbers.
 */
final class PlainCsvBatches {
    /** Below this size, parsing a file costs less than planning its scan. */
    private static final long SMALLEST = 16 << 10;

    private final RecordSource source;
    private final FileFormat.Csv format;
    private final Workspace workspace;
    private final Collection<NamedField> named;
    private final Map<Shape, Map<FileTally, PlainCsvFile>> groups = new LinkedHashMap<>();

    /** What files that are scanned together share: their width, and for each part and named field the index of its field, or -1. */
    private record Shape(int width, List<Integer> fields, List<Integer> named) {}

    PlainCsvBatches(RecordSource source, FileFormat.Csv format, Collection<NamedField> named, Workspace workspace) {
        this.named = named;
        this.source = source;
        this.format = format;
        this.workspace = workspace;
    }

    /** Adds a file and counts its records, if it is plain and fits the layout. Tells whether it did. */
    boolean take(FileTally tally) {
        if (!PlainCsvFile.admits(format) || tally.file().path().toFile().length() < SMALLEST) {
            return false;
        }
        Optional<PlainCsvFile> plain = PlainCsvFile.of(tally.file(), format, workspace);
        Optional<Shape> shape =
                plain.flatMap(file -> shape(tally.file(), file.kinds().size()));
        if (shape.isPresent()) {
            groups.computeIfAbsent(shape.get(), unused -> new LinkedHashMap<>()).put(tally, plain.get());
            tally.count(plain.get().records());
        }
        return shape.isPresent();
    }

    private Optional<Shape> shape(LocalCopy file, int width) {
        int columns = source.layout().columns().size();
        List<Integer> inOrder = IntStream.range(0, width).boxed().toList();
        if ((columns == 0 && named.isEmpty()) || !format.parseHeader()) {
            return Optional.of(new Shape(width, inOrder, find(List.of(), width)))
                    .filter(unused -> columns == 0 || columns == width || !format.errorOnColumnCountMismatch());
        }
        try (Records records = RecordSource.text(format, file)) {
            int[] found = source.layout().find(records.header(), false);
            List<Integer> fields =
                    columns == 0 ? inOrder : IntStream.of(found).boxed().toList();
            return Optional.of(new Shape(width, fields, find(records.header(), width)))
                    .filter(shape -> records.header().size() == width
                            && !shape.named().contains(NamedField.AMBIGUOUS)
                            && source.layout().ambiguity(found).isEmpty());
        } catch (IOException e) {
            throw file.failure(e);
        }
    }

    private List<Integer> find(List<String> header, int width) {
        return NamedField.find(named, header).stream()
                .map(index -> index < width ? index : NamedField.MISSING)
                .toList();
    }

    /** Returns the files that have been taken, in batches. */
    List<FileBatch> batches(RecordColumns columns) {
        return groups.entrySet().stream()
                .map(group -> batch(group.getKey(), group.getValue(), columns))
                .toList();
    }

    private FileBatch batch(Shape shape, Map<FileTally, PlainCsvFile> files, RecordColumns columns) {
        List<String> nulls = Stream.concat(Stream.of(""), format.values().nullIf().stream())
                .distinct()
                .toList();
        Plan scan = Plan.Scan.of(new DelimitedFiles(
                files.values().stream().map(PlainCsvFile::path).toList(),
                shape.width(),
                format.punctuation().fieldDelimiter(),
                format.punctuation().quote(),
                PlainCsvFile.skippedLines(format),
                nulls));
        Map<Expr, Integer> fields = new HashMap<>();
        columns.parts()
                .forEach((position, part) -> fields.put(
                        part.reference(),
                        position <= shape.fields().size() ? shape.fields().get(position - 1) : -1));
        Iterator<Integer> indexes = shape.named().iterator();
        columns.named().values().forEach(column -> fields.put(column.reference(), indexes.next()));
        Function<Expr, @Nullable Expr> adapt = expr -> {
            if (expr.equals(columns.rowNumber().reference())) {
                return Exprs.of(ErrorCapture.UNKNOWN_ROW);
            }
            boolean cast = MemberRead.isCast(expr);
            Integer field = fields.get(cast ? expr.operands().get(0) : expr);
            if (field == null || field < 0) {
                return field == null ? null : Exprs.nullOf(expr.type());
            }
            Expr text = scan.output().get(field).reference();
            int kind = kindFor(expr.type());
            return !cast
                    ? text
                    : files.values().stream().allMatch(file -> (file.kinds().get(field) & kind) != 0)
                            ? Operations.castPlainText(text, expr.type(), ((Expr.Call) expr).position())
                            : null;
        };
        return new FileBatch(
                List.copyOf(files.keySet()),
                scan,
                scan.output().get(shape.width()).reference(),
                formula -> Exprs.replace(formula, adapt));
    }

    private static int kindFor(SqlType type) {
        return type.isExact() || type.kind() == SqlType.Kind.DOUBLE
                ? PlainCsvLines.NUMBER
                : type.kind() == SqlType.Kind.DATE ? PlainCsvLines.DATE : 0;
    }
}
