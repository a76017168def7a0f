package dev.firn.external.internal.format;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Position;
import dev.firn.sql.internal.syntax.Options;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Optional;

/** Turns the options of a format, named or inline, into a {@link FileFormat} with Snowflake's defaults. */
public final class FormatOptions {
    private static final int MAX_DELIMITER = 20;

    private final Options options;

    private FormatOptions(Options options) {
        this.options = options;
    }

    /** Reads TYPE and that type's options, and leaves any other for the caller to refuse. */
    public static FileFormat read(Options options) {
        return read(options.choice("TYPE", FileFormat.Type.class).orElse(FileFormat.Type.CSV), options);
    }

    /** Returns the format of a type with no option set. */
    public static FileFormat defaults(FileFormat.Type type) {
        return read(type, new Options(List.of(), Position.NONE));
    }

    private static FileFormat read(FileFormat.Type type, Options options) {
        FormatOptions reader = new FormatOptions(options);
        options.unsupported("FILE_EXTENSION");
        reader.onlyDefault("AUTO_DETECT", "FALSE");
        return switch (type) {
            case CSV -> reader.csv();
            case JSON -> reader.json();
            case XML -> reader.xml();
            case PARQUET -> reader.parquet();
            case AVRO, ORC -> throw reader.unsupported("TYPE", "File format type " + type + " is not supported");
        };
    }

    private FileFormat csv() {
        onlyDefault("PARSE_HEADER", "FALSE");
        noConversions();
        return new FileFormat.Csv(
                text(encoding(), flag("REPLACE_INVALID_CHARACTERS", false)),
                punctuation(),
                options.integer("SKIP_HEADER", 0, Integer.MAX_VALUE).orElse(0),
                options.texts("NULL_IF").orElse(List.of("\\N")),
                flag("EMPTY_FIELD_AS_NULL", true),
                flag("TRIM_SPACE", false),
                flag("SKIP_BLANK_LINES", false),
                flag("MULTI_LINE", true),
                flag("ERROR_ON_COLUMN_COUNT_MISMATCH", true));
    }

    private FileFormat.Punctuation punctuation() {
        String record = symbol("RECORD_DELIMITER", "\n", MAX_DELIMITER);
        String field = symbol("FIELD_DELIMITER", ",", MAX_DELIMITER);
        if (!record.isEmpty() && !field.isEmpty() && (record.contains(field) || field.contains(record))) {
            throw options.invalid("FIELD_DELIMITER", "and RECORD_DELIMITER must not contain each other");
        }
        String quote = symbol("FIELD_OPTIONALLY_ENCLOSED_BY", "", 1);
        if (!List.of("", "\"", "'").contains(quote) || (!quote.isEmpty() && (field + record).contains(quote))) {
            throw options.invalid("FIELD_OPTIONALLY_ENCLOSED_BY", "must be NONE, or a quote that is in no delimiter");
        }
        return new FileFormat.Punctuation(
                record, field, quote, symbol("ESCAPE", "", 1), symbol("ESCAPE_UNENCLOSED_FIELD", "\\", 1));
    }

    private FileFormat json() {
        onlyDefault("ENABLE_OCTAL", "FALSE");
        noConversions();
        noColumnMatching();
        return new FileFormat.Json(
                utf8(),
                flag("STRIP_OUTER_ARRAY", false),
                flag("STRIP_NULL_VALUES", false),
                flag("ALLOW_DUPLICATE", false),
                flag("MULTI_LINE", true));
    }

    private FileFormat xml() {
        return new FileFormat.Xml(
                utf8(),
                flag("STRIP_OUTER_ELEMENT", false),
                flag("PRESERVE_SPACE", false),
                flag("DISABLE_AUTO_CONVERT", false));
    }

    private FileFormat parquet() {
        noColumnMatching();
        onlyDefault("REPLACE_INVALID_CHARACTERS", "FALSE");
        onlyDefault("SNAPPY_COMPRESSION", "TRUE");
        onlyDefault("USE_LOGICAL_TYPE", "TRUE");
        FileFormat.Parquet.Codec codec =
                options.choice("COMPRESSION", FileFormat.Parquet.Codec.class).orElse(FileFormat.Parquet.Codec.AUTO);
        if (codec == FileFormat.Parquet.Codec.LZO) {
            throw unsupported("COMPRESSION", "COMPRESSION = LZO is not supported");
        }
        return new FileFormat.Parquet(codec, flag("BINARY_AS_TEXT", true), flag("USE_VECTORIZED_SCANNER", false));
    }

    private FileFormat.Text utf8() {
        boolean replace = flag("REPLACE_INVALID_CHARACTERS", false);
        return text("UTF-8", flag("IGNORE_UTF8_ERRORS", false) || replace);
    }

    private FileFormat.Text text(String encoding, boolean replaceInvalid) {
        return new FileFormat.Text(
                options.choice("COMPRESSION", Compression.class).orElse(Compression.AUTO),
                encoding,
                replaceInvalid,
                flag("SKIP_BYTE_ORDER_MARK", true));
    }

    /** Snowflake writes the names of character sets without their hyphens. */
    private String encoding() {
        return options.keyword("ENCODING")
                .map(name -> Charset.availableCharsets().keySet().stream()
                        .filter(known -> bare(known).equalsIgnoreCase(bare(name)))
                        .findFirst()
                        .orElseThrow(() -> options.invalid("ENCODING", "must name a character set, such as 'UTF8'")))
                .orElse("UTF-8");
    }

    private static String bare(String charset) {
        return charset.replaceAll("^[xX]-|[-_]", "");
    }

    /** These act only where a field is loaded into a typed column. */
    private void noConversions() {
        onlyDefault("DATE_FORMAT", "AUTO");
        onlyDefault("TIME_FORMAT", "AUTO");
        onlyDefault("TIMESTAMP_FORMAT", "AUTO");
        onlyDefault("BINARY_FORMAT", "HEX");
    }

    /** These act only under MATCH_BY_COLUMN_NAME. */
    private void noColumnMatching() {
        onlyDefault("TRIM_SPACE", "FALSE");
        if (!List.of("\\N").containsAll(options.texts("NULL_IF").orElse(List.of()))) {
            throw unsupported("NULL_IF", "NULL_IF is supported only for CSV");
        }
    }

    private void onlyDefault(String name, String value) {
        if (!options.keyword(name).orElse(value).equals(value)) {
            throw unsupported(name, name + " is supported only as " + value);
        }
    }

    private boolean flag(String name, boolean otherwise) {
        return options.flag(name).orElse(otherwise);
    }

    private String symbol(String name, String otherwise, int maxLength) {
        Optional<String> symbol = options.value(name)
                .map(value -> Symbols.read(value)
                        .filter(text -> text.length() <= maxLength)
                        .orElseThrow(() -> options.invalid(
                                name,
                                "must be NONE or " + (maxLength == 1 ? "one character" : "up to 20 characters"))));
        return symbol.orElse(otherwise);
    }

    private FirnException unsupported(String option, String problem) {
        return ErrorCode.UNSUPPORTED.error(problem).at(options.position(option));
    }
}
