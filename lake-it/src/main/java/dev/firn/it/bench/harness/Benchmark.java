package dev.firn.it.bench.harness;

import java.nio.file.Path;

/** A set of measurements on the same data. It throws if the engines' results disagree. */
public interface Benchmark {
    /** Runs in an empty folder, which is deleted afterwards. */
    void run(Path folder, Report report) throws Exception;
}
