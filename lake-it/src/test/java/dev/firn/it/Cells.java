package dev.firn.it;

import static dev.firn.api.SqlType.DOUBLE;
import static dev.firn.api.SqlType.TIME;
import static dev.firn.api.SqlType.TIMESTAMP_LTZ;
import static dev.firn.api.SqlType.TIMESTAMP_NTZ;
import static dev.firn.api.SqlType.VARIANT;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.firn.api.Field;
import dev.firn.api.SqlType;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** One spelling for the values that each engine prints in its own way. */
final class Cells {
    private static final ObjectMapper JSON =
            new ObjectMapper().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);

    private Cells() {}

    /** Respells rows of these columns, in which {@code |} stands between cells and nowhere else. */
    static List<String> of(List<Field> fields, List<String> rows) {
        return rows.stream()
                .map(row -> row.split("\\|", -1))
                .map(cells -> IntStream.range(0, cells.length)
                        .mapToObj(i -> i < fields.size() ? of(fields.get(i).type(), cells[i]) : cells[i])
                        .collect(Collectors.joining("|")))
                .toList();
    }

    private static String of(SqlType type, String text) {
        if (text.equals("NULL")) {
            return text;
        }
        return switch (type.kind()) {
            case FLOAT32 -> String.valueOf((float) floating(text));
            case DOUBLE -> String.valueOf(floating(text));
            case TIME -> LocalTime.parse(text).toString();
            case TIMESTAMP_NTZ, TIMESTAMP_LTZ, TIMESTAMP_TZ ->
                LocalDateTime.parse(
                                text.replaceFirst(" ?(Z|UTC|\\+00:?00)$", "").replace(' ', 'T'))
                        .toString();
            case VARIANT, OBJECT, ARRAY -> json(text, false);
            case LIST, MAP, STRUCT -> json(text, true);
            default -> text;
        };
    }

    private static double floating(String text) {
        return Double.parseDouble(text.replace("inf", "Infinity").replace("nan", "NaN"));
    }

    private static String json(String text, boolean leavesAsText) {
        try {
            return sorted(JSON.readTree(text), leavesAsText);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String sorted(JsonNode node, boolean leavesAsText) {
        if (node.isObject()) {
            return node.propertyStream()
                    .map(member -> member.getKey() + ":" + sorted(member.getValue(), leavesAsText))
                    .sorted()
                    .collect(Collectors.joining(",", "{", "}"));
        }
        if (node.isArray()) {
            return node.valueStream()
                    .map(each -> sorted(each, leavesAsText))
                    .toList()
                    .toString();
        }
        return leavesAsText ? node.asText() : node.toString();
    }
}
