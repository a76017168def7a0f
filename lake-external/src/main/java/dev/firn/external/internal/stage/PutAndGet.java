package dev.firn.external.internal.stage;

import dev.firn.api.ErrorCode;
import dev.firn.api.Row;
import dev.firn.catalog.spi.upkeep.ProtectedFiles;
import dev.firn.external.internal.format.Compression;
import dev.firn.external.internal.read.record.ListingColumns;
import dev.firn.sql.spi.syntax.Options;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.spi.Listing;
import dev.firn.statement.spi.Registry;
import dev.firn.statement.spi.Result;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.StatementHandler;
import dev.firn.volume.spi.LocalFiles;
import dev.firn.volume.spi.NewFiles;
import dev.firn.volume.spi.location.Urls;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** PUT and GET, between the disk of this process and an internal stage. */
final class PutAndGet {
    private static final Pattern COLUMNAR = Pattern.compile("(?s)PAR1.*|ORC.*\\p{Cntrl}.*|Obj\1.*");

    private enum Source {
        AUTO_DETECT,
        GZIP,
        BZ2,
        BROTLI,
        ZSTD,
        DEFLATE,
        RAW_DEFLATE,
        NONE
    }

    private record Upload(
            Path source,
            String target,
            long sourceSize,
            long targetSize,
            String sourceCompression,
            String targetCompression,
            boolean skipped) {}

    private PutAndGet() {}

    static void install(Registry registry) {
        registry.statement(Statement.Transfer.class, StatementHandler.Effect.WRITE, PutAndGet::put, "PUT");
        registry.statement(Statement.Transfer.class, StatementHandler.Effect.READ, PutAndGet::get, "GET");
    }

    private static Result put(Statement.Transfer put, StatementContext context) {
        Options options = new Options(put.options(), put.position());
        StagedPath staged = internal(put, options, context);
        boolean compresses = options.flag("AUTO_COMPRESS").orElse(true);
        boolean overwrites = options.flag("OVERWRITE").orElse(false);
        Source declared = options.choice("SOURCE_COMPRESSION", Source.class).orElse(Source.AUTO_DETECT);
        options.finish();
        String folder = Urls.asFolder(staged.path());
        List<Upload> uploads = new ArrayList<>();
        Map<Path, String> locations = new HashMap<>();
        try {
            List<Path> sources = sources(put);
            requireOrdinary(sources, put, context);
            if (context.isDryRun()) {
                return Result.done();
            }
            try (NewFiles drafts =
                    staged.files().volume().newFiles(staged.files().location(""))) {
                for (Path source : sources) {
                    context.workspace().cancellation().check();
                    String compression = declared == Source.AUTO_DETECT ? detect(source) : declared.name();
                    Compression added = compresses && compression.equals("NONE") ? Compression.GZIP : Compression.NONE;
                    String target = source.getFileName() + added.extension();
                    String location = staged.files().location(folder + target);
                    if (locations.containsValue(location)) {
                        throw ErrorCode.INVALID_ARGUMENT
                                .error("Two of the files would be staged as " + target)
                                .withRemedy("PUT them under different paths.");
                    }
                    boolean skipped =
                            !overwrites && staged.files().find(folder + target).isPresent();
                    Path draft = drafts.directory().resolve(String.valueOf(uploads.size()));
                    if (!skipped) {
                        copy(source, added, draft);
                        locations.put(draft, location);
                    }
                    uploads.add(new Upload(
                            source,
                            target,
                            Files.size(source),
                            skipped ? 0 : Files.size(draft),
                            compression,
                            added == Compression.NONE ? compression : added.name(),
                            skipped));
                }
                staged.files().publish(drafts, locations, overwrites, context);
            }
        } catch (IOException e) {
            throw ErrorCode.STORAGE_FAILURE
                    .error("Cannot read " + put.local())
                    .withRemedy("Check that this process may read it.")
                    .causedBy(e);
        }
        return new Listing<Upload>()
                .text("source", upload -> upload.source().getFileName())
                .text("target", Upload::target)
                .number("source_size", Upload::sourceSize)
                .number("target_size", Upload::targetSize)
                .text("source_compression", Upload::sourceCompression)
                .text("target_compression", Upload::targetCompression)
                .text("status", upload -> upload.skipped() ? "SKIPPED" : "UPLOADED")
                .text(
                        "message",
                        upload -> upload.skipped()
                                ? "A file of this name is staged already. Set OVERWRITE = TRUE to replace it."
                                : "")
                .result(uploads);
    }

    private static void copy(Path source, Compression compression, Path target) throws IOException {
        try (OutputStream file = new BufferedOutputStream(Files.newOutputStream(target));
                OutputStream out = compression.create(file)) {
            Files.copy(source, out);
        }
    }

    /** Returns a file's compression, or its type if it is Parquet, ORC or Avro, which PUT must not compress again. */
    private static String detect(Path source) throws IOException {
        try (BufferedInputStream in = new BufferedInputStream(Files.newInputStream(source))) {
            Compression compression = Compression.detect(in, source.toString());
            String start = new String(in.readNBytes(16), StandardCharsets.ISO_8859_1).replaceAll("[\\r\\n\\t]", " ");
            return COLUMNAR.matcher(start).matches()
                    ? start.startsWith("P") ? "PARQUET" : start.startsWith("OR") ? "ORC" : "AVRO"
                    : compression.name();
        }
    }

    /** Only {@code *} and {@code ?} are wildcards, and a file that has the very name is taken alone. */
    private static List<Path> sources(Statement.Transfer put) throws IOException {
        List<Path> found = new ArrayList<>();
        String text = local(put);
        if (text.matches("(?s).*[*?].*")) {
            int cut = text.substring(0, text.split("[*?]", -1)[0].length()).lastIndexOf('/') + 1;
            Path folder = Path.of(text.substring(0, cut)).toAbsolutePath();
            String rest = text.substring(cut);
            Pattern glob = Pattern.compile(
                    Pattern.quote(rest).replace("*", "\\E[^/]*\\Q").replace("?", "\\E[^/]\\Q"));
            if (Files.isDirectory(folder)) {
                try (Stream<Path> files = Files.walk(folder, rest.split("/").length, FileVisitOption.FOLLOW_LINKS)) {
                    files.filter(Files::isRegularFile)
                            .filter(file -> glob.matcher(
                                            folder.relativize(file).toString().replace(File.separatorChar, '/'))
                                    .matches())
                            .sorted()
                            .forEach(found::add);
                }
            }
            found.stream()
                    .filter(file -> folder.relativize(file).toString().equals(rest))
                    .findFirst()
                    .ifPresent(exact -> found.retainAll(List.of(exact)));
        } else if (Files.isRegularFile(Path.of(text))) {
            found.add(Path.of(text));
        }
        if (found.isEmpty()) {
            throw ErrorCode.OBJECT_NOT_FOUND
                    .error("File " + put.local() + " does not exist")
                    .at(put.position())
                    .withRemedy("To take the files of a folder, end the path in /*.");
        }
        return found;
    }

    private static Result get(Statement.Transfer get, StatementContext context) {
        Options options = new Options(get.options(), get.position());
        StagedPath staged = internal(get, options, context);
        List<Row> files = FileCommands.matching(staged, options, context);
        Path folder = Path.of(local(get));
        if (context.isDryRun()) {
            return Result.done();
        }
        Function<Row, String> base = file ->
                ListingColumns.name(file).substring(ListingColumns.name(file).lastIndexOf('/') + 1);
        if (files.isEmpty()) {
            throw ErrorCode.OBJECT_NOT_FOUND
                    .error("No staged file matches")
                    .at(get.location().position())
                    .withRemedy("Check the path and the PATTERN against LIST.");
        } else if (files.stream().map(base).distinct().count() < files.size()) {
            throw ErrorCode.INVALID_ARGUMENT
                    .error("Files in different folders of the stage have one name, and GET keeps no folders")
                    .withRemedy("GET one folder at a time.");
        }
        requireOrdinary(files.stream().map(base).map(folder::resolve).toList(), get, context);
        try (LocalFiles copies = staged.files()
                .volume()
                .fetchListed(files.stream().map(staged.files()::file).toList())) {
            Files.createDirectories(folder);
            for (int i = 0; i < files.size(); i++) {
                try (InputStream in = Files.newInputStream(copies.paths().get(i))) {
                    Files.copy(in, folder.resolve(base.apply(files.get(i))), StandardCopyOption.REPLACE_EXISTING);
                }
            }
        } catch (IOException e) {
            throw ErrorCode.STORAGE_FAILURE
                    .error("Cannot write to " + get.local())
                    .withRemedy("Check that it is a folder that this process may write.")
                    .causedBy(e);
        }
        return new Listing<Row>()
                .text("file", base::apply)
                .number("size", file -> staged.files().file(file).size())
                .text("status", file -> "DOWNLOADED")
                .text("message", file -> "")
                .result(files);
    }

    /** No privilege lets the files of a table or a lakehouse be read or replaced this way. */
    private static void requireOrdinary(List<Path> files, Statement.Transfer transfer, StatementContext context) {
        ProtectedFiles protectedFiles =
                ProtectedFiles.local(context.engine().catalog().volumes());
        for (Path file : files) {
            protectedFiles.reason(Urls.of(file.toAbsolutePath())).ifPresent(reason -> {
                throw ErrorCode.NOT_AUTHORIZED
                        .error(transfer.command() + " cannot touch " + file + ", as " + reason)
                        .at(transfer.position())
                        .withRemedy("Name a folder outside it.");
            });
        }
    }

    private static StagedPath internal(Statement.Transfer transfer, Options options, StatementContext context) {
        // Volumes always transfer files in parallel, so the option is only checked.
        options.integer("PARALLEL", 1, 99);
        StagedPath staged = StagedPath.of(transfer.location(), context);
        if (!staged.files().isInternal()) {
            throw ErrorCode.WRONG_OBJECT_KIND
                    .error(transfer.command() + " needs an internal stage, and this one is external")
                    .at(transfer.location().position())
                    .withRemedy("Use the tools of its storage.");
        }
        return staged;
    }

    private static String local(Statement.Transfer transfer) {
        String url = transfer.local();
        if (!url.regionMatches(true, 0, "file://", 0, "file://".length()) || url.indexOf('\0') >= 0) {
            throw ErrorCode.INVALID_ARGUMENT
                    .error("The local path of " + transfer.command() + " must be a URL that starts with file://")
                    .at(transfer.position());
        }
        String path = url.substring("file://".length());
        return path.startsWith("~/") ? System.getProperty("user.home") + path.substring(1) : path;
    }
}
