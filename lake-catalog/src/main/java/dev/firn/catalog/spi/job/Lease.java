package dev.firn.catalog.spi.job;

/** The right to run a job for a while. */
@FunctionalInterface
public interface Lease {
    /** For work that was asked for, and so runs whoever else does. */
    Lease NONE = () -> {};

    /** Extends the lease, or throws if another process has taken it over. It is cheap to call often. */
    void renew();
}
