package dev.firn.engine.internal.duckdb;

import dev.firn.api.ErrorCode;
import dev.firn.engine.spi.warehouse.Cancellation;
import dev.firn.engine.spi.warehouse.DuckDbLimits;
import dev.firn.engine.spi.warehouse.Warehouse;
import dev.firn.engine.spi.warehouse.Workspace;
import dev.firn.volume.spi.file.PrivateFolder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;
import org.jspecify.annotations.Nullable;

/**
 * DuckDB, in this process. It sees only local files and SQL that Firn generated, loads no extension and has no network.
 * It starts when the first plan runs, as that takes most of a second.
 */
public final class DuckDbWarehouse implements Warehouse {
    /** Operations expand as they are rendered, so DuckDB must take far more than the deepest statement. */
    private static final int MAX_DEPTH = 100_000;

    private static final String SPILL = "spill";

    private final DuckDbLimits limits;
    private final Kernels kernels = new Kernels();
    private @Nullable PrivateFolder scratch;
    private @Nullable DuckDBConnection database;
    private long repairedLosses;
    private boolean closed;

    public DuckDbWarehouse(DuckDbLimits limits) {
        this.limits = limits;
    }

    @Override
    public Workspace open(Cancellation cancellation) {
        return new DuckDbWorkspace(this, cancellation);
    }

    int threads() {
        return limits.threads().orElseGet(Runtime.getRuntime()::availableProcessors);
    }

    Kernels kernels() {
        return kernels;
    }

    synchronized Path scratch() {
        if (closed) {
            throw ErrorCode.INVALID_STATE.error("The lakehouse is closed");
        }
        try {
            if (scratch == null) {
                scratch = PrivateFolder.in(limits.scratchParent());
            }
            Path folder = scratch.path();
            if (scratch.losses() != repairedLosses) {
                // DuckDB makes this folder only once.
                Files.createDirectories(folder.resolve(SPILL));
                repairedLosses = scratch.losses();
            }
            return folder;
        } catch (IOException e) {
            throw ErrorCode.STORAGE_FAILURE
                    .error("Cannot make a scratch folder in " + limits.scratchParent())
                    .withRemedy("Set scratch_dir to a folder that can be written.")
                    .causedBy(e);
        }
    }

    /** Returns how often the scratch folder has been cleared away. */
    synchronized long scratchLosses() {
        return scratch == null ? 0 : scratch.losses();
    }

    synchronized DuckDBConnection connect() throws SQLException {
        Path spill = scratch().resolve(SPILL);
        if (database == null) {
            database = start(spill);
        }
        return database.duplicate();
    }

    private DuckDBConnection start(Path spill) throws SQLException {
        Properties settings = new Properties();
        settings.setProperty(DuckDBDriver.JDBC_STREAM_RESULTS, "true");
        settings.setProperty("autoinstall_known_extensions", "false");
        settings.setProperty("autoload_known_extensions", "false");
        settings.setProperty("temp_directory", spill.toString());
        limits.memoryBytes().ifPresent(bytes -> settings.setProperty("memory_limit", bytes + "B"));
        limits.threads().ifPresent(threads -> settings.setProperty("threads", threads.toString()));
        // Volumes can be created anywhere at any time, so every local folder is allowed, and nothing else.
        List<String> roots = new ArrayList<>();
        FileSystems.getDefault().getRootDirectories().forEach(root -> roots.add(DuckDbLiterals.text(root.toString())));

        DuckDBConnection connection = (DuckDBConnection) new DuckDBDriver().connect("jdbc:duckdb:", settings);
        try (Statement statement = connection.createStatement()) {
            if (limits.spillBytes().isPresent()) {
                // As a connection property, this limit is reported but not enforced.
                long bytes = limits.spillBytes().get();
                statement.execute("SET GLOBAL max_temp_directory_size = '" + bytes + "B'");
            }
            // This rule can drop an outer join's grouped side while a join above still reads it.
            statement.execute("SET GLOBAL disabled_optimizers = 'join_elimination'");
            statement.execute("SET GLOBAL TimeZone = 'UTC'; SET GLOBAL Calendar = 'gregorian';"
                    + " SET GLOBAL max_expression_depth = " + MAX_DEPTH
                    + "; SET GLOBAL enable_geoparquet_conversion = false;"
                    + " SET allowed_directories = " + roots + "; SET enable_external_access = false;"
                    + " SET lock_configuration = true");
            return connection;
        } catch (SQLException e) {
            connection.close();
            throw e;
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        PrivateFolder folder = scratch;
        try (folder) {
            if (database != null) {
                database.close();
            }
        } catch (SQLException e) {
            throw DuckDbErrors.of(e);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            scratch = null;
            database = null;
        }
    }
}
