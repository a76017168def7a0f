package dev.firn.catalog.spi.session;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * Tells live sessions from dead ones by a locked file each. The operating system lets go of a lock when its process
 * ends, however that happens, so no heartbeat is needed and a paused process is never taken for dead.
 */
final class SessionLocks implements Liveness {
    /** Closing any channel to a file drops the process's lock on it, so the files locked here are never probed. */
    private static final Map<String, FileChannel> HELD = new ConcurrentHashMap<>();

    /** Probes of files that another class loader has locked, which stay open for the same reason. */
    private static final Queue<FileChannel> UNCLOSABLE = new ConcurrentLinkedQueue<>();

    private final Path folder;

    SessionLocks(Path folder) {
        this.folder = folder;
    }

    @Override
    public void hold(String session) {
        HELD.computeIfAbsent(session, unused -> {
            try {
                Files.createDirectories(folder);
                FileChannel channel =
                        FileChannel.open(file(session), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
                try {
                    channel.lock();
                } catch (IOException e) {
                    channel.close();
                    throw e;
                }
                return channel;
            } catch (IOException e) {
                throw failure(session, e);
            }
        });
    }

    @Override
    public boolean isHeldHere(String session) {
        return HELD.containsKey(session);
    }

    @Override
    public boolean isLive(String session) {
        synchronized (UNCLOSABLE) {
            try {
                return isHeldHere(session) || isLocked(FileChannel.open(file(session), StandardOpenOption.WRITE));
            } catch (NoSuchFileException e) {
                return false;
            } catch (IOException e) {
                throw failure(session, e);
            }
        }
    }

    private static boolean isLocked(FileChannel probe) throws IOException {
        try {
            boolean locked = probe.tryLock() == null;
            probe.close();
            return locked;
        } catch (OverlappingFileLockException e) {
            UNCLOSABLE.add(probe);
            return true;
        }
    }

    @Override
    public boolean giveUp(String session) {
        if (isLive(session)) {
            return false;
        }
        release(session);
        return true;
    }

    @Override
    public void release(String session) {
        try {
            FileChannel channel = HELD.remove(session);
            if (channel != null) {
                channel.close();
            }
            Files.deleteIfExists(file(session));
        } catch (IOException e) {
            throw failure(session, e);
        }
    }

    private Path file(String session) {
        return folder.resolve(session + ".lock");
    }

    private FirnException failure(String session, IOException cause) {
        return ErrorCode.STORAGE_FAILURE
                .error("Cannot use the lock file " + file(session))
                .causedBy(cause);
    }
}
