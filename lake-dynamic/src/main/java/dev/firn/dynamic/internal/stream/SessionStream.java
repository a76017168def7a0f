package dev.firn.dynamic.internal.stream;

import dev.firn.api.ErrorCode;
import dev.firn.api.Name;
import dev.firn.api.Rows;
import dev.firn.catalog.spi.Transaction;
import dev.firn.catalog.spi.staging.Conflicts;
import dev.firn.dynamic.ChangeBatch;
import dev.firn.dynamic.ChangeStream;
import dev.firn.dynamic.StreamSpec;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import dev.firn.sql.spi.plan.Relation;
import dev.firn.statement.spi.StatementHandler.Effect;
import dev.firn.statement.spi.StatementRunner;
import dev.firn.statement.spi.ddl.SessionObject;

/** A stream as one session reaches it. */
final class SessionStream extends SessionObject<StreamDefinition, StreamSpec> implements ChangeStream {

    SessionStream(Name name, StatementRunner runner) {
        super(new StreamService(), name, runner);
    }

    @Override
    public boolean hasData() {
        return read((stream, context) -> new OpenStream(stream, context).hasData());
    }

    @Override
    public ChangeBatch changes() {
        return read((stream, context) -> new Batch(new OpenStream(stream, context), context.transaction()));
    }

    private final class Batch implements ChangeBatch {
        private final String streamId;
        private final StreamOffset from;
        private final StreamOffset to;
        private final Transaction takenIn;

        Batch(OpenStream stream, Transaction takenIn) {
            this.streamId = stream.object().id();
            this.from = stream.from();
            this.to = stream.to();
            this.takenIn = takenIn;
        }

        @Override
        public Rows rows() {
            return runner().stream(context -> {
                Relation changes = OpenStream.named(name(), context).rows(from, to);
                Plan all = Plan.Scan.of(changes);
                return context.workspace().query(Plans.select(all, all.output().subList(0, changes.visibleFields())));
            });
        }

        @Override
        public void advance() {
            runner().run(Effect.WRITE, context -> {
                OpenStream stream = OpenStream.named(name(), context);
                if (!stream.object().id().equals(streamId) || !stream.from().equals(from)) {
                    // Running a transaction again helps only if it takes the batch again too.
                    throw takenIn.equals(context.transaction())
                            ? Conflicts.on(stream.object().title())
                            : ErrorCode.INVALID_STATE
                                    .error(stream.object().title() + " has moved since this batch was taken")
                                    .on(name())
                                    .withRemedy("Take its changes again. Each consumer needs a stream of its own.");
                }
                stream.advance(to);
                return true;
            });
        }
    }
}
