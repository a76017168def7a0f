package dev.firn.engine.internal.embedded;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.firn.api.ErrorCode;
import dev.firn.api.SqlType;
import dev.firn.api.internal.ValueText;
import dev.firn.sql.internal.convert.Converter;
import dev.firn.sql.internal.json.Json;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.ZoneOffset;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.regex.Pattern;

/**
 * Reads the JSON that the engine makes of a struct, list or map. The engine's name for the type says what each number
 * and string stands for, so the tree is the one that a cast of the same values to VARIANT gives.
 *
 * @param kind STRUCT, LIST, MAP or the name of a scalar type
 * @param parts the members of a struct by name; otherwise {@link #KEY} and {@link #ELEMENT}, as far as it has them
 */
record NestedValues(String kind, Map<String, NestedValues> parts) {
    private static final String KEY = "key";
    private static final String ELEMENT = "element";
    private static final Pattern TOKEN =
            Pattern.compile("\"(?:[^\"]|\"\")*+\"|\\(\\d+,\\d+\\)|\\[]|[(),]|[^\\s(),\\[]+");

    /** Reads a type's name, such as {@code STRUCT(a DECIMAL(9,2)[])}. */
    static NestedValues of(String type) {
        Deque<String> tokens = new ArrayDeque<>();
        TOKEN.matcher(type).results().forEach(token -> tokens.add(token.group()));
        tokens.add(")");
        return type(tokens);
    }

    private static NestedValues type(Deque<String> tokens) {
        StringBuilder kind = new StringBuilder(tokens.remove());
        Map<String, NestedValues> parts = new HashMap<>();
        if (tokens.element().equals("(")) {
            while (!tokens.remove().equals(")")) {
                parts.put(
                        "MAP".contentEquals(kind) ? (parts.isEmpty() ? KEY : ELEMENT) : unquoted(tokens.remove()),
                        type(tokens));
            }
        }
        while (!Set.of(",", ")", "[]").contains(tokens.element())) {
            kind.append(' ').append(tokens.remove());
        }
        NestedValues type = new NestedValues(kind.toString(), parts);
        for (; tokens.element().equals("[]"); tokens.remove()) {
            type = new NestedValues("LIST", Map.of(ELEMENT, type));
        }
        return type;
    }

    private static String unquoted(String name) {
        return name.startsWith("\"") ? name.substring(1, name.length() - 1).replace("\"\"", "\"") : name;
    }

    Object read(String json) {
        try (JsonParser parser = Json.FACTORY.createParser(json)) {
            parser.nextToken();
            return read(parser);
        } catch (IOException e) {
            throw ErrorCode.MALFORMED_DATA
                    .error("A nested value in a Parquet file cannot be read")
                    .causedBy(e);
        }
    }

    private Object read(JsonParser parser) throws IOException {
        if (parser.currentToken() == JsonToken.VALUE_NULL) {
            return Json.NULL;
        }
        return switch (kind) {
            case "LIST" -> {
                List<Object> elements = new ArrayList<>();
                while (parser.nextToken() != JsonToken.END_ARRAY) {
                    elements.add(part(ELEMENT).read(parser));
                }
                yield elements;
            }
            case "STRUCT", "MAP" -> object(parser);
            case "JSON" -> Json.read(parser, true);
            default -> scalar(parser.getText());
        };
    }

    private Object object(JsonParser parser) throws IOException {
        SortedMap<String, Object> members = Json.newObject();
        while (parser.nextToken() != JsonToken.END_OBJECT) {
            String name = parser.currentName();
            parser.nextToken();
            if (kind.equals("MAP")) {
                members.put(ValueText.of(part(KEY).scalar(name)), part(ELEMENT).read(parser));
            } else {
                members.put(name, part(name).read(parser));
            }
        }
        return kind.equals("STRUCT") && members.get(VariantFooters.DISGUISED_METADATA) instanceof String hex
                ? new VariantDecoder(HexFormat.of().parseHex(hex))
                        .unshred(members)
                        .orElse(Json.NULL)
                : members;
    }

    private NestedValues part(String name) {
        return Objects.requireNonNull(parts.get(name));
    }

    private Object scalar(String text) {
        if (kind.startsWith("TIME")) {
            boolean zoned = kind.endsWith("ZONE");
            SqlType type = !kind.startsWith("TIMESTAMP")
                    ? SqlType.TIME
                    : zoned ? SqlType.TIMESTAMP_LTZ : SqlType.TIMESTAMP_NTZ;
            return converted(text.endsWith("+00") ? text.substring(0, text.length() - "+00".length()) : text, type);
        } else if (kind.startsWith("DECIMAL") || kind.endsWith("INT") || kind.endsWith("INTEGER")) {
            return new BigDecimal(text);
        }
        return switch (kind) {
            case "BOOLEAN" -> Boolean.valueOf(text);
            case "FLOAT" -> converted(text, SqlType.FLOAT32);
            case "DOUBLE" -> converted(text, SqlType.DOUBLE);
            case "BLOB" -> hex(text);
            default -> text;
        };
    }

    private static Object converted(String text, SqlType type) {
        return Converter.tree(Converter.convert(text, SqlType.VARCHAR, type, ZoneOffset.UTC), type, ZoneOffset.UTC);
    }

    /** The engine spells a byte as itself, or as {@code \xAB}. */
    private static String hex(String escaped) {
        StringBuilder hex = new StringBuilder();
        int at = 0;
        while (at < escaped.length()) {
            boolean plain = escaped.charAt(at) != '\\';
            hex.append(
                    plain
                            ? HexFormat.of().withUpperCase().toHexDigits((byte) escaped.charAt(at))
                            : escaped.substring(at + 2, at + 4));
            at += plain ? 1 : 4;
        }
        return hex.toString();
    }
}
