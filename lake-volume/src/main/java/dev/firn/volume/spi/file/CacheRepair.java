package dev.firn.volume.spi.file;

/** Repairs the local file cache after it was cleared or filled its disk, so that work which failed can run again. */
public interface CacheRepair {
    /** How often to try again: enough to make the folder again, to evict all entries, and to move to another disk. */
    int MOST_REPAIRS = 3;

    /** Returns a number that changes whenever files in use are lost, or the cache makes room on a full disk. */
    long generation();

    /**
     * Repairs what made some work fail, and tells whether another attempt may succeed.
     *
     * @param repairs how often the work has failed before
     * @param generation the {@link #generation} when the failed attempt began
     */
    boolean repair(int repairs, long generation, Throwable failure);
}
