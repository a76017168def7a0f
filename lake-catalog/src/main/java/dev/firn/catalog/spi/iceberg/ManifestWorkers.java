package dev.firn.catalog.spi.iceberg;

import java.util.List;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.RunnableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.util.ThreadPools;

/**
 * Runs manifest work on Iceberg's worker pool without its polling delay. Iceberg calls {@code isDone} on its tasks and
 * sleeps 10 ms if one is not, several times in each commit. Here {@code isDone} blocks until the task has finished.
 */
public final class ManifestWorkers extends AbstractExecutorService {
    public static final ExecutorService POOL = new ManifestWorkers();

    private ManifestWorkers() {}

    /** Commits an update, which reads and writes its manifests on these threads. */
    public static void commit(SnapshotUpdate<?> update) {
        update.scanManifestsWith(POOL);
        update.writeManifestsWith(POOL, ThreadPools.WORKER_THREAD_POOL_SIZE);
        update.commit();
    }

    @Override
    protected <T> RunnableFuture<T> newTaskFor(Runnable work, T result) {
        return new FutureTask<>(work, result) {
            @Override
            public boolean isDone() {
                try {
                    get();
                } catch (InterruptedException e) {
                    Thread.currentThread().interrupt();
                } catch (ExecutionException | CancellationException e) {
                    // Whoever asks for the result is told.
                }
                return super.isDone();
            }
        };
    }

    @Override
    public void execute(Runnable task) {
        try {
            ThreadPools.getWorkerPool().execute(task);
        } catch (RejectedExecutionException exiting) {
            // Iceberg ends its pool as the JVM begins to exit, while running jobs are still given time to finish.
            task.run();
        }
    }

    @Override
    public void shutdown() {
        throw new UnsupportedOperationException("The threads are Iceberg's");
    }

    @Override
    public List<Runnable> shutdownNow() {
        throw new UnsupportedOperationException("The threads are Iceberg's");
    }

    @Override
    public boolean isShutdown() {
        return false;
    }

    @Override
    public boolean isTerminated() {
        return false;
    }

    @Override
    public boolean awaitTermination(long timeout, TimeUnit unit) {
        return false;
    }
}
