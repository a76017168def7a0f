package dev.firn.dynamic.internal.task;

import dev.firn.api.ErrorCode;
import dev.firn.sql.spi.json.Json;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/** The JSON object that the tasks of a graph share. */
final class TaskConfig {
    private TaskConfig() {}

    static void check(String text) {
        read(text);
    }

    /** Returns the first object, with the members of the second in place of its own, at any depth. */
    static String merged(String base, String override) {
        return Json.text(merge(read(base), read(override)));
    }

    /** Returns what a path of names with dots between them leads to, a string without its quotes. */
    static Optional<String> at(String text, String path) {
        Object value = read(text);
        for (String name : path.split("\\.", -1)) {
            value = value instanceof Map<?, ?> members ? members.get(name) : null;
        }
        return Optional.ofNullable(value).map(found -> found instanceof String string ? string : Json.text(found));
    }

    private static Object merge(@Nullable Object base, Object override) {
        if (!(base instanceof Map<?, ?> old) || !(override instanceof Map<?, ?> given)) {
            return override;
        }
        SortedMap<String, Object> members = Json.newObject();
        old.forEach((name, value) -> members.put((String) name, value));
        given.forEach((name, value) -> members.put((String) name, merge(old.get(name), value)));
        return members;
    }

    private static Object read(String text) {
        if (Json.parse(text, false).orElse(Json.NULL) instanceof Map<?, ?> members) {
            return members;
        }
        throw ErrorCode.INVALID_OPTION.error("CONFIG must be a JSON object");
    }
}
