package dev.firn.runtime.internal.lake;

import dev.firn.catalog.spi.metastore.Metastore;
import dev.firn.engine.spi.warehouse.Warehouse;
import dev.firn.volume.spi.file.FileInterceptor;
import java.time.Clock;
import java.util.function.UnaryOperator;

/**
 * Where tests and benchmarks reach into a lakehouse, to count operations or to fail them.
 *
 * @param metastore wraps the metastore, once, when the lakehouse opens
 * @param files sees every operation on a volume or stage
 * @param warehouse wraps the warehouse, which has not started yet
 */
public record Instruments(
        Clock clock, UnaryOperator<Metastore> metastore, FileInterceptor files, UnaryOperator<Warehouse> warehouse) {
    public static Instruments of(Clock clock) {
        return new Instruments(clock, UnaryOperator.identity(), FileInterceptor.NONE, UnaryOperator.identity());
    }

    public Instruments withMetastore(UnaryOperator<Metastore> wrapper) {
        return new Instruments(clock, wrapper, files, warehouse);
    }

    public Instruments withFiles(FileInterceptor interceptor) {
        return new Instruments(clock, metastore, interceptor, warehouse);
    }

    public Instruments withWarehouse(UnaryOperator<Warehouse> wrapper) {
        return new Instruments(clock, metastore, files, wrapper);
    }
}
