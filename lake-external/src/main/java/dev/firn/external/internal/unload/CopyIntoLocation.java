package dev.firn.external.internal.unload;

import dev.firn.api.ErrorCode;
import dev.firn.api.SqlType;
import dev.firn.catalog.spi.session.StreamConsumption;
import dev.firn.external.FileFormatSpec;
import dev.firn.external.internal.format.FileFormat;
import dev.firn.external.internal.load.CopyOptions;
import dev.firn.external.internal.stage.StagedPath;
import dev.firn.sql.spi.function.CallSite;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import dev.firn.sql.spi.resolve.BoundFrom;
import dev.firn.sql.spi.resolve.Scope;
import dev.firn.sql.spi.syntax.Options;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.sql.spi.syntax.TableReference;
import dev.firn.statement.spi.Listing;
import dev.firn.statement.spi.Registry;
import dev.firn.statement.spi.Result;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.StatementHandler;
import dev.firn.volume.spi.NewFiles;
import dev.firn.volume.spi.location.Urls;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Collectors;

/** One run of COPY INTO a location. Every file is written before any is published. */
public final class CopyIntoLocation {
    private static final long DEFAULT_FILE_BYTES = 16L << 20;
    private static final String MAX_FILE_SIZE = "MAX_FILE_SIZE";

    private final Statement.CopyIntoLocation statement;
    private final StatementContext context;
    private final Options options;
    private final StagedPath place;
    private final FileFormat format;
    private final boolean header;
    private final boolean single;
    private final boolean overwrite;
    private final boolean withQueryId;
    private final boolean detailed;
    private final Optional<Long> maxBytes;
    private final boolean validates;

    private enum Validation {
        RETURN_ROWS
    }

    private record Unloaded(String path, UnloadedFile draft) {}

    private CopyIntoLocation(Statement.CopyIntoLocation statement, StatementContext context) {
        this.statement = statement;
        this.context = context;
        this.options = new Options(statement.options(), statement.position());
        this.place = StagedPath.of(statement.place(), options, context);
        this.format = place.format(options, context);
        this.header = options.flag("HEADER").orElse(false);
        this.single = options.flag("SINGLE").orElse(false);
        this.overwrite = options.flag("OVERWRITE").orElse(false);
        this.withQueryId =
                options.flag("INCLUDE_QUERY_ID").orElse(statement.partitionBy().isPresent());
        this.detailed = options.flag("DETAILED_OUTPUT").orElse(false);
        this.maxBytes = CopyOptions.bytes(MAX_FILE_SIZE, options);
        this.validates = options.choice("VALIDATION_MODE", Validation.class).isPresent();
        options.finish();
        if (!List.of(FileFormatSpec.Type.CSV, FileFormatSpec.Type.JSON, FileFormatSpec.Type.PARQUET)
                .contains(format.type())) {
            throw options.invalid("FILE_FORMAT", "cannot be " + format.type() + ": only CSV, JSON and PARQUET unload");
        } else if (statement.partitionBy().isPresent() && (single || overwrite || !withQueryId)) {
            throw options.invalid(
                    single ? "SINGLE" : overwrite ? "OVERWRITE" : "INCLUDE_QUERY_ID",
                    "cannot be set so beside PARTITION BY");
        } else if (withQueryId && (single || overwrite)) {
            throw options.invalid(single ? "SINGLE" : "OVERWRITE", "cannot stand beside INCLUDE_QUERY_ID");
        } else if (maxBytes.filter(bytes -> bytes < 1 || bytes > 5L << 30).isPresent()) {
            throw options.invalid(MAX_FILE_SIZE, "must be from 1 byte to 5 GB");
        }
    }

    public static void install(Registry registry) {
        registry.statement(
                Statement.CopyIntoLocation.class,
                StatementHandler.Effect.WRITE,
                (statement, context) -> new CopyIntoLocation(statement, context).run(),
                "COPY INTO LOCATION");
    }

    private Result run() {
        Plan rows;
        Scope scope;
        if (statement.source() instanceof TableReference.Derived derived) {
            rows = context.binder().query(derived.query());
            scope = Scope.of(rows.output());
        } else {
            BoundFrom table = context.binder().from(List.of(statement.source()));
            scope = table.scope();
            rows = Plans.select(
                    table.plan(),
                    scope.visible().stream().map(Scope.Entry::column).toList());
        }
        if (validates) {
            StreamConsumption.of(context.transaction()).decline();
            return context.unlessDryRun(() -> Result.of(context.workspace().query(rows)));
        }
        CallSite site = context.binder().site(statement.position());
        Optional<Expr> folder = statement
                .partitionBy()
                .map(node -> site.call(
                        "COALESCE",
                        site.cast(context.binder().expression(node, scope), SqlType.VARCHAR),
                        Exprs.of("__NULL__")));
        UnloadRequest unloading = new UnloadRequest(
                rows,
                folder,
                header,
                single ? Long.MAX_VALUE : maxBytes.orElse(DEFAULT_FILE_BYTES),
                site,
                context.workspace());
        return context.unlessDryRun(() -> write(unloading));
    }

    private Result write(UnloadRequest unloading) {
        try (NewFiles drafts = place.files().volume().newFiles(place.files().location(""))) {
            List<UnloadedFile> written = format instanceof FileFormat.Parquet parquet
                    ? ParquetOutput.write(unloading, parquet, drafts.directory())
                    : new TextOutput(unloading, (FileFormat.Textual) format, drafts.directory()).write();
            List<Unloaded> files = new ArrayList<>();
            written.forEach(draft -> files.add(new Unloaded(path(draft, files.size()), draft)));
            check(files);
            Map<Path, String> locations = files.stream()
                    .collect(Collectors.toMap(
                            file -> file.draft().path(), file -> place.files().location(file.path())));
            place.files().publish(drafts, locations, overwrite, context);
            return result(files);
        } catch (IOException e) {
            throw ErrorCode.STORAGE_FAILURE
                    .error("Cannot write the unloaded files")
                    .withRemedy("Check that the storage has room.")
                    .causedBy(e);
        }
    }

    private String path(UnloadedFile draft, int number) {
        String path = place.path();
        if (draft.folder().isPresent()) {
            path = Urls.asFolder(path) + Urls.asFolder(draft.folder().get());
        }
        String prefix = path.isEmpty() || path.endsWith("/") ? path + "data" : path;
        return single ? prefix : prefix + (withQueryId ? "_" + context.queryId() : "") + "_0_0_" + number + extension();
    }

    private String extension() {
        if (format instanceof FileFormat.Textual textual) {
            FileFormat.Text text = textual.text();
            return text.fileExtension().isEmpty()
                    ? "." + format.type().name().toLowerCase(Locale.ROOT)
                            + text.compression().extension()
                    : "." + text.fileExtension();
        }
        return ((FileFormat.Parquet) format).compression() == FileFormat.Parquet.Codec.NONE
                ? ".parquet"
                : ".snappy.parquet";
    }

    private void check(List<Unloaded> files) {
        for (Unloaded file : files) {
            if (single && file.draft().bytes() > maxBytes.orElse(Long.MAX_VALUE)) {
                throw options.invalid(
                        MAX_FILE_SIZE, "is less than the " + file.draft().bytes() + " bytes of the single file");
            } else if (!overwrite
                    && !withQueryId
                    && place.files().find(file.path()).isPresent()) {
                throw ErrorCode.OBJECT_EXISTS
                        .error("File " + place.files().url(place.files().name(file.path())) + " already exists")
                        .at(statement.place().position())
                        .withRemedy("Set OVERWRITE = TRUE or INCLUDE_QUERY_ID = TRUE, or use another path.");
            }
        }
    }

    private Result result(List<Unloaded> files) {
        long rows = files.stream().mapToLong(file -> file.draft().rows()).sum();
        if (detailed) {
            return new Result(
                    new Listing<Unloaded>()
                            .text(
                                    "FILE_NAME",
                                    file -> file.path().substring(place.path().lastIndexOf('/') + 1))
                            .number("FILE_SIZE", file -> file.draft().bytes())
                            .number("ROW_COUNT", file -> file.draft().rows())
                            .result(files)
                            .rows(),
                    OptionalLong.of(rows));
        }
        Map<String, Long> counts = new LinkedHashMap<>();
        counts.put("rows_unloaded", rows);
        counts.put(
                "input_bytes",
                files.stream().mapToLong(file -> file.draft().plainBytes()).sum());
        counts.put(
                "output_bytes",
                files.stream().mapToLong(file -> file.draft().bytes()).sum());
        return Result.counts(counts, rows);
    }
}
