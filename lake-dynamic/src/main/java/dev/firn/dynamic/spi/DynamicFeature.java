package dev.firn.dynamic.spi;

import dev.firn.dynamic.internal.stream.StreamFeature;
import dev.firn.dynamic.internal.table.DynamicTableFeature;
import dev.firn.dynamic.internal.task.TaskFeature;
import dev.firn.dynamic.internal.view.MaterializedViewFeature;
import dev.firn.statement.spi.Feature;
import dev.firn.statement.spi.Registry;
import java.util.List;

/** Everything that follows change: dynamic tables, materialized views, streams and tasks. */
public final class DynamicFeature implements Feature {
    @Override
    public void install(Registry registry) {
        List.<Feature>of(
                        new DynamicTableFeature(),
                        new MaterializedViewFeature(),
                        new StreamFeature(),
                        new TaskFeature())
                .forEach(feature -> feature.install(registry));
    }
}
