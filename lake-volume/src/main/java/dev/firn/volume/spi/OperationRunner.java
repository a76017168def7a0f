package dev.firn.volume.spi;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.volume.internal.cache.FileCache;
import dev.firn.volume.internal.store.ChangedFileException;
import dev.firn.volume.internal.store.UnconditionalStoreException;
import dev.firn.volume.spi.file.DamagedFileException;
import dev.firn.volume.spi.file.FileInterceptor;
import dev.firn.volume.spi.file.FileOperation;
import dev.firn.volume.spi.file.FileOperation.Kind;
import dev.firn.volume.spi.location.Urls;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;

/**
 * Runs file operations: reports each to the interceptor, runs several in parallel, and turns failures into errors for
 * users.
 */
final class OperationRunner implements AutoCloseable {
    private static final int TRANSFERS = 8;

    /** File work with a result. */
    interface Call<T> {
        T call() throws IOException;
    }

    /** File work without a result. */
    interface Action {
        void run() throws IOException;
    }

    private final FileInterceptor interceptor;
    private final ExecutorService transfers = Executors.newFixedThreadPool(TRANSFERS, task -> {
        Thread thread = new Thread(task, "firn-transfer");
        thread.setDaemon(true);
        return thread;
    });

    OperationRunner(FileInterceptor interceptor) {
        this.interceptor = interceptor;
    }

    <T> T run(Kind kind, String location, Call<T> call) {
        FileOperation operation = new FileOperation(kind, location);
        return explained(kind, location, () -> {
            interceptor.before(operation);
            T result = call.call();
            try {
                interceptor.after(operation);
            } catch (IOException | RuntimeException e) {
                if (result instanceof Closeable stream) {
                    stream.close();
                }
                throw e;
            }
            return result;
        });
    }

    void perform(Kind kind, String location, Action action) {
        run(kind, location, () -> {
            action.run();
            return location;
        });
    }

    /** Starts work in the background. The work must not wait for other background work. */
    CompletableFuture<Void> inBackground(Runnable work) {
        return CompletableFuture.runAsync(work, transfers);
    }

    /**
     * Runs work on each item in parallel, and returns the results in order. Even after a failure, no work is still
     * running on return.
     */
    <T, R> List<R> inParallel(List<T> items, Function<T, R> work) {
        if (items.size() == 1) {
            return List.of(work.apply(items.get(0)));
        }
        AtomicReference<RuntimeException> failure = new AtomicReference<>();
        Thread caller = Thread.currentThread();
        List<CompletableFuture<List<R>>> running = new ArrayList<>();
        for (T item : items) {
            running.add(CompletableFuture.supplyAsync(
                    () -> {
                        try {
                            if (caller.isInterrupted()) {
                                throw ErrorCode.CANCELLED.error("The transfer of files was interrupted");
                            }
                            return failure.get() == null ? List.of(work.apply(item)) : List.of();
                        } catch (RuntimeException e) {
                            failure.compareAndSet(null, e);
                            return List.of();
                        }
                    },
                    transfers));
        }
        List<R> results = running.stream().flatMap(one -> one.join().stream()).toList();
        RuntimeException first = failure.get();
        if (first != null) {
            throw first;
        }
        return results;
    }

    /**
     * Runs one step of an operation: a failure becomes an error for users, but the interceptor is not told of the step.
     */
    static <T> T explained(Kind kind, String location, Call<T> call) {
        try {
            return call.call();
        } catch (IOException e) {
            throw failure(kind, location, e);
        } catch (UncheckedIOException e) {
            throw failure(kind, location, Objects.requireNonNull(e.getCause()));
        }
    }

    static FirnException failure(Kind kind, String location, IOException cause) {
        return describe(kind, location, cause).on(location).causedBy(cause);
    }

    private static FirnException describe(Kind kind, String location, IOException cause) {
        if (cause instanceof ChangedFileException) {
            return ErrorCode.INVALID_STATE.error("File " + location + " " + cause.getMessage());
        }
        if (cause instanceof DamagedFileException damaged) {
            return damaged.at(location);
        }
        if (cause instanceof UnconditionalStoreException) {
            return ErrorCode.UNSUPPORTED
                    .error("Cannot commit to " + Urls.parent(location) + ": " + cause.getMessage()
                            + ", so two writers could overwrite each other's commits")
                    .withRemedy("Use a store that honours If-None-Match, or keep the catalog in a database.");
        }
        String cannot = "Cannot " + (kind == Kind.STAT ? "look up" : kind.name().toLowerCase(Locale.ROOT)) + " "
                + location + ": ";
        String reason = reason(cause);
        if (FileCache.isDiskFull(cause)) {
            return ErrorCode.OUT_OF_RESOURCES
                    .error(cannot + "the disk is full")
                    .withRemedy("Free some space, or move the cache folder to a larger disk.");
        }
        return ErrorCode.STORAGE_FAILURE.error(cannot + reason).withRemedy(remedy(cause));
    }

    private static String reason(IOException cause) {
        if (!(cause instanceof FileSystemException known)) {
            return Objects.requireNonNullElse(cause.getMessage(), "input or output failed");
        } else if (known.getReason() != null) {
            return known.getReason();
        } else if (cause instanceof NoSuchFileException) {
            return "it does not exist";
        } else if (cause instanceof FileAlreadyExistsException) {
            return known.getFile() + " is in the way";
        }
        return cause instanceof AccessDeniedException ? "access is denied" : "input or output failed";
    }

    private static String remedy(IOException cause) {
        if (cause instanceof NoSuchFileException) {
            return "Check the location, and that nothing else deletes files there.";
        } else if (cause instanceof AccessDeniedException) {
            return "Check the credentials and their permissions.";
        } else if (cause instanceof ConnectException) {
            return "Check the endpoint, and that the server is running.";
        }
        return "Check the storage, then try again.";
    }

    @Override
    public void close() {
        transfers.shutdown();
        try {
            transfers.awaitTermination(1, TimeUnit.MINUTES);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
