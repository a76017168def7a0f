package dev.firn.external.internal.pipe;

import dev.firn.catalog.spi.object.ObjectKind;
import dev.firn.catalog.spi.object.Privilege;
import dev.firn.external.internal.notification.Subscription;
import dev.firn.sql.spi.syntax.Statement;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * What CREATE PIPE stores. The object also owns an Iceberg table: its {@link PipeLoadHistory}.
 *
 * @param copy the text of its COPY statement
 * @param source what the locations of its files started with when it was created, which its load history depends on
 * @param deferred the refreshes that were asked for while it is paused
 */
public record PipeDefinition(
        String copy,
        String source,
        boolean autoIngest,
        Subscription subscription,
        boolean paused,
        List<Selection> deferred) {
    public static final ObjectKind<PipeDefinition> KIND = ObjectKind.of(
                    "PIPE", ObjectKind.Level.SCHEMA, PipeDefinition.class)
            .granting(Privilege.MONITOR, Privilege.OPERATE)
            .listedAt(90);

    /** The files that an ALTER PIPE ... REFRESH is about. */
    public record Selection(String prefix, Optional<Instant> modifiedAfter) {}

    Statement.CopyIntoTable statement() {
        return (Statement.CopyIntoTable) PipeCopy.parse(copy).syntax();
    }

    PipeDefinition with(Subscription changed) {
        return new PipeDefinition(copy, source, autoIngest, changed, paused, deferred);
    }

    PipeDefinition paused(List<Selection> waiting) {
        return new PipeDefinition(copy, source, autoIngest, subscription, true, waiting);
    }

    PipeDefinition resumed() {
        return new PipeDefinition(copy, source, autoIngest, subscription, false, List.of());
    }
}
