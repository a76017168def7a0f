package dev.firn.dml.internal.define;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.catalog.spi.iceberg.TableChange;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.schema.NewTable;
import dev.firn.catalog.spi.schema.PartitionTerm;
import dev.firn.catalog.spi.schema.TableLayout;
import dev.firn.catalog.spi.schema.TablePartitioning;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.catalog.spi.table.IcebergTables;
import dev.firn.engine.spi.iceberg.WriteMode;
import dev.firn.sql.spi.syntax.Options;
import dev.firn.statement.spi.StatementContext;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.TableProperties;

/** Changes how a table of another feature is stored, by the options that a managed table has for that. */
public final class Storage {
    private final CatalogObject<?> owner;
    private final IcebergTables tables;

    public Storage(CatalogObject<?> owner, StatementContext context) {
        this.owner = owner;
        this.tables = context.transaction().tables();
    }

    /** Reads CLUSTER BY and the options that are table properties. The caller reads the others, and finishes. */
    public void set(Options options) {
        stage(TableOptions.read(options), Set.of());
        options.expressions("CLUSTER BY")
                .ifPresent(keys -> sortBy(keys.stream().map(Clustering::term).toList()));
    }

    /** Puts an option back to its default, and tells whether it is one of these. */
    public boolean unset(String option) {
        Optional<TableChange> change = TableOptions.unset(option, table().metadata());
        change.ifPresent(this::stage);
        return change.isPresent();
    }

    public void sortBy(List<PartitionTerm> terms) {
        TablePartitioning arrangement = new TablePartitioning(table().metadata());
        if (!arrangement.sorting().equals(terms)) {
            stage(arrangement.sortedBy(terms));
        }
    }

    /**
     * Lays out the files to come as those of a new table would be. What is so already is left alone.
     *
     * @param evolve changes the columns, once the old clustering key is gone and before the new one is set
     */
    public void conform(TableLayout layout, Runnable evolve) {
        checkHome(layout);
        if (!new TablePartitioning(table().metadata()).sorting().equals(layout.sortedBy())) {
            sortBy(List.of());
        }
        evolve.run();
        sortBy(layout.sortedBy());
        TablePartitioning arrangement = new TablePartitioning(table().metadata());
        if (!Set.copyOf(arrangement.partitioning()).equals(Set.copyOf(layout.partitionedBy()))) {
            stage(arrangement.partitionedBy(layout.partitionedBy()));
        }
        Map<String, String> wanted = new HashMap<>(WriteMode.MERGE_ON_READ.properties());
        wanted.put(TableProperties.PARQUET_COMPRESSION, "snappy");
        wanted.putAll(layout.properties());
        Set<String> removed = TableOptions.given(table().metadata());
        removed.removeAll(wanted.keySet());
        stage(wanted, removed);
    }

    private void checkHome(TableLayout layout) {
        IcebergTable table = table();
        if (layout.volume().filter(volume -> !volume.equals(table.volumeName())).isPresent()) {
            throw fixed("EXTERNAL_VOLUME");
        } else if (layout.baseLocation()
                .map(NewTable::checked)
                .filter(base -> !base.isEmpty() && !liesIn(table, base))
                .isPresent()) {
            throw fixed("BASE_LOCATION");
        } else if (layout.formatVersion() != table.metadata().formatVersion()) {
            throw fixed("ICEBERG_VERSION");
        }
    }

    /** The folder has a random suffix. Only its metadata says where a table in an external catalog is. */
    private static boolean liesIn(IcebergTable table, String base) {
        boolean external = table.origin().isPresent();
        String folder = (external ? table.metadata().location() : table.baseLocation()).replaceFirst("\\.[^./]*$", "");
        return external ? folder.endsWith("/" + base) : folder.equals(base);
    }

    private FirnException fixed(String option) {
        return ErrorCode.INVALID_OPTION
                .error("The " + option + " of " + owner.name() + " cannot be changed")
                .on(owner.name())
                .withRemedy("Use CREATE OR REPLACE.");
    }

    private void stage(Map<String, String> set, Set<String> removed) {
        Map<String, String> now = table().metadata().properties();
        if (!now.entrySet().containsAll(set.entrySet()) || removed.stream().anyMatch(now::containsKey)) {
            stage(TableOptions.change(set, removed));
        }
    }

    private void stage(TableChange change) {
        tables.change(table(), change);
    }

    private IcebergTable table() {
        return tables.load(owner);
    }
}
