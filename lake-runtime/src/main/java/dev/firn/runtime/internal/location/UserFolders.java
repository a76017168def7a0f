package dev.firn.runtime.internal.location;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;

/** Firn's folders in the user's home, for a lakehouse that has no folder of its own. */
final class UserFolders {
    /** The process's fallback for the cache. Its name is random, so that no other user can have made it first. */
    private static final Path TEMPORARY = Path.of(System.getProperty("java.io.tmpdir"), "firn-" + UUID.randomUUID());

    private UserFolders() {}

    /** Returns the folder for files that must last. */
    static Path data(Map<String, String> environment) {
        return folder(environment, "XDG_DATA_HOME", ".local/share");
    }

    /** Returns the folder for files that may be deleted. A job in a container may have no home that it can write to. */
    static Path cache(Map<String, String> environment) {
        Path folder = folder(environment, "XDG_CACHE_HOME", ".cache");
        return canMake(folder) ? folder : TEMPORARY;
    }

    private static Path folder(Map<String, String> environment, String variable, String inHome) {
        String set = environment.getOrDefault(variable, "");
        return (set.isBlank() ? Path.of(System.getProperty("user.home"), inHome) : Path.of(set)).resolve("firn");
    }

    private static boolean canMake(Path folder) {
        Path existing = folder;
        while (existing != null && !Files.exists(existing)) {
            existing = existing.getParent();
        }
        return folder.isAbsolute() && existing != null && Files.isDirectory(existing) && Files.isWritable(existing);
    }
}
