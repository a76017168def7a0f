package dev.firn.external.internal;

import dev.firn.external.internal.format.FileFormatDefinition;
import dev.firn.external.internal.format.FormatStatements;
import dev.firn.external.internal.infer.InferSchema;
import dev.firn.external.internal.load.CopyIntoTable;
import dev.firn.external.internal.notification.NotificationIntegration;
import dev.firn.external.internal.notification.Notifications;
import dev.firn.external.internal.pipe.AutoIngest;
import dev.firn.external.internal.pipe.PipeDefinition;
import dev.firn.external.internal.pipe.PipeStatements;
import dev.firn.external.internal.stage.StageDefinition;
import dev.firn.external.internal.stage.StageStatements;
import dev.firn.external.internal.stage.StorageIntegration;
import dev.firn.external.internal.table.AutoRefresh;
import dev.firn.external.internal.table.ExternalTableDefinition;
import dev.firn.external.internal.table.ExternalTableStatements;
import dev.firn.external.internal.unload.CopyIntoLocation;
import dev.firn.statement.spi.Cloner;
import dev.firn.statement.spi.Feature;
import dev.firn.statement.spi.Registry;
import dev.firn.statement.spi.travel.Clones;
import java.util.List;

/** Stages, file formats and external tables. */
public final class ExternalFeature implements Feature {
    public static final Notifications NOTIFICATIONS = new Notifications(List.of(new AutoRefresh(), new AutoIngest()));

    @Override
    public void install(Registry registry) {
        registry.kind(ExternalTableDefinition.KIND);
        registry.kind(PipeDefinition.KIND);
        registry.kind(StageDefinition.KIND);
        registry.kind(FileFormatDefinition.KIND);
        registry.kind(StorageIntegration.KIND);
        registry.kind(NotificationIntegration.KIND);
        FormatStatements.install(registry);
        StageStatements.install(registry);
        CopyIntoTable.install(registry);
        CopyIntoLocation.install(registry);
        InferSchema.install(registry);
        ExternalTableStatements.install(registry);
        PipeStatements.install(registry);
        NOTIFICATIONS.install(registry);
        Clones.install(registry, FileFormatDefinition.KIND);

        registry.cloner(ExternalTableDefinition.KIND, Cloner.NEVER);
    }
}
