package dev.firn.runtime.internal.lake;

import dev.firn.catalog.spi.metastore.Metastore;
import dev.firn.engine.spi.warehouse.Warehouse;
import dev.firn.statement.spi.Feature;
import dev.firn.volume.spi.file.FileInterceptor;
import java.time.Clock;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Where tests and benchmarks reach into a lakehouse, to count operations or to fail them.
 *
 * @param metastore wraps the metastore, once, when the lakehouse opens
 * @param files sees every operation on a volume or stage
 * @param warehouse wraps the warehouse, which has not started yet
 * @param features are installed after the usual ones
 */
public record Instruments(
        Clock clock,
        UnaryOperator<Metastore> metastore,
        FileInterceptor files,
        UnaryOperator<Warehouse> warehouse,
        List<Feature> features) {
    public static Instruments of(Clock clock) {
        return new Instruments(
                clock, UnaryOperator.identity(), FileInterceptor.NONE, UnaryOperator.identity(), List.of());
    }

    public Instruments withMetastore(UnaryOperator<Metastore> wrapper) {
        return new Instruments(clock, wrapper, files, warehouse, features);
    }

    public Instruments withFiles(FileInterceptor interceptor) {
        return new Instruments(clock, metastore, interceptor, warehouse, features);
    }

    public Instruments withWarehouse(UnaryOperator<Warehouse> wrapper) {
        return new Instruments(clock, metastore, files, wrapper, features);
    }

    public Instruments withFeatures(Feature... more) {
        return new Instruments(clock, metastore, files, warehouse, List.of(more));
    }
}
