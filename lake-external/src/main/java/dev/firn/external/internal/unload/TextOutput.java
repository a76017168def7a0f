package dev.firn.external.internal.unload;

import dev.firn.api.ErrorCode;
import dev.firn.api.Row;
import dev.firn.api.Rows;
import dev.firn.api.SqlType;
import dev.firn.api.spi.text.ValueText;
import dev.firn.external.FileFormatSpec;
import dev.firn.external.internal.format.Compression;
import dev.firn.external.internal.format.FileFormat;
import dev.firn.sql.spi.json.Json;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.SortKey;
import dev.firn.sql.spi.value.Times;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.commons.io.output.CountingOutputStream;
import org.jspecify.annotations.Nullable;

/** Writes rows as CSV or JSON files. */
final class TextOutput {
    private final UnloadRequest unloading;
    private final FileFormat.Textual format;
    private final Path directory;
    private final List<Column> columns;
    private final Optional<CsvLines> csv;
    private final List<UnloadedFile> drafts = new ArrayList<>();

    TextOutput(UnloadRequest unloading, FileFormat.Textual format, Path directory) {
        this.unloading = unloading;
        this.format = format;
        this.directory = directory;
        this.columns = unloading.rows().output();
        this.csv = format instanceof FileFormat.Csv delimited
                ? Optional.of(new CsvLines(delimited, columns))
                : Optional.empty();
        if (csv.isEmpty() && (columns.size() > 1 || !columns.get(0).type().isJson())) {
            throw unloading
                    .site()
                    .error(
                            ErrorCode.INVALID_STATEMENT,
                            "JSON is unloaded from one and only one column, of type VARIANT, OBJECT or ARRAY")
                    .withRemedy("Select OBJECT_CONSTRUCT(*).");
        }
    }

    List<UnloadedFile> write() throws IOException {
        List<Assignment> values = new ArrayList<>();
        columns.forEach(column -> values.add(Assignment.of(column.name(), modelled(column.reference()))));
        unloading.folder().ifPresent(folder -> values.add(Assignment.of("FOLDER", folder)));
        Plan plan = new Plan.Project(unloading.rows(), values);
        if (unloading.folder().isPresent()) {
            plan = new Plan.Sort(
                    plan,
                    List.of(new SortKey(values.get(columns.size()).column().reference(), false, false)),
                    OptionalLong.empty(),
                    0);
        }
        try (Rows rows = unloading.workspace().query(plan)) {
            Iterator<Row> rest = rows.iterator();
            Optional<Row> next = rest.hasNext() ? Optional.of(rest.next()) : Optional.empty();
            while (next.isPresent()) {
                next = file(next.get(), rest);
            }
        }
        return drafts;
    }

    /** Writes one file, and returns the row that the next one starts with. */
    private Optional<Row> file(Row first, Iterator<Row> rest) throws IOException {
        Path path = directory.resolve(String.valueOf(drafts.size()));
        Optional<Row> next = Optional.of(first);
        long count = 0;
        long plainBytes = 0;
        try (CountingOutputStream file =
                        new CountingOutputStream(new BufferedOutputStream(Files.newOutputStream(path)));
                OutputStream out =
                        new BufferedOutputStream(format.text().compression().create(file))) {
            LineEncoder lines = new LineEncoder(format.text().encoding());
            boolean compressed = format.text().compression() != Compression.NONE;
            if (unloading.header() && csv.isPresent()) {
                plainBytes += lines.write(
                        csv.get()
                                .line(columns.stream()
                                        .<@Nullable String>map(Column::name)
                                        .toList()),
                        out);
            }
            do {
                plainBytes += lines.write(line(next.get()), out);
                count++;
                next = rest.hasNext() ? Optional.of(rest.next()) : Optional.empty();
            } while (next.isPresent()
                    && folder(next.get()).equals(folder(first))
                    && (compressed ? file.getByteCount() : plainBytes) < unloading.targetBytes());
        }
        drafts.add(new UnloadedFile(path, folder(first), count, plainBytes, Files.size(path)));
        return next;
    }

    private Optional<String> folder(Row row) {
        return unloading.folder().map(unused -> row.text(columns.size()));
    }

    private Expr modelled(Expr value) {
        FileFormatSpec.BinaryFormat binary = format.values().binaryFormat();
        Optional<String> model = value.type().kind() != SqlType.Kind.BINARY
                ? format.values().model(value.type())
                : Optional.of(binary == FileFormatSpec.BinaryFormat.UTF8 ? "UTF-8" : binary.name());
        return model.map(text -> unloading.site().call("TO_CHAR", value, Exprs.of(text)))
                .orElse(value);
    }

    private String line(Row row) {
        List<@Nullable String> texts = new ArrayList<>(columns.size());
        for (int i = 0; i < columns.size(); i++) {
            Object value = row.get(i);
            SqlType type = row.fields().get(i).type();
            texts.add(
                    value == null
                            ? null
                            : type.isJson()
                                    ? Json.display((String) value)
                                    : ValueText.of(
                                            value instanceof Temporal time
                                                    ? Times.shown(
                                                            time,
                                                            type,
                                                            unloading
                                                                    .site()
                                                                    .environment()
                                                                    .zone())
                                                    : value));
        }
        return csv.map(lines -> lines.line(texts))
                .orElseGet(() -> Objects.requireNonNullElse(texts.get(0), "null") + "\n");
    }
}
