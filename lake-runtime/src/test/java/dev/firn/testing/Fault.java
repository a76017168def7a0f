package dev.firn.testing;

import dev.firn.api.ErrorCode;
import dev.firn.catalog.spi.metastore.Change;
import dev.firn.catalog.spi.metastore.Condition;
import dev.firn.catalog.spi.metastore.Metastore;
import dev.firn.catalog.spi.metastore.Metastore.View;
import dev.firn.runtime.internal.lake.Instruments;
import dev.firn.volume.spi.file.FileInterceptor;
import dev.firn.volume.spi.file.FileOperation;
import dev.firn.volume.spi.file.FileOperation.Kind;
import java.io.IOException;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** Fails one call, counted over a lakehouse's volumes and its metastore together. */
public final class Fault implements FileInterceptor {
    /** When the call fails. A call that only reads has no effect for its failure to come after. */
    public enum Timing {
        BEFORE,
        AFTER,
        /** After it, and so does every later call, as if the process had died. */
        FATAL
    }

    public static final String COMMIT = "commit";

    private static final Set<Kind> WRITES = Set.of(Kind.WRITE, Kind.DELETE);

    private final int target;
    private final Timing timing;
    private final boolean writesOnly;
    private final ThreadLocal<Boolean> chosen = ThreadLocal.withInitial(() -> false);
    private final AtomicInteger calls = new AtomicInteger();
    private final Set<ErrorCode> codes = ConcurrentHashMap.newKeySet();
    private volatile boolean armed;
    private volatile String failed = "";
    private volatile boolean effectful;
    private volatile boolean wrote;

    /** Calls are numbered from 1. */
    public Fault(int target, Timing timing) {
        this(target, timing, false);
    }

    /** With {@code writesOnly}, the calls that only read have no number until one has failed. */
    public Fault(int target, Timing timing, boolean writesOnly) {
        this.target = target;
        this.timing = timing;
        this.writesOnly = writesOnly;
    }

    public Instruments instruments(Clock clock) {
        return Instruments.of(clock).withFiles(this).withMetastore(Store::new);
    }

    public void arm(boolean on) {
        armed = on;
    }

    /** Describes the call that failed; empty if the work made fewer calls. */
    public String failed() {
        return failed;
    }

    public boolean hadEffect() {
        return effectful;
    }

    /** Tells whether any call was made, the one that failed included, that could have changed something. */
    public boolean sawWrites() {
        return wrote;
    }

    /** Returns the codes that would describe a call that was failed. Calls run in parallel, so any may be the one reported. */
    public Set<ErrorCode> codes() {
        return codes;
    }

    @Override
    public void before(FileOperation operation) throws IOException {
        if (failsBefore(operation.kind() + " " + operation.location(), WRITES.contains(operation.kind()))) {
            throw failure(operation);
        }
    }

    @Override
    public void after(FileOperation operation) throws IOException {
        if (chosen.get()) {
            throw failure(operation);
        }
    }

    private IOException failure(FileOperation operation) {
        codes.add(operation.kind() == Kind.WRITE ? ErrorCode.OUT_OF_RESOURCES : ErrorCode.STORAGE_FAILURE);
        return new IOException(operation.kind() == Kind.WRITE ? "No space left on device" : "Input/output error");
    }

    private boolean failsBefore(String call, boolean writes) {
        boolean counts = writes || !writesOnly || calls.get() >= target;
        int number = armed && counts ? calls.incrementAndGet() : 0;
        chosen.set(number == target);
        if (number == target) {
            failed = call;
            effectful = writes;
        }
        if (armed && writes) {
            wrote = true;
        }
        return timing == Timing.BEFORE ? number == target : timing == Timing.FATAL && number > target;
    }

    private <T> T call(String name, Supplier<T> work) {
        if (!failsBefore(name, name.equals(COMMIT))) {
            T result = work.get();
            if (!chosen.get()) {
                return result;
            }
        }
        codes.add(ErrorCode.STORAGE_FAILURE);
        throw ErrorCode.STORAGE_FAILURE.error("The metastore cannot be read or written");
    }

    private final class Store implements Metastore {
        private final Metastore real;

        Store(Metastore real) {
            this.real = real;
        }

        @Override
        public View view() {
            return new StoreView(call("view", real::view));
        }

        @Override
        public Outcome commit(String id, List<Condition> conditions, List<Change> changes) {
            return call(COMMIT, () -> real.commit(id, conditions, changes));
        }

        @Override
        public boolean landed(String id) {
            return call("landed", () -> real.landed(id));
        }

        @Override
        public void close() {
            real.close();
        }
    }

    private final class StoreView implements Metastore.View {
        private final Metastore.View real;

        StoreView(Metastore.View real) {
            this.real = real;
        }

        @Override
        public long version() {
            return real.version();
        }

        @Override
        public Optional<Metastore.Entry> get(String key) {
            return call("get " + key, () -> real.get(key));
        }

        @Override
        public List<Metastore.Entry> scan(String prefix) {
            return call("scan " + prefix, () -> real.scan(prefix));
        }

        @Override
        public List<Metastore.Entry> history(String topicPrefix, Instant now) {
            return call("history " + topicPrefix, () -> real.history(topicPrefix, now));
        }

        @Override
        public void close() {
            real.close();
        }
    }
}
