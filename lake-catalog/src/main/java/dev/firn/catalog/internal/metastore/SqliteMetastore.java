package dev.firn.catalog.internal.metastore;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.catalog.spi.metastore.Metastore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteErrorCode;

/** A metastore in one SQLite file, in write-ahead mode. */
public final class SqliteMetastore extends SqlMetastore {
    private static final int PAGE_BYTES = 4096;
    private static final Duration LOCK_WAIT = Duration.ofMinutes(1);

    private static final Logger LOG = LoggerFactory.getLogger(SqliteMetastore.class);

    private final Path file;

    private SqliteMetastore(Path file) {
        super("BEGIN", "BEGIN IMMEDIATE");
        this.file = file;
    }

    /** Opens the file, making it and its folder if need be. */
    public static Metastore open(Path file) {
        Path absolute = file.toAbsolutePath();
        try {
            Files.createDirectories(absolute.resolveSibling(".").normalize());
        } catch (IOException e) {
            throw ErrorCode.STORAGE_FAILURE
                    .error("Cannot make the folder " + absolute.getParent())
                    .withRemedy("Check that it is not a file, and that you may write there.")
                    .causedBy(e);
        }
        createForOwner(absolute);
        SqliteMetastore store = new SqliteMetastore(absolute);
        // SQLite notices a missing page, but reads the missing end of its last one as zeros.
        if (absolute.toFile().length() % PAGE_BYTES != 0) {
            throw store.damaged().on(absolute);
        }
        store.createTables("TEXT", "INTEGER");
        return store;
    }

    /** It holds grants, hashes of tokens, and values in errors. SQLite gives the files beside it the same permissions. */
    private static void createForOwner(Path file) {
        try {
            if (isPosix(file) && !Files.exists(file)) {
                // Closing a file drops the process's locks on it, so it gets its name only once it is closed.
                Path draft = Files.createTempFile(file.resolveSibling("."), ".metastore", null);
                try {
                    Files.createLink(file, draft);
                } finally {
                    Files.delete(draft);
                }
            }
        } catch (IOException e) {
            LOG.debug("Another opener made the metastore, or SQLite is left to", e);
        }
    }

    /** Writes a metastore's file anew without the bytes of what has been deleted, and closes it to other users. */
    public static void purge(Path file) {
        try (SqlConnection connection = new SqliteMetastore(file.toAbsolutePath()).connect()) {
            connection.execute("VACUUM");
            connection.query("PRAGMA wal_checkpoint(TRUNCATE)", row -> row.getLong(1));
            for (String ending : isPosix(file) ? List.of("", "-wal", "-shm") : List.<String>of()) {
                Path part = file.resolveSibling(file.getFileName() + ending);
                Set<PosixFilePermission> permissions = Files.getPosixFilePermissions(part);
                permissions.removeAll(PosixFilePermissions.fromString("------rwx"));
                Files.setPosixFilePermissions(part, permissions);
            }
        } catch (FirnException | IOException e) {
            LOG.warn("Other users may be able to read deleted text in {}", file, e);
        }
    }

    private static boolean isPosix(Path file) {
        return file.getFileSystem().supportedFileAttributeViews().contains("posix");
    }

    @Override
    public boolean landed(String id) {
        // A commit that failed has closed its connection, so it cannot land after this read.
        return reading(connection -> isRecorded(connection, id));
    }

    @Override
    SqlConnection connect() {
        SQLiteConfig config = new SQLiteConfig();
        config.setBusyTimeout((int) LOCK_WAIT.toMillis());
        config.setJournalMode(SQLiteConfig.JournalMode.WAL);
        config.setSynchronous(SQLiteConfig.SynchronousMode.FULL);
        config.setGetGeneratedKeys(false);
        long deadline = System.nanoTime() + LOCK_WAIT.toNanos();
        while (true) {
            try {
                return new SqlConnection(config.createConnection("jdbc:sqlite:" + file.toUri()), this::failure);
            } catch (SQLException e) {
                // Switching a new file to write-ahead mode does not wait for a lock by itself.
                if (primaryCode(e) != SQLiteErrorCode.SQLITE_BUSY || System.nanoTime() - deadline > 0) {
                    throw failure(e);
                }
                LockSupport.parkNanos(Duration.ofMillis(5).toNanos());
            }
        }
    }

    private static SQLiteErrorCode primaryCode(SQLException e) {
        return SQLiteErrorCode.getErrorCode(e.getErrorCode() & 0xff);
    }

    private FirnException damaged() {
        return ErrorCode.STORAGE_FAILURE
                .error("The metastore " + file + " is damaged, or is not a metastore")
                .withRemedy("Restore it from a backup.");
    }

    private FirnException failure(SQLException e) {
        String store = "The metastore " + file;
        FirnException failure = switch (primaryCode(e)) {
            case SQLITE_FULL ->
                ErrorCode.OUT_OF_RESOURCES
                        .error(store + " is on a full disk")
                        .withRemedy("Free some space and try again.");
            case SQLITE_BUSY, SQLITE_LOCKED ->
                ErrorCode.STORAGE_FAILURE
                        .error(store + " stayed locked by another process")
                        .withRemedy("Try again once that process has finished.");
            case SQLITE_CORRUPT, SQLITE_NOTADB -> damaged();
            default ->
                ErrorCode.STORAGE_FAILURE
                        .error(store + " cannot be read or written")
                        .withRemedy("Check the disk, and the permissions of the file and its folder.");
        };
        return failure.on(file).causedBy(e);
    }
}
