package dev.firn.conformance;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.api.Row;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/** One lakehouse for all the tests of a class. */
abstract class Queries {
    static Session session;
    private static Lakehouse lake;

    @BeforeAll
    static void open(@TempDir Path dir) {
        lake = Lakehouse.open(dir.toString());
        session = lake.session();
    }

    @AfterAll
    static void close() {
        lake.close();
    }

    static List<String> rows(String sql, Object... parameters) {
        return session.query(sql, parameters).toList().stream()
                .map(Row::toString)
                .toList();
    }

    static String list(int size, IntFunction<String> item, String separator) {
        return IntStream.range(0, size).mapToObj(item).collect(Collectors.joining(separator));
    }

    static <T> T any(List<T> choices, Random random) {
        return choices.get(random.nextInt(choices.size()));
    }
}
