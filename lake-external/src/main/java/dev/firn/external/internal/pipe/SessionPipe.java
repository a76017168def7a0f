package dev.firn.external.internal.pipe;

import dev.firn.api.Name;
import dev.firn.catalog.spi.object.Privilege;
import dev.firn.external.LoadedFile;
import dev.firn.external.Pipe;
import dev.firn.external.PipeSpec;
import dev.firn.external.PipeStatus;
import dev.firn.statement.spi.StatementHandler.Effect;
import dev.firn.statement.spi.StatementRunner;
import dev.firn.statement.spi.ddl.SessionObject;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** A pipe, by its full name, whose methods run as statements of a session. */
final class SessionPipe extends SessionObject<PipeDefinition, PipeSpec> implements Pipe {

    SessionPipe(Name name, StatementRunner runner) {
        super(new PipeService(), name, runner);
    }

    @Override
    public PipeStatus status() {
        Map<String, Object> status = read((pipe, context) -> new PipeControl(pipe, context).status());
        Function<String, Optional<String>> member =
                key -> Optional.ofNullable(status.get(key)).map(Object::toString);
        return new PipeStatus(
                PipeStatus.State.valueOf(member.apply("executionState").orElseThrow()),
                Integer.parseInt(member.apply("pendingFileCount").orElseThrow()),
                member.apply("lastListedTimestamp").map(Instant::parse),
                member.apply("fault"),
                member.apply("error"));
    }

    @Override
    public void pause() {
        setPaused(true);
    }

    @Override
    public void resume() {
        setPaused(false);
    }

    private void setPaused(boolean paused) {
        run(Effect.DEFINE, Privilege.OPERATE, (pipe, context) -> {
            new PipeControl(pipe, context).setPaused(paused);
            return paused;
        });
    }

    /** As in SQL, a refresh with a prefix is for the pipe's owner. */
    @Override
    public List<LoadedFile> refresh(String prefix) {
        Privilege needed = prefix.isEmpty() ? Privilege.OPERATE : Privilege.OWNERSHIP;
        return run(
                        Effect.DEFINE,
                        needed,
                        (pipe, context) -> new PipeControl(pipe, context)
                                .refresh(new PipeDefinition.Selection(prefix, Optional.empty())))
                .stream()
                .map(outcome -> outcome.report(""))
                .toList();
    }
}
