package dev.firn.refresh;

import dev.firn.Lakehouse;
import dev.firn.api.FirnException;
import dev.firn.dynamic.internal.delta.SizeThreshold;
import dev.firn.engine.spi.warehouse.Cancellation;
import dev.firn.engine.spi.warehouse.Warehouse;
import dev.firn.engine.spi.warehouse.Workspace;
import dev.firn.runtime.internal.lake.OpenLakehouse;
import dev.firn.runtime.internal.settings.Settings;
import dev.firn.testing.Fault;
import dev.firn.testing.SteppedClock;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/** A lakehouse with a clock of its own, which dies at the kills of a script and is then opened again. */
final class MortalLake implements ScriptCheck.Host, AutoCloseable {
    private final SteppedClock clock = new SteppedClock();
    private final Path folder;
    private final Warehouse engine;
    private final Iterator<Step> kills;
    private final SizeThreshold threshold = new SizeThreshold();
    private Fault fault;
    private Lakehouse lake;

    /** The engine outlives the lakehouse, as starting one is slow. */
    MortalLake(Path folder, Warehouse engine, List<Step> script) {
        this.folder = folder;
        this.engine = engine;
        this.kills =
                script.stream().filter(step -> step.kind() == Step.Kind.KILL).iterator();
        open();
    }

    private void open() {
        String[] call = (kills.hasNext() ? kills.next().detail() : "any 1").split(" ");
        fault = new Fault(Integer.parseInt(call[1]), Fault.Timing.FATAL, call[0].equals("write"));
        Warehouse shared = new Warehouse() {
            @Override
            public Workspace open(Cancellation cancellation) {
                return engine.open(cancellation);
            }

            @Override
            public void close() {}
        };
        lake = OpenLakehouse.open(
                folder.toString(),
                Settings.of(Map.of(), Map.of()),
                fault.instruments(clock)
                        .withWarehouse(own -> shared)
                        .withFeatures(registry -> registry.share(SizeThreshold.class, threshold)));
    }

    @Override
    public Lakehouse lake() {
        return lake;
    }

    @Override
    public void advance(Duration time) {
        clock.advance(time);
    }

    @Override
    public void countAsLarge(long rows) {
        threshold.set(rows);
    }

    @Override
    public boolean kill(Runnable work) {
        fault.arm(true);
        try {
            work.run();
        } catch (FirnException e) {
            if (fault.failed().isEmpty()) {
                throw e;
            }
        } finally {
            fault.arm(false);
        }
        boolean died = !fault.failed().isEmpty();
        lake.close();
        open();
        return died;
    }

    @Override
    public void close() {
        lake.close();
    }
}
