package dev.firn.it.bench.refresh;

import com.github.benmanes.caffeine.cache.Cache;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * The caches that all lakehouses of a JVM share, some of which hold a source's change for its next follower. They are
 * found on the class path, so that none is forgotten.
 */
final class StaticCaches {
    private static final List<Cache<?, ?>> FOUND = new ArrayList<>();

    private StaticCaches() {}

    static void clear() throws IOException, ReflectiveOperationException {
        if (FOUND.isEmpty()) {
            for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
                Path path = Path.of(entry);
                if (Files.isDirectory(path)) {
                    findUnder(path);
                } else if (entry.matches(".*lake-[^/]*\\.jar")) {
                    try (FileSystem jar = FileSystems.newFileSystem(path)) {
                        findUnder(jar.getPath("/"));
                    }
                }
            }
        }
        if (FOUND.isEmpty()) {
            throw new IllegalStateException("Firn's caches are not on the class path");
        }
        FOUND.forEach(Cache::invalidateAll);
    }

    private static void findUnder(Path root) throws IOException, ReflectiveOperationException {
        List<String> classes;
        try (Stream<Path> files = Files.walk(root)) {
            classes = files.map(file -> root.relativize(file).toString())
                    .filter(file -> file.startsWith("dev/firn/") && file.endsWith(".class"))
                    .toList();
        }
        for (String file : classes) {
            if (Files.readString(root.resolve(file), StandardCharsets.ISO_8859_1)
                    .contains("caffeine/cache/")) {
                for (Field field : Class.forName(file.replace(".class", "").replace('/', '.'))
                        .getDeclaredFields()) {
                    if (Modifier.isStatic(field.getModifiers()) && Cache.class.isAssignableFrom(field.getType())) {
                        field.setAccessible(true);
                        FOUND.add((Cache<?, ?>) field.get(null));
                    }
                }
            }
        }
    }
}
