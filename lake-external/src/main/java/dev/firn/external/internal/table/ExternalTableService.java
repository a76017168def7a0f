package dev.firn.external.internal.table;

import dev.firn.api.Name;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.ObjectKind;
import dev.firn.external.ExternalTableSpec;
import dev.firn.external.ExternalTableSpec.PartitionType;
import dev.firn.external.FileRegistration;
import dev.firn.external.internal.notification.EventInbox;
import dev.firn.external.internal.notification.Subscription;
import dev.firn.external.internal.stage.StageAccess;
import dev.firn.external.internal.table.ExternalTableDefinition.Location;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.ddl.Declaration;
import dev.firn.statement.spi.ddl.ObjectService;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Creates and changes external tables. */
final class ExternalTableService implements ObjectService<ExternalTableDefinition, ExternalTableSpec> {
    private static final Logger LOG = LoggerFactory.getLogger(ExternalTableService.class);

    @Override
    public ObjectKind<ExternalTableDefinition> kind() {
        return ExternalTableDefinition.KIND;
    }

    @Override
    public void create(Declaration<ExternalTableDefinition, ExternalTableSpec> declaration) {
        DefinitionDraft draft = new DefinitionDraft(declaration, Optional.empty());
        CatalogObject<ExternalTableDefinition> table = declaration.create(draft.definition());
        FileRegistry.create(table, draft.partitionTypes(), declaration.context());
        if (lists(declaration)) {
            noteFailures(new RegistryUpdate(table, declaration.context()).refresh(""), declaration);
        }
    }

    @Override
    public void alter(
            CatalogObject<ExternalTableDefinition> existing,
            Declaration<ExternalTableDefinition, ExternalTableSpec> declaration) {
        StatementContext context = declaration.context();
        ExternalTableDefinition before = existing.definition();
        ExternalTableDefinition after = new DefinitionDraft(declaration, Optional.of(before)).definition();
        CatalogObject<ExternalTableDefinition> table = declaration.update(existing, after);
        if (!after.equals(before) && after.autoRefresh()) {
            EventInbox.askForListing(table, context);
        }
        if (!after.pattern().equals(before.pattern()) && !context.isDryRun()) {
            RegistryUpdate update = new RegistryUpdate(table, context);
            noteFailures(lists(declaration) ? update.refresh("") : update.removeUnmatched(), declaration);
        }
    }

    /** REFRESH_ON_CREATE is TRUE by default, so it is no error beside user-specified partitions, which are never listed. */
    private static boolean lists(Declaration<ExternalTableDefinition, ExternalTableSpec> declaration) {
        return declaration.spec().refreshOnCreate()
                && !declaration.spec().partitionType().equals(Optional.of(PartitionType.USER_SPECIFIED))
                && !declaration.context().isDryRun();
    }

    private static void noteFailures(List<FileRegistration> outcomes, Declaration<?, ?> declaration) {
        List<FileRegistration> failed = outcomes.stream()
                .filter(outcome -> outcome.status() == FileRegistration.Status.REGISTER_FAILED)
                .toList();
        if (!failed.isEmpty()) {
            String note = " It has " + failed.size() + " of its files left out, such as "
                    + failed.get(0).file() + ". " + failed.get(0).description();
            declaration.note(note);
            if (declaration.source().text().isEmpty()) {
                LOG.warn("External table {}:{}", declaration.name(), note);
            }
        }
    }

    @Override
    public ExternalTableSpec describe(CatalogObject<ExternalTableDefinition> object, StatementContext context) {
        ExternalTableDefinition table = object.definition();
        Location location = table.location();
        ExternalTableSpec spec = ExternalTableSpec.named(object.name().toString());
        spec = location.stage().isPresent()
                ? spec.atStage(
                        location.stage().get().currentName(context.objects()).toString(), location.folder())
                : at(spec, StageAccess.of(location.unnamedStage().orElseThrow(), object, context));
        spec = table.format().describe(spec::format, spec::format, context);
        spec = table.pattern().map(spec::pattern).orElse(spec);
        spec = table.partitionType().map(spec::partitionType).orElse(spec);
        spec = table.pathTemplate().map(spec::partitionsFromPath).orElse(spec);
        spec = table.onError().map(spec::onError).orElse(spec);
        spec = spec.autoRefresh() == table.autoRefresh() ? spec : spec.autoRefresh(table.autoRefresh());
        Stream<String> partitions = table.is(PartitionType.HIVE)
                ? table.withPathColumns(table.partitionedBy()).stream()
                : table.partitionedBy().stream()
                        .filter(name -> !table.readsPath(table.column(name).orElseThrow()));
        return subscribed(spec, table.subscription(), context)
                .partitionBy(partitions.map(Name::quote).toArray(String[]::new))
                .columns(table.columns().stream()
                        .map(column -> DeclaredColumns.describe(column, table))
                        .toList());
    }

    static ExternalTableSpec at(ExternalTableSpec spec, StageAccess access) {
        ExternalTableSpec placed = spec.at(access.storage());
        return access.integration()
                .map(name -> placed.storageIntegration(name.toString()))
                .orElse(placed);
    }

    static ExternalTableSpec subscribed(ExternalTableSpec spec, Subscription subscription, StatementContext context) {
        ExternalTableSpec polled =
                subscription.pollInterval().map(spec::pollInterval).orElse(spec);
        return subscription
                .integrationName(context)
                .map(polled::notificationIntegration)
                .orElse(polled);
    }
}
