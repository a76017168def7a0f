package dev.firn.external;

import dev.firn.api.Name;
import dev.firn.api.ObjectSpec;
import dev.firn.api.spi.annotation.Internal;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * How files are read and written. Each method sets the SQL option of the same name, and an option that the type does not
 * have is refused when the format is used. A format can be given directly to a stage, an external table or a load, or be
 * given a name and stored.
 *
 * <pre>{@code
 * FileFormatSpec tidy = FileFormatSpec.csv().skipHeader(1).fieldOptionallyEnclosedBy('"');
 * session.fileFormats().createOrAlter(tidy.name("tidy"));
 * }</pre>
 */
public final class FileFormatSpec extends ObjectSpec<FileFormatSpec> {
    private static final Name UNNAMED = Name.of("(unnamed)");
    private static final Key<Type> TYPE = new Key<>("type");
    private static final Key<Map<String, Object>> OPTIONS = new Key<>("options");
    private static final Set<String> DELIMITERS = Set.of(
            "RECORD_DELIMITER", "FIELD_DELIMITER", "FIELD_OPTIONALLY_ENCLOSED_BY", "ESCAPE", "ESCAPE_UNENCLOSED_FIELD");

    /** The kinds of file. */
    public enum Type {
        CSV,
        JSON,
        XML,
        PARQUET,
        AVRO,
        ORC
    }

    /** How a file is compressed. Parquet takes AUTO, SNAPPY or NONE, and no other type takes SNAPPY. */
    public enum Compression {
        AUTO,
        GZIP,
        BZ2,
        BROTLI,
        ZSTD,
        DEFLATE,
        RAW_DEFLATE,
        SNAPPY,
        NONE
    }

    /** How bytes are written as text. */
    public enum BinaryFormat {
        HEX,
        BASE64,
        UTF8
    }

    private FileFormatSpec(Values values) {
        super(values, FileFormatSpec::new);
    }

    /** Starts a format of a type. It has no name until it is given one. */
    public static FileFormatSpec of(Type type) {
        return new FileFormatSpec(Values.named(UNNAMED)).type(type);
    }

    /** Starts a named format, which is CSV unless it is given another {@link #type(Type)}. */
    public static FileFormatSpec named(String name) {
        return csv().name(name);
    }

    /** Starts a format for delimited text. */
    public static FileFormatSpec csv() {
        return of(Type.CSV);
    }

    /** Starts a format for JSON documents, one after another. */
    public static FileFormatSpec json() {
        return of(Type.JSON);
    }

    /** Starts a format for Parquet files. */
    public static FileFormatSpec parquet() {
        return of(Type.PARQUET);
    }

    /** Starts a format for Avro container files. */
    public static FileFormatSpec avro() {
        return of(Type.AVRO);
    }

    /** Starts a format for ORC files. */
    public static FileFormatSpec orc() {
        return of(Type.ORC);
    }

    /** Starts a format for XML documents. */
    public static FileFormatSpec xml() {
        return of(Type.XML);
    }

    /** Tells whether the format has been given a name, which it needs to be stored. */
    public boolean hasName() {
        return !name().equals(UNNAMED);
    }

    /** Returns the kind of file. */
    public Type type() {
        return get(TYPE).orElseThrow();
    }

    /** Sets the kind of file. */
    public FileFormatSpec type(Type type) {
        return with(TYPE, Objects.requireNonNull(type));
    }

    /**
     * Returns the options that have been set, by their names in SQL. A value is a Boolean, a Long, a String or a List of
     * strings, as DESCRIBE shows it. A spec that is read back leaves out the options that are at their defaults.
     */
    public Map<String, Object> options() {
        return get(OPTIONS).orElse(Map.of());
    }

    /** Sets the compression. By default each file's own is detected. */
    public FileFormatSpec compression(Compression compression) {
        return option("COMPRESSION", compression.name());
    }

    /** Has the options that are not set worked out from each file, such as its delimiter and whether it has a header. */
    public FileFormatSpec autoDetect(boolean detect) {
        return option("AUTO_DETECT", detect);
    }

    /** Sets the character set of CSV, or of JSON with {@link #autoDetect}. The default is UTF-8. */
    public FileFormatSpec encoding(Charset charset) {
        return option("ENCODING", charset.name());
    }

    /** Sets what separates the fields of CSV: up to 20 characters, or none. The default is a comma. */
    public FileFormatSpec fieldDelimiter(String delimiter) {
        return option("FIELD_DELIMITER", delimiter);
    }

    /** Sets what ends a record of CSV. The default is a line break. */
    public FileFormatSpec recordDelimiter(String delimiter) {
        return option("RECORD_DELIMITER", delimiter);
    }

    /** Sets the single or double quote that may enclose a field of CSV. By default there is none. */
    public FileFormatSpec fieldOptionallyEnclosedBy(char quote) {
        return option("FIELD_OPTIONALLY_ENCLOSED_BY", String.valueOf(quote));
    }

    /** Sets the escape character inside the enclosed fields of CSV. By default there is none. */
    public FileFormatSpec escape(String character) {
        return option("ESCAPE", character);
    }

    /** Sets the escape character in the other fields of CSV, or with the empty string none. The default is a backslash. */
    public FileFormatSpec escapeUnenclosedField(String character) {
        return option("ESCAPE_UNENCLOSED_FIELD", character);
    }

    /** Skips the first lines of each CSV file. */
    public FileFormatSpec skipHeader(int lines) {
        return option("SKIP_HEADER", (long) lines);
    }

    /** Takes the first line of each CSV file for the names of its fields. */
    public FileFormatSpec parseHeader(boolean parse) {
        return option("PARSE_HEADER", parse);
    }

    /** Skips the blank lines of CSV. */
    public FileFormatSpec skipBlankLines(boolean skip) {
        return option("SKIP_BLANK_LINES", skip);
    }

    /** Says whether an empty field of CSV is NULL, as it is by default. */
    public FileFormatSpec emptyFieldAsNull(boolean asNull) {
        return option("EMPTY_FIELD_AS_NULL", asNull);
    }

    /** Says whether a load rejects a CSV record with too many or too few fields, as it does by default. */
    public FileFormatSpec errorOnColumnCountMismatch(boolean error) {
        return option("ERROR_ON_COLUMN_COUNT_MISMATCH", error);
    }

    /** Says whether a record of CSV or JSON may span lines, as it may by default. */
    public FileFormatSpec multiLine(boolean multiLine) {
        return option("MULTI_LINE", multiLine);
    }

    /** Removes the white space around strings. */
    public FileFormatSpec trimSpace(boolean trim) {
        return option("TRIM_SPACE", trim);
    }

    /** Sets the strings that stand for NULL. The default is {@code \N}. */
    public FileFormatSpec nullIf(String... texts) {
        return option("NULL_IF", List.of(texts));
    }

    /** Sets how CSV or JSON writes dates, such as {@code DD/MM/YYYY}. */
    public FileFormatSpec dateFormat(String model) {
        return option("DATE_FORMAT", model);
    }

    /** Sets how CSV or JSON writes times, such as {@code HH24:MI}. */
    public FileFormatSpec timeFormat(String model) {
        return option("TIME_FORMAT", model);
    }

    /** Sets how CSV or JSON writes timestamps. */
    public FileFormatSpec timestampFormat(String model) {
        return option("TIMESTAMP_FORMAT", model);
    }

    /** Sets how CSV or JSON writes bytes. The default is hexadecimal. */
    public FileFormatSpec binaryFormat(BinaryFormat format) {
        return option("BINARY_FORMAT", format.name());
    }

    /** Tells {@link #autoDetect} whether numbers have a decimal point or a decimal comma. */
    public FileFormatSpec decimalSeparator(char mark) {
        return option("DECIMAL_SEPARATOR", String.valueOf(mark));
    }

    /** Reads bytes that are not valid text as U+FFFD, in place of an error. */
    public FileFormatSpec replaceInvalidCharacters(boolean replace) {
        return option("REPLACE_INVALID_CHARACTERS", replace);
    }

    /** Says whether a byte order mark at the start of a text file is skipped, as it is by default. */
    public FileFormatSpec skipByteOrderMark(boolean skip) {
        return option("SKIP_BYTE_ORDER_MARK", skip);
    }

    /** Sets the extension of unloaded CSV or JSON files. */
    public FileFormatSpec fileExtension(String extension) {
        return option("FILE_EXTENSION", extension);
    }

    /** Reads each element of a top-level JSON array as a record. */
    public FileFormatSpec stripOuterArray(boolean strip) {
        return option("STRIP_OUTER_ARRAY", strip);
    }

    /** Leaves out the JSON members and elements that are null. */
    public FileFormatSpec stripNullValues(boolean strip) {
        return option("STRIP_NULL_VALUES", strip);
    }

    /** Lets a JSON object repeat a key, whose last value counts. */
    public FileFormatSpec allowDuplicate(boolean allow) {
        return option("ALLOW_DUPLICATE", allow);
    }

    /** Reads JSON numbers with a leading zero as octal. */
    public FileFormatSpec enableOctal(boolean enable) {
        return option("ENABLE_OCTAL", enable);
    }

    /** Reads each child of the root XML element as a record. */
    public FileFormatSpec stripOuterElement(boolean strip) {
        return option("STRIP_OUTER_ELEMENT", strip);
    }

    /** Keeps the white space around the text of XML elements. */
    public FileFormatSpec preserveSpace(boolean preserve) {
        return option("PRESERVE_SPACE", preserve);
    }

    /** Keeps XML text that looks like a number or a Boolean as text. */
    public FileFormatSpec disableAutoConvert(boolean disable) {
        return option("DISABLE_AUTO_CONVERT", disable);
    }

    /** Says whether Parquet's bytes without a logical type are read as UTF-8, as they are by default. */
    public FileFormatSpec binaryAsText(boolean asText) {
        return option("BINARY_AS_TEXT", asText);
    }

    /** Reads Parquet as Snowflake's vectorized scanner does: NULL fields stay in the record, and bytes stay bytes. */
    public FileFormatSpec useVectorizedScanner(boolean use) {
        return option("USE_VECTORIZED_SCANNER", use);
    }

    /** Sets an option by its name in SQL. A delimiter is given as the characters themselves. */
    @Internal
    public FileFormatSpec option(String name, Object value) {
        Objects.requireNonNull(value);
        return with(
                OPTIONS, OptionText.with(options(), name, DELIMITERS.contains(name) ? escaped((String) value) : value));
    }

    /** Returns a delimiter in a notation that SQL reads back as the same characters. */
    private static String escaped(String delimiter) {
        if (delimiter.isEmpty()) {
            return "NONE";
        } else if (!delimiter.matches("(?!0[xX])[ -~\t\r\n]*")) {
            return "0x" + HexFormat.of().formatHex(delimiter.getBytes(StandardCharsets.UTF_8));
        }
        return delimiter
                .replace("\\", "\\\\")
                .replace("\t", "\\t")
                .replace("\r", "\\r")
                .replace("\n", "\\n");
    }

    /** Returns the type and the options as SQL. */
    @Internal
    public String sql() {
        return ("TYPE = " + type() + " " + OptionText.of(options())).strip();
    }
}
