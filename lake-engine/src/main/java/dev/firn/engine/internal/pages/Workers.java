package dev.firn.engine.internal.pages;

import dev.firn.engine.spi.warehouse.Cancellation;
import dev.firn.engine.spi.warehouse.Workspace;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Runs a statement's tasks on at most as many threads as its engine has, the caller's among them. */
public record Workers(int threads, Cancellation cancellation) {
    public static Workers of(Workspace workspace) {
        return new Workers(workspace.threads(), workspace.cancellation());
    }

    /** Returns the results of the tasks numbered from 0. None starts after a failure or a cancellation. */
    <T> List<T> map(int count, IntFunction<T> task) {
        AtomicReferenceArray<T> results = new AtomicReferenceArray<>(count);
        AtomicInteger next = new AtomicInteger();
        IntStream.range(0, Math.min(threads, count)).parallel().forEach(unused -> {
            try {
                for (int i = next.getAndIncrement(); i < count; i = next.getAndIncrement()) {
                    cancellation.check();
                    results.set(i, task.apply(i));
                }
            } finally {
                next.set(count);
            }
        });
        return IntStream.range(0, count).mapToObj(results::get).toList();
    }
}
