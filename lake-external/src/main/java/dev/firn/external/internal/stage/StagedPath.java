package dev.firn.external.internal.stage;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Name;
import dev.firn.api.Row;
import dev.firn.catalog.spi.access.ValueSource;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.object.Privilege;
import dev.firn.external.FileFormatSpec;
import dev.firn.external.internal.format.FileFormat;
import dev.firn.external.internal.format.FormatChoice;
import dev.firn.external.internal.format.FormatOptions;
import dev.firn.external.internal.read.record.ListingColumns;
import dev.firn.sql.spi.syntax.Options;
import dev.firn.sql.spi.syntax.Place;
import dev.firn.sql.spi.syntax.StageReference;
import dev.firn.statement.spi.StatementContext;
import java.util.List;
import java.util.Optional;

/**
 * A path in a stage of any kind, or at a URL, as one statement sees it.
 *
 * @param path a prefix of the paths of files
 * @param format the stage's own
 * @param stage if it is a named one
 */
public record StagedPath(
        StageFiles files, String path, Optional<FormatChoice> format, Optional<CatalogObject<?>> stage) {
    private static final int MAX_NAMED_FILES = 1000;

    public static StagedPath of(StageReference reference, StatementContext context) {
        if (reference.isOfUser() || reference.table().isPresent()) {
            noteUnnamed(context);
        }
        if (reference.isOfUser()) {
            return new StagedPath(InternalStages.ofUser(context), reference.path(), Optional.empty(), Optional.empty());
        } else if (reference.table().isPresent()) {
            return new StagedPath(
                    InternalStages.of(
                            context.require(Kinds.TABLE, reference.table().get(), Privilege.OWNERSHIP), context),
                    reference.path(),
                    Optional.empty(),
                    Optional.empty());
        }
        CatalogObject<StageDefinition> object = StageDefinition.require(reference, context);
        context.reads().add(object);
        StageDefinition stage = object.definition();
        return new StagedPath(
                stage.external().isPresent() ? stage.open(context).of(object) : InternalStages.of(object, context),
                reference.path(),
                stage.format(),
                Optional.of(object));
    }

    /** Opens a place. For a URL, it reads the options that say how to reach it. */
    public static StagedPath of(Place place, Options options, StatementContext context) {
        if (place instanceof StageReference reference) {
            return of(reference, context);
        }
        String url = ((Place.Url) place).text();
        int folder = url.lastIndexOf('/') + 1;
        int end = url.startsWith("://", folder - 3) ? url.length() : folder;
        return place.position().locate(() -> {
            noteUnnamed(context);
            requireCreateStage(context);
            StageDefinition stage = StageAccess.read(url.substring(0, end), Optional.empty(), options)
                    .define(Optional.empty(), options::position, context);
            // Without an integration nothing bounds a URL: whoever may name it may name where its links lead.
            StageFiles files = stage.integration().isPresent()
                    ? stage.open(context)
                    : StageFiles.external(context.engine().catalog().volumes().open(stage.location()), List.of());
            return new StagedPath(files, url.substring(end), Optional.empty(), Optional.empty());
        });
    }

    /** Records a read of files that belong to no named stage. Only the current role may see their values in errors. */
    private static void noteUnnamed(StatementContext context) {
        context.reads().add(List.of(ValueSource.ofRole(context.session().actor().role())));
    }

    /** A URL acts as a stage for one statement, so it takes the privilege to create a stage. */
    private static void requireCreateStage(StatementContext context) {
        List<String> path = context.session().path();
        if (context.rights().active().contains(Kinds.ACCOUNTADMIN)) {
            return;
        }
        Optional<Name> schema =
                Optional.of(path).filter(parts -> parts.size() == 2).map(Name::new);
        schema.flatMap(name -> context.objects().find(Kinds.SCHEMA, name))
                .ifPresentOrElse(
                        found -> context.rights().require(found, StageDefinition.KIND.creation()),
                        context.rights()::requireAccountAdmin);
    }

    /** Reads FILE_FORMAT, and without it gives the stage's format, or else plain CSV. */
    public FileFormat format(Options options, StatementContext context) {
        return FormatChoice.read(options, context)
                .or(this::format)
                .map(choice -> choice.resolve(context.objects()))
                .orElseGet(() -> FormatOptions.defaults(FileFormatSpec.Type.CSV));
    }

    /** Returns the files under the path that a filter takes, without markers and empty files. */
    public List<Row> data(FileFilter filter) {
        return files.list(path).stream().filter(file -> takes(filter, file)).toList();
    }

    /** Tells whether a file holds data, and its name or its URL matches a filter. */
    private boolean takes(FileFilter filter, Row file) {
        String name = ListingColumns.name(file);
        return files.file(file).size() > 0
                && (filter.holdsData(name)
                        || (filter.holdsData(files.url(name))
                                && filter.pattern().isPresent()));
    }

    /** Returns the paths that the names of a FILES list stand for. */
    public List<String> named(List<String> names) {
        if (names.size() > MAX_NAMED_FILES) {
            throw ErrorCode.LIMIT_EXCEEDED
                    .error("FILES has more than " + MAX_NAMED_FILES + " names")
                    .withRemedy("Use a path or a PATTERN.");
        }
        return names.stream()
                .distinct()
                .map(name -> path + (path.isEmpty() || path.endsWith("/") ? name.replaceFirst("^/", "") : name))
                .toList();
    }

    /** Returns the error for a path in a FILES list at which there is no file. */
    public FirnException missing(String named) {
        Optional<String> protection = files.protection(files.location(named));
        if (protection.isPresent()) {
            return ErrorCode.OBJECT_NOT_FOUND
                    .error("File " + files.url(files.name(named)) + " is not in the stage, as " + protection.get())
                    .on(named);
        }
        return ErrorCode.OBJECT_NOT_FOUND
                .error("File " + files.url(files.name(named)) + " was not found")
                .on(named)
                .withRemedy(
                        path.isEmpty() || path.endsWith("/")
                                ? "Check FILES against LIST."
                                : "A name is put after the path as it is, so end the path with a slash.");
    }
}
