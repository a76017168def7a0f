package dev.firn.sql.spi.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.firn.api.ErrorCode;
import dev.firn.api.SqlType;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The canonical text of a semi-structured value: compact JSON with sorted keys. Equal values have equal text, so the
 * warehouse can compare, group and join them as strings.
 *
 * <p>DuckDB's JSON functions pass fractions through doubles. A number that would not come back unchanged has a {@link
 * #MARK} before it. That is white space, so the text is still JSON, and finding it costs almost nothing; marked
 * documents take an exact path through Java. Results leave Firn {@linkplain #display without it}.
 *
 * <p>As a tree, a value is {@link #NULL}, a Boolean, a BigDecimal, a Double, a String, a List, or a map from {@link
 * #newObject}.
 */
public final class Json {
    /** JSON's null, which is not SQL's. */
    public static final Object NULL = Null.NULL;

    /** Stands before each number that DuckDB's JSON functions would alter, and nowhere else. */
    public static final char MARK = '\t';

    /** Orders text by code point, as DuckDB does. */
    public static final Comparator<String> KEY_ORDER = Json::compareCodePoints;

    /** Makes parsers as lenient as Snowflake's, with Firn's limits. */
    public static final JsonFactory FACTORY = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_UNQUOTED_FIELD_NAMES, JsonReadFeature.ALLOW_SINGLE_QUOTES)
            .enable(JsonReadFeature.ALLOW_MISSING_VALUES, JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .enable(
                    JsonReadFeature.ALLOW_LEADING_PLUS_SIGN_FOR_NUMBERS,
                    JsonReadFeature.ALLOW_LEADING_ZEROS_FOR_NUMBERS)
            .enable(JsonReadFeature.ALLOW_LEADING_DECIMAL_POINT_FOR_NUMBERS)
            .enable(JsonReadFeature.ALLOW_TRAILING_DECIMAL_POINT_FOR_NUMBERS)
            .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(SqlType.VARCHAR.precision())
                    .maxNestingDepth(1000)
                    .build())
            .build();

    private static final int SAFE_DIGITS = 15;
    private static final int SAFE_LEADING_ZEROS = 4;
    private static final Pattern PARSER_DETAIL = Pattern.compile(
            "\\s*(\\([^()]*\\[Source|: was expecting \\(JSON|, from `|: enable `|\\R).*", Pattern.DOTALL);

    private static final Pattern STRING_OR_LITERAL = Pattern.compile(
            "\"(?:[^\"\\\\]++|\\\\.)*+\"?|'(?:[^'\\\\]++|\\\\.)*+'?|\\b(true|false|null)(?=\\s*+(?:[,\\]}]|$))",
            Pattern.CASE_INSENSITIVE);

    private enum Null {
        NULL
    }

    private Json() {}

    public static SortedMap<String, Object> newObject() {
        return new TreeMap<>(KEY_ORDER);
    }

    /** Returns an object with these members, to which more may be added. */
    public static SortedMap<String, Object> newObject(Map<String, ?> members) {
        SortedMap<String, Object> object = newObject();
        object.putAll(members);
        return object;
    }

    /** Returns the canonical text of a document that a user wrote; nothing when it is blank. */
    public static Optional<String> canonical(String document) {
        return parse(document, false).map(Json::text);
    }

    /** Returns the tree of canonical text. */
    public static Object tree(String canonical) {
        return parse(canonical, true).orElseThrow();
    }

    /** Returns the tree of a document that a user wrote; nothing when it is blank. */
    public static Optional<Object> parse(String document, boolean allowDuplicates) {
        try (JsonParser parser = FACTORY.createParser(document)) {
            if (parser.nextToken() == null) {
                return Optional.empty();
            }
            Object tree = read(parser, allowDuplicates);
            if (parser.nextToken() != null) {
                throw new JsonParseException(parser, "more than one document in the input");
            }
            return Optional.of(tree);
        } catch (JsonProcessingException e) {
            String respelled = withLowerCaseLiterals(document);
            if (!respelled.equals(document)) {
                return parse(respelled, allowDuplicates);
            }
            String where =
                    e.getLocation() == null ? "" : ", pos " + e.getLocation().getCharOffset();
            throw ErrorCode.MALFORMED_DATA.error("Error parsing JSON: " + problem(e) + where);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /**
     * Puts TRUE, FALSE and NULL in lower case, since Snowflake takes any case and Jackson does not. No position
     * changes.
     */
    public static String withLowerCaseLiterals(String document) {
        StringBuilder text = new StringBuilder(document);
        Matcher token = STRING_OR_LITERAL.matcher(document);
        while (token.find()) {
            if (token.start(1) >= 0) {
                text.replace(token.start(), token.end(), token.group().toLowerCase(Locale.ROOT));
            }
        }
        return text.toString();
    }

    /** Returns what a parser complained of, without its own jargon and position. */
    public static String problem(JsonProcessingException failure) {
        return PARSER_DETAIL.matcher(failure.getOriginalMessage()).replaceFirst("");
    }

    /** Reads the value at a parser's current token. With duplicates allowed, the last key wins. */
    public static Object read(JsonParser parser, boolean allowDuplicates) throws IOException {
        return switch (parser.currentToken()) {
            case START_OBJECT -> {
                SortedMap<String, Object> members = newObject();
                while (parser.nextToken() != JsonToken.END_OBJECT) {
                    String key = parser.currentName();
                    parser.nextToken();
                    if (members.put(key, read(parser, allowDuplicates)) != null && !allowDuplicates) {
                        throw new JsonParseException(parser, "duplicate object attribute \"" + key + "\"");
                    }
                }
                yield members;
            }
            case START_ARRAY -> {
                List<Object> elements = new ArrayList<>();
                while (parser.nextToken() != JsonToken.END_ARRAY) {
                    elements.add(read(parser, allowDuplicates));
                }
                yield elements;
            }
            case VALUE_STRING -> parser.getText();
            case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> number(parser);
            case VALUE_TRUE, VALUE_FALSE -> parser.getBooleanValue();
            case VALUE_NULL -> NULL;
            default -> throw new JsonParseException(parser, "unexpected " + parser.getText());
        };
    }

    private static Object number(JsonParser parser) throws IOException {
        String text = parser.getText();
        if (parser.isNaN() || text.indexOf('e') >= 0 || text.indexOf('E') >= 0) {
            return parser.getDoubleValue();
        }
        BigDecimal exact = new BigDecimal(text);
        if (text.length() > SqlType.MAX_PRECISION) {
            BigDecimal bare = exact.stripTrailingZeros();
            if (Math.max(bare.precision() - Math.min(bare.scale(), 0), bare.scale()) > SqlType.MAX_PRECISION) {
                return exact.doubleValue();
            }
        }
        return exact;
    }

    /** Returns the canonical text of a tree. A Long counts as a number too. */
    public static String text(Object tree) {
        StringBuilder text = new StringBuilder();
        write(tree, text);
        return text.toString();
    }

    /** Returns canonical text as users see it. */
    public static String display(String canonical) {
        return canonical.indexOf(MARK) < 0 ? canonical : canonical.replace(String.valueOf(MARK), "");
    }

    private static void write(Object tree, StringBuilder text) {
        if (tree instanceof String string) {
            writeString(string, text);
        } else if (tree instanceof BigDecimal number) {
            writeExact(number.scale() > 0 ? number.stripTrailingZeros() : number, text);
        } else if (tree instanceof Double number) {
            writeDouble(number, text.append(MARK));
        } else if (tree instanceof SortedMap<?, ?> members) {
            text.append('{');
            int start = text.length();
            for (Map.Entry<?, ?> member : members.entrySet()) {
                writeString((String) member.getKey(), text.length() == start ? text : text.append(','));
                write(member.getValue(), text.append(':'));
            }
            text.append('}');
        } else if (tree instanceof List<?> elements) {
            text.append('[');
            int start = text.length();
            for (Object element : elements) {
                write(element, text.length() == start ? text : text.append(','));
            }
            text.append(']');
        } else if (tree instanceof Null) {
            text.append("null");
        } else if (tree instanceof Boolean || tree instanceof Long) {
            text.append(tree);
        } else {
            throw new IllegalArgumentException("Not a JSON tree: " + tree.getClass());
        }
    }

    private static void writeExact(BigDecimal number, StringBuilder text) {
        if (number.scale() > 0
                && (number.precision() > SAFE_DIGITS || number.scale() - number.precision() > SAFE_LEADING_ZEROS)) {
            text.append(MARK);
        }
        text.append(number.toPlainString());
    }

    /** Writes Snowflake's sixteen digits, or seventeen where those would name another double. */
    private static void writeDouble(double number, StringBuilder text) {
        if (!Double.isFinite(number)) {
            text.append(number);
            return;
        }
        String usual = String.format(Locale.ROOT, "%.15e", number);
        text.append(Double.parseDouble(usual) == number ? usual : String.format(Locale.ROOT, "%.16e", number));
    }

    /** Escapes exactly what DuckDB's JSON writer does. Half a surrogate pair becomes U+FFFD. */
    private static void writeString(String string, StringBuilder text) {
        text.append('"');
        for (int i = 0; i < string.length(); ) {
            int letter = string.codePointAt(i);
            i += Character.charCount(letter);
            int escape = letter >= ' ' && letter != '"' && letter != '\\' ? -1 : "\"\\\b\f\n\r\t".indexOf(letter);
            if (escape >= 0) {
                text.append('\\').append("\"\\bfnrt".charAt(escape));
            } else if (letter < ' ') {
                text.append(String.format(Locale.ROOT, "\\u%04X", letter));
            } else {
                boolean half = letter >= Character.MIN_SURROGATE && letter <= Character.MAX_SURROGATE;
                text.appendCodePoint(half ? 0xFFFD : letter);
            }
        }
        text.append('"');
    }

    private static int compareCodePoints(String left, String right) {
        for (int i = 0; i < left.length() && i < right.length(); i++) {
            if (left.charAt(i) != right.charAt(i)) {
                return Integer.compare(left.codePointAt(i), right.codePointAt(i));
            }
        }
        return Integer.compare(left.length(), right.length());
    }
}
