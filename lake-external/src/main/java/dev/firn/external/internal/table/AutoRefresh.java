package dev.firn.external.internal.table;

import dev.firn.catalog.spi.job.Lease;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Notes;
import dev.firn.catalog.spi.object.ObjectKind;
import dev.firn.external.FileRegistration;
import dev.firn.external.internal.notification.SubscriberKind;
import dev.firn.external.internal.notification.Subscription;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.StatementHandler;
import dev.firn.statement.spi.StatementRunner;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Keeps the registries of external tables up with their files. */
public final class AutoRefresh implements SubscriberKind<ExternalTableDefinition> {
    private static final Notes.Kind<Failed> FAILED = new Notes.Kind<>("failed-files", Failed.class);

    /** The files that cannot be registered. Every listing finds them again, and they are reported once. */
    record Failed(Set<String> names) {}

    @Override
    public ObjectKind<ExternalTableDefinition> kind() {
        return ExternalTableDefinition.KIND;
    }

    @Override
    public Optional<Subscription> subscription(ExternalTableDefinition definition) {
        return Optional.of(definition.subscription()).filter(each -> definition.autoRefresh());
    }

    @Override
    public String prefix(ExternalTableDefinition definition) {
        return definition.location().url();
    }

    @Override
    public List<String> catchUp(
            CatalogObject<ExternalTableDefinition> listed,
            Optional<List<String>> paths,
            StatementRunner runner,
            Lease lease) {
        return runner.run(
                StatementHandler.Effect.WRITE,
                context -> context.objects()
                        .byId(kind(), listed.id())
                        .filter(table -> table.definition().autoRefresh())
                        .map(table -> refresh(table, paths, context.with(SubscriberKind.owning(table, context))))
                        .orElse(List.of()));
    }

    private static List<String> refresh(
            CatalogObject<ExternalTableDefinition> table, Optional<List<String>> paths, StatementContext context) {
        Notes notes = context.transaction().objects().notes();
        Set<String> known = notes.get(FAILED, table).map(Failed::names).orElse(Set.of());
        Set<String> failed = new TreeSet<>(paths.isPresent() ? known : Set.of());
        List<FileRegistration> news = new ArrayList<>();
        List<String> leftOut = new ArrayList<>();
        RegistryUpdate registration = new RegistryUpdate(table, context);
        for (FileRegistration outcome : registration.catchUp(paths)) {
            if (outcome.status() == FileRegistration.Status.REGISTER_SKIPPED) {
                // It is still being written, and a later listing finds it again.
                continue;
            }
            if (outcome.status() != FileRegistration.Status.REGISTER_FAILED) {
                news.add(outcome);
            } else if (failed.add(outcome.file()) && !known.contains(outcome.file())) {
                news.add(outcome);
                leftOut.add("File " + outcome.file() + " was not registered. " + outcome.description());
            }
        }
        registration.recorded(news);
        if (!failed.equals(known)) {
            notes.put(FAILED, table, new Failed(failed));
        }
        return leftOut;
    }
}
