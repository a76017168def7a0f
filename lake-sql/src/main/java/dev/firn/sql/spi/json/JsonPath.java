package dev.firn.sql.spi.json;

import dev.firn.api.ErrorCode;
import dev.firn.api.spi.Lists;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A path into a semi-structured value.
 *
 * @param steps keys, as strings, and indexes, as BigDecimals: the tree of a JSON array
 */
public record JsonPath(List<Object> steps) {
    private static final Pattern STEP = Pattern.compile(
            "\\[\\s*(\\d+)\\s*]|\\['([^']*)']|\\[\"([^\"]*)\"]|[.:]?\"((?:[^\"]|\"\")*)\"|[.:]?([^.:\\[\\]\"]+)");
    private static final Pattern PLAIN_KEY = Pattern.compile("[A-Za-z_$][A-Za-z0-9_$]*");

    /** Reads a path as GET_PATH takes it: {@code a.b[0]."odd key"}. */
    public static JsonPath parse(String text) {
        List<Object> steps = new ArrayList<>();
        Matcher step = STEP.matcher(text);
        for (int at = 0; at < text.length(); at = step.end()) {
            if (!step.region(at, text.length()).lookingAt()) {
                throw ErrorCode.INVALID_ARGUMENT.error("Invalid extraction path '" + text + "'");
            }
            int group = 1;
            while (step.group(group) == null) {
                group++;
            }
            steps.add(
                    group == 1
                            ? new BigDecimal(step.group(1))
                            : step.group(group).replace("\"\"", "\""));
        }
        return new JsonPath(steps);
    }

    /** Reads what {@link #encoded} wrote. */
    public static JsonPath decode(String encoded) {
        return new JsonPath(List.copyOf((List<?>) Json.tree(encoded)));
    }

    public String encoded() {
        return Json.text(steps);
    }

    public JsonPath then(JsonPath more) {
        return new JsonPath(Lists.concat(steps, more.steps));
    }

    /** Returns the path as FLATTEN shows it, after a path that is already text. */
    public static String append(String path, Object step) {
        if (!(step instanceof String key)) {
            return path + "[" + step + "]";
        }
        return !PLAIN_KEY.matcher(key).matches() ? path + "['" + key + "']" : path.isEmpty() ? key : path + "." + key;
    }
}
