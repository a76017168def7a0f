package dev.firn.engine.spi.warehouse;

/** Runs plans. Thread-safe. */
public interface Warehouse extends AutoCloseable {
    /** Starts one statement's work. It costs nothing until a plan runs. */
    Workspace open(Cancellation cancellation);

    @Override
    void close();
}
