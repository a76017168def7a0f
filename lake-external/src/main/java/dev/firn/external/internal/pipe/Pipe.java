package dev.firn.external.internal.pipe;

import dev.firn.catalog.internal.object.ObjectKind;
import dev.firn.external.internal.notification.Subscription;
import dev.firn.sql.internal.parse.Bindings;
import dev.firn.sql.internal.parse.Parser;
import dev.firn.sql.internal.syntax.SqlText;
import dev.firn.sql.internal.syntax.Statement;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * What CREATE PIPE stores. The object also owns an Iceberg table: its {@link Ledger}.
 *
 * @param copy the text of its COPY statement
 * @param source what the locations of its files started with when it was created, which its ledger depends on
 * @param deferred the refreshes that were asked for while it is paused
 */
public record Pipe(
        String copy,
        String source,
        boolean autoIngest,
        Subscription subscription,
        boolean paused,
        List<Selection> deferred) {
    public static final ObjectKind<Pipe> KIND = ObjectKind.of("PIPE", ObjectKind.Level.SCHEMA, Pipe.class);

    /** The files that an ALTER PIPE ... REFRESH is about. */
    public record Selection(String prefix, Optional<Instant> modifiedAfter) {}

    Statement.CopyIntoTable statement() {
        return (Statement.CopyIntoTable) Parser.statement(SqlText.of(copy), Bindings.NONE);
    }

    Pipe with(Subscription changed) {
        return new Pipe(copy, source, autoIngest, changed, paused, deferred);
    }

    Pipe paused(List<Selection> waiting) {
        return new Pipe(copy, source, autoIngest, subscription, true, waiting);
    }

    Pipe resumed() {
        return new Pipe(copy, source, autoIngest, subscription, false, List.of());
    }
}
