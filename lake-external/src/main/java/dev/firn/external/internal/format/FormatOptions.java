package dev.firn.external.internal.format;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Name;
import dev.firn.api.Position;
import dev.firn.external.FileFormatSpec;
import dev.firn.sql.spi.syntax.Option;
import dev.firn.sql.spi.syntax.Options;
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Collectors;

/** Turns the options of a format, named or inline, into a {@link FileFormat} with Snowflake's defaults. */
public final class FormatOptions {
    private static final int MAX_DELIMITER = 20;

    private final Options options;

    private final Set<String> given;

    private FormatOptions(Options options) {
        this.options = options;
        this.given = Set.copyOf(options.remaining());
    }

    /** Reads TYPE and that type's options, and leaves any other for the caller to refuse. */
    public static FileFormat read(Options options) {
        return read(options.choice("TYPE", FileFormatSpec.Type.class).orElse(FileFormatSpec.Type.CSV), options);
    }

    /** Returns the format of a type with no option set. */
    public static FileFormat defaults(FileFormatSpec.Type type) {
        return read(type, new Options(List.of(), Position.NONE));
    }

    /** Refuses a format with PARSE_HEADER, for a caller that takes fields by position. */
    public static void requireNoHeader(FileFormat format, BiFunction<String, String, FirnException> invalid) {
        if (format instanceof FileFormat.Csv csv
                && csv.parseHeader()
                && csv.detection().isEmpty()) {
            throw invalid.apply(
                            "FILE_FORMAT", "has PARSE_HEADER, which is only for INFER_SCHEMA and MATCH_BY_COLUMN_NAME")
                    .withRemedy("To pass over the header, use SKIP_HEADER = 1.");
        }
    }

    /** Returns the format that a spec stands for, or refuses an option of it. */
    static FileFormat format(FileFormatSpec spec) {
        Options options = over(spec, List.of(), Position.NONE);
        FileFormat format = read(options);
        options.finish();
        return format;
    }

    /** As the other, but returns the stored format if that has the same options. */
    static FileFormat format(FileFormatSpec spec, FileFormat stored) {
        FileFormat format = format(spec);
        return spec(format).equals(spec(stored)) ? stored : format;
    }

    /** Returns the unnamed spec of a format. Under AUTO_DETECT an option that was set counts, even at its default. */
    static FileFormatSpec spec(FileFormat format) {
        Map<String, Object> defaults = defaults(format.type()).properties();
        FileFormatSpec spec = FileFormatSpec.of(format.type());
        for (Map.Entry<String, Object> option : format.properties().entrySet()) {
            String name = option.getKey();
            boolean obeyed = format.detection().isPresent() && !format.detects(name);
            boolean usual = option.getValue().equals(name.equals("ENCODING") ? "UTF-8" : defaults.get(name));
            spec = obeyed || !usual ? spec.option(name, option.getValue()) : spec;
        }
        return spec;
    }

    /** Returns some options, and for the others those of a spec. */
    static Options over(FileFormatSpec spec, List<Option> changes, Position position) {
        List<Option> options = new ArrayList<>(changes);
        Set<String> changed = changes.stream().map(Option::name).collect(Collectors.toSet());
        options(spec).stream()
                .filter(option -> !changed.contains(option.name()))
                .forEach(option -> options.add(new Option(option.name(), option.value(), position)));
        return new Options(options, position);
    }

    /** Returns TYPE and the other options of a spec, as a statement would have them. */
    public static List<Option> options(FileFormatSpec spec) {
        Map<String, Object> values = new LinkedHashMap<>(spec.options());
        values.put("TYPE", spec.type().name());
        return options(values);
    }

    /** Returns the options that a spec holds as a statement would have them. */
    public static List<Option> options(Map<?, ?> values) {
        return values.entrySet().stream()
                .map(option -> new Option(option.getKey().toString(), value(option.getValue()), Position.NONE))
                .toList();
    }

    private static Option.Value value(Object value) {
        if (value instanceof List<?> list) {
            return new Option.Sequence(list.stream().map(FormatOptions::value).toList());
        } else if (value instanceof Map<?, ?> group) {
            return new Option.Group(options(group));
        }
        return value instanceof Long number
                ? new Option.Numeric(BigDecimal.valueOf(number))
                : new Option.Text(value.toString());
    }

    private static FileFormat read(FileFormatSpec.Type type, Options options) {
        FormatOptions reader = new FormatOptions(options);
        if (List.of(FileFormatSpec.Type.PARQUET, FileFormatSpec.Type.AVRO, FileFormatSpec.Type.ORC)
                .contains(type)) {
            // Their files describe themselves, which leaves nothing to work out.
            options.flag("AUTO_DETECT");
        }
        return switch (type) {
            case CSV -> reader.csv();
            case JSON -> reader.json();
            case XML -> reader.xml();
            case PARQUET -> reader.parquet();
            case AVRO -> reader.avro();
            case ORC -> new FileFormat.Orc(reader.nulls(), reader.replacesInvalid());
        };
    }

    private FileFormat csv() {
        int skipHeader = options.integer("SKIP_HEADER", 0, Integer.MAX_VALUE).orElse(0);
        boolean parseHeader = flag("PARSE_HEADER", false);
        FileFormat.Text text = text(encoding(), replacesInvalid(), extension(), detection());
        if (parseHeader && skipHeader > 0 && text.detection().isEmpty()) {
            throw options.invalid("PARSE_HEADER", "cannot stand beside SKIP_HEADER")
                    .withRemedy("With AUTO_DETECT = TRUE, the header may follow the skipped lines.");
        }
        return new FileFormat.Csv(
                text,
                punctuation(),
                values(),
                skipHeader,
                parseHeader,
                flag("EMPTY_FIELD_AS_NULL", true),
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
        Optional<FileFormat.Detection> detection = detection();
        return new FileFormat.Json(
                text(detection.isPresent() ? encoding() : "UTF-8", ignoresInvalid(), extension(), detection),
                values(),
                flag("STRIP_OUTER_ARRAY", false),
                flag("STRIP_NULL_VALUES", false),
                flag("ALLOW_DUPLICATE", false),
                flag("MULTI_LINE", true),
                flag("ENABLE_OCTAL", false));
    }

    private FileFormat xml() {
        return new FileFormat.Xml(
                text("UTF-8", ignoresInvalid(), "", detection()),
                flag("STRIP_OUTER_ELEMENT", false),
                flag("PRESERVE_SPACE", false),
                flag("DISABLE_AUTO_CONVERT", false));
    }

    private FileFormat avro() {
        Compression compression = compression();
        if (compression == Compression.BZ2) {
            throw options.invalid("COMPRESSION", "cannot be BZ2 for Avro");
        }
        return new FileFormat.Avro(compression, nulls(), replacesInvalid());
    }

    private FileFormat parquet() {
        // Logical types are always used.
        options.flag("USE_LOGICAL_TYPE");
        FileFormat.Parquet.Codec codec =
                options.choice("COMPRESSION", FileFormat.Parquet.Codec.class).orElse(FileFormat.Parquet.Codec.AUTO);
        if (codec == FileFormat.Parquet.Codec.LZO) {
            throw ErrorCode.UNSUPPORTED
                    .error("COMPRESSION = LZO is not supported")
                    .at(options.position("COMPRESSION"));
        }
        boolean plain = !flag("SNAPPY_COMPRESSION", true) && codec == FileFormat.Parquet.Codec.AUTO;
        return new FileFormat.Parquet(
                plain ? FileFormat.Parquet.Codec.NONE : codec,
                nulls(),
                flag("BINARY_AS_TEXT", true),
                flag("USE_VECTORIZED_SCANNER", false),
                replacesInvalid());
    }

    private FileFormat.Text text(
            String encoding, boolean replaceInvalid, String extension, Optional<FileFormat.Detection> detection) {
        return new FileFormat.Text(
                compression(), encoding, replaceInvalid, flag("SKIP_BYTE_ORDER_MARK", true), extension, detection);
    }

    private Compression compression() {
        return options.choice("COMPRESSION", Compression.class).orElse(Compression.AUTO);
    }

    private boolean replacesInvalid() {
        return flag("REPLACE_INVALID_CHARACTERS", false);
    }

    private boolean ignoresInvalid() {
        boolean replace = replacesInvalid();
        return flag("IGNORE_UTF8_ERRORS", false) || replace;
    }

    private String extension() {
        String extension = wordOrText("FILE_EXTENSION", "NONE").replaceFirst("^\\.", "");
        if (extension.contains("/")) {
            throw options.invalid("FILE_EXTENSION", "cannot hold a slash");
        }
        return extension;
    }

    private Optional<FileFormat.Detection> detection() {
        String mark = wordOrText("DECIMAL_SEPARATOR", "AUTO");
        boolean detects = flag("AUTO_DETECT", false);
        if (!mark.isEmpty() && !(detects && List.of(".", ",").contains(mark))) {
            throw options.invalid("DECIMAL_SEPARATOR", "must be '.' or ',', and needs AUTO_DETECT = TRUE");
        }
        return detects ? Optional.of(new FileFormat.Detection(given, mark)) : Optional.empty();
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

    private FileFormat.Values values() {
        FileFormat.Values nulls = nulls();
        return new FileFormat.Values(
                nulls.trimSpace(),
                nulls.nullIf(),
                wordOrText("DATE_FORMAT", "AUTO"),
                wordOrText("TIME_FORMAT", "AUTO"),
                wordOrText("TIMESTAMP_FORMAT", "AUTO"),
                options.choice("BINARY_FORMAT", FileFormatSpec.BinaryFormat.class)
                        .orElse(FileFormatSpec.BinaryFormat.HEX));
    }

    private FileFormat.Values nulls() {
        return new FileFormat.Values(
                flag("TRIM_SPACE", false),
                options.texts("NULL_IF").orElse(List.of("\\N")),
                "",
                "",
                "",
                FileFormatSpec.BinaryFormat.HEX);
    }

    /** Reads a string, or the word for none, which may be quoted, as the empty string. */
    private String wordOrText(String name, String none) {
        Option.Value value = options.value(name).orElse(new Option.Text(none));
        if (value instanceof Option.Text text) {
            return text.text().equalsIgnoreCase(none) ? "" : text.text();
        } else if (value.equals(new Option.Word(Name.of(none)))) {
            return "";
        }
        throw options.invalid(name, "must be a string or " + none);
    }

    private boolean flag(String name, boolean otherwise) {
        return options.flag(name).orElse(otherwise);
    }

    private String symbol(String name, String otherwise, int maxLength) {
        Optional<String> symbol = options.value(name)
                .map(value -> DelimiterNotation.read(value)
                        .filter(text -> text.length() <= maxLength)
                        .orElseThrow(() -> options.invalid(
                                name,
                                "must be NONE or " + (maxLength == 1 ? "one character" : "up to 20 characters"))));
        return symbol.orElse(otherwise);
    }
}
