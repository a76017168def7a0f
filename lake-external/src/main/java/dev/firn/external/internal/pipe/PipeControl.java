package dev.firn.external.internal.pipe;

import dev.firn.api.FirnException;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.external.PipeStatus;
import dev.firn.external.internal.load.FileLoad;
import dev.firn.external.internal.load.RejectionVisibility;
import dev.firn.external.internal.notification.EventInbox;
import dev.firn.statement.spi.StatementContext;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.stream.Stream;

/** Pauses, resumes, refreshes and reports on one pipe, for SQL and the typed API alike. The caller checks privileges. */
record PipeControl(CatalogObject<PipeDefinition> pipe, StatementContext context) {
    /** Stores the pipe as paused or running. Resuming it carries out the refreshes that waited. */
    void setPaused(boolean paused) {
        PipeDefinition before = pipe.definition();
        context.objects().update(pipe.withDefinition(paused ? before.paused(before.deferred()) : before.resumed()));
        if (before.paused() && !paused && !context.isDryRun()) {
            before.deferred().forEach(selection -> new OpenPipe(pipe, context).refresh(selection));
            EventInbox.askForListing(pipe, context);
        }
    }

    /** Loads the selected files and returns their outcomes. A paused pipe only notes the selection. */
    List<FileLoad> refresh(PipeDefinition.Selection selection) {
        PipeDefinition definition = pipe.definition();
        OpenPipe open = new OpenPipe(pipe, context);
        if (context.isDryRun()) {
            open.checkPrefix(selection.prefix());
            return List.of();
        } else if (!definition.paused()) {
            RejectionVisibility values = open.valuesFor(context);
            return open.refresh(selection).stream()
                    .map(load -> values.shown(load, Optional.of(context.reads().all())))
                    .toList();
        }
        // A path that cannot be listed is refused now, and not when the pipe is resumed.
        open.list(selection.prefix());
        context.objects()
                .update(pipe.withDefinition(
                        definition.paused(Stream.concat(definition.deferred().stream(), Stream.of(selection))
                                .distinct()
                                .toList())));
        return List.of();
    }

    /** Returns why the pipe's COPY cannot run, as when its table has been dropped. */
    Optional<String> obstacle() {
        try {
            OpenPipe.check(pipe, context);
            return Optional.empty();
        } catch (FirnException e) {
            return Optional.of(e.problem());
        }
    }

    /** Returns the members of SYSTEM$PIPE_STATUS. */
    SortedMap<String, Object> status() {
        Optional<String> obstacle = obstacle();
        PipeStatus.State state = pipe.definition().paused()
                ? PipeStatus.State.PAUSED
                : obstacle.isPresent() ? PipeStatus.State.STALLED_COMPILATION_ERROR : PipeStatus.State.RUNNING;
        SortedMap<String, Object> status = EventInbox.of(pipe, context)
                .status(state.name(), pipe.definition().subscription().channel(context.objects()));
        obstacle.ifPresent(problem -> status.put("fault", problem));
        if (status.containsKey("error") && !OpenPipe.showsValues(pipe, context)) {
            status.put(
                    "error",
                    "A file was not wholly loaded. The reason is shown only to a role that may read its stage or its table.");
        }
        return status;
    }
}
