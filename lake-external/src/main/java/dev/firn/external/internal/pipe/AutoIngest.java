package dev.firn.external.internal.pipe;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Row;
import dev.firn.catalog.spi.job.Lease;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.ObjectKind;
import dev.firn.external.internal.notification.SubscriberKind;
import dev.firn.external.internal.notification.Subscription;
import dev.firn.external.internal.read.ErrorCapture;
import dev.firn.external.internal.read.record.ListingColumns;
import dev.firn.statement.spi.StatementHandler;
import dev.firn.statement.spi.StatementRunner;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** The job of a pipe with AUTO_INGEST: it loads the files that arrive. It loads a backlog in batches, with a commit for each. */
public final class AutoIngest implements SubscriberKind<PipeDefinition> {
    private static final int BATCH_FILES = 1000;
    private static final long BATCH_BYTES = 1L << 30;

    @Override
    public ObjectKind<PipeDefinition> kind() {
        return PipeDefinition.KIND;
    }

    @Override
    public Optional<Subscription> subscription(PipeDefinition pipe) {
        return Optional.of(pipe.subscription()).filter(each -> pipe.autoIngest() && !pipe.paused());
    }

    @Override
    public String prefix(PipeDefinition pipe) {
        return pipe.source();
    }

    @Override
    public List<String> catchUp(
            CatalogObject<PipeDefinition> pipe, Optional<List<String>> paths, StatementRunner runner, Lease lease) {
        Run run = new Run(pipe.id(), runner, lease);
        List<Row> files = run.with(
                StatementHandler.Effect.READ,
                open -> open.unseen(paths.map(open::find).orElseGet(() -> open.list(""))));
        List<String> remarks = new ArrayList<>();
        int start = 0;
        long bytes = 0;
        for (int end = 1; end <= files.size(); end++) {
            bytes += ListingColumns.file(files.get(end - 1), "").size();
            if (end == files.size() || end - start == BATCH_FILES || bytes >= BATCH_BYTES) {
                remarks.addAll(run.ingest(files.subList(start, end)));
                start = end;
                bytes = 0;
            }
        }
        return remarks;
    }

    private record Run(String pipeId, StatementRunner runner, Lease lease) {
        /** Runs one transaction, which does nothing once the pipe has been paused or dropped. */
        <T> List<T> with(StatementHandler.Effect effect, Function<OpenPipe, List<T>> work) {
            lease.renew();
            return runner.run(
                    effect,
                    context -> context.objects()
                            .byId(PipeDefinition.KIND, pipeId)
                            .filter(pipe -> !pipe.definition().paused())
                            .map(pipe -> {
                                if (effect == StatementHandler.Effect.WRITE) {
                                    context.objects().requireUnchanged(pipe);
                                }
                                return work.apply(new OpenPipe(pipe, context));
                            })
                            .orElse(List.of()));
        }

        /** One file can fail a whole load, whatever ON_ERROR says. Halving finds it, so that it holds up no other. */
        List<String> ingest(List<Row> files) {
            try {
                return with(StatementHandler.Effect.WRITE, open -> open.ingest(files));
            } catch (FirnException e) {
                if (e.code() != ErrorCode.INVALID_STATE
                        && e.code() != ErrorCode.UNSUPPORTED
                        && e.code() != ErrorCode.LIMIT_EXCEEDED
                        && !ErrorCapture.isAboutData(e)) {
                    throw e;
                } else if (files.size() == 1) {
                    return setAside(files.get(0), e);
                }
            }
            List<String> remarks = new ArrayList<>(ingest(files.subList(0, files.size() / 2)));
            remarks.addAll(ingest(files.subList(files.size() / 2, files.size())));
            return remarks;
        }

        private List<String> setAside(Row file, FirnException cause) {
            return with(StatementHandler.Effect.WRITE, open -> {
                if (!open.isCurrent(file)) {
                    // Its next version will be announced or listed.
                    return List.of();
                } else if (cause.code() == ErrorCode.INVALID_STATE) {
                    throw cause;
                }
                open.setAside(file, cause);
                return List.of("File " + ListingColumns.name(file) + " was not loaded. " + cause.getMessage());
            });
        }
    }
}
