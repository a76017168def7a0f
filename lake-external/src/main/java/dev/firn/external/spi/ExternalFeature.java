package dev.firn.external.spi;

import dev.firn.api.Name;
import dev.firn.external.LoadOptions;
import dev.firn.external.LoadedFile;
import dev.firn.external.internal.format.FormatStatements;
import dev.firn.external.internal.infer.InferSchema;
import dev.firn.external.internal.load.CopyIntoTable;
import dev.firn.external.internal.loader.LocalLoad;
import dev.firn.external.internal.notification.Notifications;
import dev.firn.external.internal.pipe.AutoIngest;
import dev.firn.external.internal.pipe.PipeStatements;
import dev.firn.external.internal.stage.StageStatements;
import dev.firn.external.internal.table.AutoRefresh;
import dev.firn.external.internal.table.ExternalTableStatements;
import dev.firn.external.internal.unload.CopyIntoLocation;
import dev.firn.sql.spi.parse.Parser;
import dev.firn.statement.spi.Feature;
import dev.firn.statement.spi.Registry;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.StatementRunner;
import java.nio.file.Path;
import java.util.List;

/** Stages, file formats, COPY, external tables and pipes, and what else the runtime calls of them. */
public final class ExternalFeature implements Feature {
    private static final Notifications NOTIFICATIONS = new Notifications(List.of(new AutoRefresh(), new AutoIngest()));

    @Override
    public void install(Registry registry) {
        ExternalTableStatements.install(registry);
        PipeStatements.install(registry);
        StageStatements.install(registry);
        FormatStatements.install(registry);
        CopyIntoTable.install(registry);
        CopyIntoLocation.install(registry);
        InferSchema.install(registry);
        NOTIFICATIONS.install(registry);
    }

    /** Takes the body of a webhook for a notification integration, and returns how many tables and pipes it concerns. */
    public static int receive(Name integration, String body, StatementContext context) {
        return NOTIFICATIONS.receive(integration, body, context);
    }

    /** Loads local files into a table, as {@code Session.load} does. */
    public static List<LoadedFile> load(Name table, List<Path> files, LoadOptions options, StatementRunner runner) {
        return new LocalLoad(table, files, LocalLoad.options(options)).run(runner);
    }

    /** As the other, with the options of a file format and of COPY as SQL writes them. */
    public static List<LoadedFile> load(Name table, List<Path> files, String options, StatementRunner runner) {
        return new LocalLoad(table, files, Parser.options(options)).run(runner);
    }
}
