package dev.firn.sql.internal.trino;

import dev.firn.api.ErrorCode;
import dev.firn.api.SqlType;
import dev.firn.sql.spi.json.Json;
import dev.firn.sql.spi.trino.TrinoTemplates;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * Trino's SQL for taking canonical JSON apart. Trino's JSON functions change the text of numbers and strings, so they
 * are given a <i>sealed</i> document, in which each key and scalar is a string of the hex digits of its text.
 */
public final class TrinoJson {
    /** The mark before a number, as SQL. */
    public static final String MARK = "chr(" + (int) Json.MARK + ")";

    private static final String TOKEN = "'(\"(?:[^\"\\\\]++|\\\\.)*+\"|[^\\[\\]{},:\"]++)'";

    private TrinoJson() {}

    private static String seal(String text) {
        return "'\"x' || to_hex(to_utf8(" + text + ")) || '\"'";
    }

    private static String sealed(String document, String path) {
        return "json_extract(regexp_replace(" + document + ", " + TOKEN + ", j -> " + seal("j[1]") + "), " + path + ")";
    }

    private static String opened(String json) {
        return "regexp_replace(json_format(" + json + "), '\"x([0-9A-F]*)\"', j -> from_utf8(from_hex(j[1])))";
    }

    /** Returns the value that some steps lead to. Each step is SQL for the canonical text of a key or an index. */
    public static String at(String document, List<String> steps) {
        return opened(sealed(
                document,
                steps.stream()
                        .map(step ->
                                " || '[' || IF(starts_with(%s, '\"'), %s, %1$s) || ']'".formatted(step, seal(step)))
                        .collect(Collectors.joining("", "'$'", ""))));
    }

    /** Returns the list of the texts of an array's elements. */
    public static String elements(String array) {
        return "transform(CAST(" + sealed(array, "'$'") + " AS ARRAY(JSON)), e -> " + opened("e") + ")";
    }

    /** Returns the list of the numbers from 0 up to a count. It joins sequences, since Trino limits each to 10,000. */
    public static String numbers(String count) {
        return TrinoTemplates.let(
                "n",
                count,
                "slice(flatten(transform(sequence(0, n, 10000), i -> sequence(i, least(i + 9999, n)))), 1, n)");
    }

    /** As {@link #elements}, for any value: JSON null gives NULL, and whatever else is no array fails. */
    public static String elementsOf(String value) {
        return "CASE WHEN " + isArray(value) + " THEN " + elements(value) + " WHEN " + value + " <> 'null' THEN "
                + failed(value, SqlType.ARRAY) + " END";
    }

    /** Returns the list of an object's keys, as JSON strings. */
    public static String keys(String object) {
        return "transform(map_keys(" + members(object) + "), e -> from_utf8(from_hex(substr(e, 2))))";
    }

    /** Returns the list of the texts of an object's values. */
    public static String values(String object) {
        return "transform(map_values(" + members(object) + "), e -> " + opened("e") + ")";
    }

    private static String members(String object) {
        return "CAST(" + sealed(object, "'$'") + " AS MAP(VARCHAR, JSON))";
    }

    /** Returns the array of a list of texts, without those that are NULL. */
    public static String array(String list) {
        return "('[' || array_join(" + list + ", ',') || ']')";
    }

    /** Returns the list of an object's members, as rows of a key and a value's text; as {@link #elementsOf} for others. */
    public static String membersOf(String value) {
        String rows = "transform(map_entries(" + members(value) + "), e -> ROW("
                + unquoted("from_utf8(from_hex(substr(e[1], 2)))") + ", " + opened("e[2]") + "))";
        return "CASE WHEN " + isObject(value) + " THEN " + rows + " WHEN " + value + " <> 'null' THEN "
                + failed(value, SqlType.OBJECT) + " END";
    }

    /** Returns the object of a list of members, without those in which either half is NULL. */
    public static String object(String members) {
        String twice = "filter(ngrams(transform(o, m -> m[1]), 2), m -> m[1] = element_at(m, 2))";
        String failure = TrinoTemplates.fail(
                ErrorCode.INVALID_ARGUMENT, "'Duplicate field key ''' || " + twice + "[1][1] || ''''");
        return TrinoTemplates.let(
                "o",
                "array_sort(filter(" + members + ", m -> m[1] IS NOT NULL AND m[2] IS NOT NULL))",
                "IF(cardinality(array_distinct(transform(o, m -> m[1]))) < cardinality(o), " + failure
                        + ", '{' || array_join(transform(o, m -> " + quoted("m[1]") + " || ':' || m[2]), ',') || '}')");
    }

    /**
     * Returns the canonical text of a document in strict JSON. Trino sorts the keys, which are sealed so that their order
     * is that of code points.
     *
     * @param malformed gives SQL for the outcome of a problem with the document
     */
    public static String parsed(String text, boolean allowDuplicates, UnaryOperator<String> malformed) {
        String number = "CASE WHEN regexp_like(j[1], '^[tfn]') THEN j[1] WHEN regexp_like(j[1], '[eE]') THEN "
                + TrinoTemplates.let("f", "CAST(j[1] AS DOUBLE)", TrinoNumbers.json("f", SqlType.DOUBLE))
                + " WHEN length(j[1]) > " + SqlType.MAX_PRECISION + " THEN "
                + TrinoTemplates.refuse("Parsing a number of over 38 digits")
                + " WHEN regexp_like(j[1], '^[-0.]+$') THEN '0' ELSE " + TrinoNumbers.marked(TrinoNumbers.bare("j[1]"))
                + " END";
        String sealed = "regexp_replace(" + text
                + ", '(\"(?:[^\"\\\\]++|\\\\.)*+\"|[-+.0-9a-zE]++)', j -> IF(starts_with(j[1], '\"'), '\"s' || to_hex(to_utf8("
                + unquoted("j[1]") + ")) || '\"', " + seal(number) + "))";
        String opened = "regexp_replace(z, '\"([sx])([0-9A-F]*)\"', j -> IF(j[1] = 's', "
                + quoted("from_utf8(from_hex(j[2]))") + ", from_utf8(from_hex(j[2]))))";
        String checked = allowDuplicates
                ? opened
                : "IF(regexp_count(z, ':') < regexp_count(y, ':'), " + malformed.apply("duplicate object attribute")
                        + ", " + opened + ")";
        String halfPair = "regexp_like(regexp_replace(" + text
                + ", '(?i)\\\\ud[89ab]..\\\\ud[c-f]..|\\\\\\\\'), '(?i)\\\\ud[89a-f]')";
        return "CASE WHEN TRY(json_parse(" + text + ")) IS NOT NULL AND NOT " + halfPair + " THEN "
                + TrinoTemplates.let("y", sealed, TrinoTemplates.let("z", "json_format(json_parse(y))", checked))
                + " WHEN regexp_like(" + text + ", '^[ \\t\\r\\n]*+(?!(?i:true|false|null)|NaN|I)[A-Za-z<]') THEN "
                + malformed.apply("unrecognized token")
                + " WHEN regexp_like(" + text + ", '[^ \\t\\r\\n]') THEN "
                + TrinoTemplates.refuse("Parsing text that is not strict JSON") + " END";
    }

    public static String isArray(String value) {
        return "starts_with(" + value + ", '[')";
    }

    public static String isObject(String value) {
        return "starts_with(" + value + ", '{')";
    }

    /** Returns text as a JSON string. Trino would also escape the characters beyond 16 bits. */
    public static String quoted(String text) {
        String escape = "substr(json_format(CAST(q[1] AS JSON)), 2, length(json_format(CAST(q[1] AS JSON))) - 2)";
        return "('\"' || regexp_replace(" + text + ", '([\"\\\\\\x00-\\x1F])', q -> " + escape + ") || '\"')";
    }

    /** Undoes {@link #quoted}. */
    public static String unquoted(String string) {
        return "json_extract_scalar(" + string + ", '$')";
    }

    /** Returns a value as users see it. */
    public static String display(String value) {
        return "replace(" + value + ", " + MARK + ")";
    }

    /** Returns the form of a value whose text is equal for equal values. A value that holds a double is refused. */
    public static String identity(String value) {
        return "IF(regexp_like(" + value + ", '\\t-?\\d\\.\\d+e'), "
                + TrinoTemplates.refuse("Comparing a VARIANT that holds a FLOAT") + ", " + value + ")";
    }

    /** Returns the failure for a value that is not of a type. */
    public static String failed(String value, SqlType type) {
        return TrinoTemplates.fail(
                ErrorCode.INVALID_CAST,
                "'Failed to cast variant value ' || substr(" + display(value) + ", 1, 200) || "
                        + TrinoTemplates.text(" to " + type));
    }

    /** Returns {@code JsonOrder.key} of a scalar other than a double. */
    public static String order(String value) {
        String exponent =
                "length(split_part(n, '.', 1)) - length(replace(n, '.')) + length(ltrim(replace(n, '.'), '0'))";
        String digits = "trim(BOTH '0' FROM replace(n, '.'))";
        String number = TrinoTemplates.let(
                "n",
                "ltrim(" + display(value) + ", '-')",
                "IF(strpos(" + value + ", '-') = 0, 'b4' || CAST(5000 + (" + exponent + ") AS VARCHAR) || " + digits
                        + " || '!', 'b2' || CAST(5000 - (" + exponent + ") AS VARCHAR) || translate(" + digits
                        + ", '0123456789', '9876543210') || '~')");
        return "CASE WHEN " + value + " IS NULL THEN NULL WHEN " + value + " = 'false' THEN 'a0' WHEN " + value
                + " = 'true' THEN 'a1' WHEN "
                + value + " = 'null' THEN 'f' WHEN " + value + " = '0' THEN 'b3' WHEN regexp_like(" + value
                + ", '^\\t?[-.0-9]+$') THEN " + number
                + " WHEN starts_with(" + value + ", '\"') AND strpos(" + value + ", '\\u000') = 0 THEN 'c' || "
                + unquoted(value) + " || chr(1) ELSE "
                + TrinoTemplates.refuse("Ordering by a VARIANT that holds a FLOAT, an array or an object") + " END";
    }
}
