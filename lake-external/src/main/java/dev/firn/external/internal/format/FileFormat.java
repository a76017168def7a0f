package dev.firn.external.internal.format;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.firn.api.SqlType;
import dev.firn.external.FileFormatSpec;
import dev.firn.external.FileFormatSpec.BinaryFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** How the bytes of a staged file are records. Each component is the option of that name. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@JsonSubTypes({
    @JsonSubTypes.Type(value = FileFormat.Csv.class, name = "CSV"),
    @JsonSubTypes.Type(value = FileFormat.Json.class, name = "JSON"),
    @JsonSubTypes.Type(value = FileFormat.Xml.class, name = "XML"),
    @JsonSubTypes.Type(value = FileFormat.Parquet.class, name = "PARQUET"),
    @JsonSubTypes.Type(value = FileFormat.Avro.class, name = "AVRO"),
    @JsonSubTypes.Type(value = FileFormat.Orc.class, name = "ORC")
})
public sealed interface FileFormat {
    FileFormatSpec.Type type();

    /** Returns the options by name, as DESCRIBE shows them. */
    Map<String, Object> properties();

    Values values();

    /** Returns what AUTO_DETECT may work out, if it is set. */
    default Optional<Detection> detection() {
        return Optional.empty();
    }

    /** Tells whether an option is left to be worked out from each file. */
    default boolean detects(String option) {
        return detection()
                .filter(detection -> !detection.given().contains(option))
                .isPresent();
    }

    /** A format whose files are text. */
    sealed interface Textual extends FileFormat {
        Text text();

        @Override
        default Optional<Detection> detection() {
            return text().detection();
        }
    }

    /**
     * AUTO_DETECT = TRUE.
     *
     * @param given the names of the options that were set, and so are obeyed
     * @param decimalSeparator a point or a comma; empty to work it out
     */
    record Detection(Set<String> given, String decimalSeparator) {}

    /** How the bytes of a text file become characters. An empty extension is the usual one. */
    record Text(
            Compression compression,
            String encoding,
            boolean replaceInvalidCharacters,
            boolean skipByteOrderMark,
            String fileExtension,
            Optional<Detection> detection) {
        private OptionValues properties() {
            OptionValues properties = new OptionValues()
                    .with("COMPRESSION", compression.name())
                    .with("REPLACE_INVALID_CHARACTERS", replaceInvalidCharacters)
                    .with("SKIP_BYTE_ORDER_MARK", skipByteOrderMark);
            if (!fileExtension.isEmpty()) {
                properties.with("FILE_EXTENSION", fileExtension);
            }
            detection.ifPresent(auto -> properties.with("AUTO_DETECT", true));
            detection
                    .map(Detection::decimalSeparator)
                    .filter(mark -> !mark.isEmpty())
                    .ifPresent(mark -> properties.with("DECIMAL_SEPARATOR", mark));
            return properties;
        }
    }

    /** How strings stand for the values of typed columns. An empty model is AUTO. */
    record Values(
            boolean trimSpace,
            List<String> nullIf,
            String dateFormat,
            String timeFormat,
            String timestampFormat,
            BinaryFormat binaryFormat) {
        /** Returns the model for a type, if one is set. */
        public Optional<String> model(SqlType type) {
            String model = type.isTimestamp()
                    ? timestampFormat
                    : type.kind() == SqlType.Kind.DATE
                            ? dateFormat
                            : type.kind() == SqlType.Kind.TIME ? timeFormat : "";
            return Optional.of(model).filter(text -> !text.isEmpty());
        }

        private OptionValues nulls(OptionValues properties) {
            return properties.with("TRIM_SPACE", trimSpace).with("NULL_IF", nullIf);
        }

        private OptionValues all(OptionValues properties) {
            return nulls(properties)
                    .withModel("DATE_FORMAT", dateFormat)
                    .withModel("TIME_FORMAT", timeFormat)
                    .withModel("TIMESTAMP_FORMAT", timestampFormat)
                    .with("BINARY_FORMAT", binaryFormat.name());
        }
    }

    /** Delimited text. */
    record Csv(
            Text text,
            Punctuation punctuation,
            Values values,
            int skipHeader,
            boolean parseHeader,
            boolean emptyFieldAsNull,
            boolean skipBlankLines,
            boolean multiLine,
            boolean errorOnColumnCountMismatch)
            implements Textual {
        @Override
        public FileFormatSpec.Type type() {
            return FileFormatSpec.Type.CSV;
        }

        @Override
        public Map<String, Object> properties() {
            return values.all(text.properties()
                            .with("ENCODING", text.encoding())
                            .withSymbol("RECORD_DELIMITER", punctuation.recordDelimiter())
                            .withSymbol("FIELD_DELIMITER", punctuation.fieldDelimiter())
                            .withSymbol("FIELD_OPTIONALLY_ENCLOSED_BY", punctuation.quote())
                            .withSymbol("ESCAPE", punctuation.escape())
                            .withSymbol("ESCAPE_UNENCLOSED_FIELD", punctuation.escapeUnenclosed())
                            .with("SKIP_HEADER", (long) skipHeader)
                            .with("PARSE_HEADER", parseHeader)
                            .with("EMPTY_FIELD_AS_NULL", emptyFieldAsNull)
                            .with("SKIP_BLANK_LINES", skipBlankLines)
                            .with("MULTI_LINE", multiLine)
                            .with("ERROR_ON_COLUMN_COUNT_MISMATCH", errorOnColumnCountMismatch))
                    .toMap();
        }
    }

    /** The characters that give a CSV file its structure. An empty one is NONE. */
    record Punctuation(
            String recordDelimiter, String fieldDelimiter, String quote, String escape, String escapeUnenclosed) {
        /** Tells whether records are lines, which may then end in LF or in CRLF. */
        public boolean endsAtNewline() {
            return recordDelimiter.equals("\n") || recordDelimiter.equals("\r\n");
        }
    }

    /** A run of JSON documents. */
    record Json(
            Text text,
            Values values,
            boolean stripOuterArray,
            boolean stripNullValues,
            boolean allowDuplicate,
            boolean multiLine,
            boolean enableOctal)
            implements Textual {
        @Override
        public FileFormatSpec.Type type() {
            return FileFormatSpec.Type.JSON;
        }

        @Override
        public Map<String, Object> properties() {
            OptionValues ofText =
                    detection().isPresent() ? text.properties().with("ENCODING", text.encoding()) : text.properties();
            return values.all(ofText.with("STRIP_OUTER_ARRAY", stripOuterArray)
                            .with("STRIP_NULL_VALUES", stripNullValues)
                            .with("ALLOW_DUPLICATE", allowDuplicate)
                            .with("MULTI_LINE", multiLine)
                            .with("ENABLE_OCTAL", enableOctal))
                    .toMap();
        }
    }

    /** One XML document. */
    record Xml(Text text, boolean stripOuterElement, boolean preserveSpace, boolean disableAutoConvert)
            implements Textual {
        @Override
        public FileFormatSpec.Type type() {
            return FileFormatSpec.Type.XML;
        }

        @Override
        public Values values() {
            return new Values(false, List.of(), "", "", "", BinaryFormat.HEX);
        }

        @Override
        public Map<String, Object> properties() {
            return text.properties()
                    .with("STRIP_OUTER_ELEMENT", stripOuterElement)
                    .with("PRESERVE_SPACE", preserveSpace)
                    .with("DISABLE_AUTO_CONVERT", disableAutoConvert)
                    .toMap();
        }
    }

    /** Parquet, whose files name their own codec: the compression here is only for writing. */
    record Parquet(
            Codec compression,
            Values values,
            boolean binaryAsText,
            boolean useVectorizedScanner,
            boolean replaceInvalidCharacters)
            implements FileFormat {
        /** The values of COMPRESSION. */
        public enum Codec {
            AUTO,
            SNAPPY,
            NONE,
            LZO
        }

        @Override
        public FileFormatSpec.Type type() {
            return FileFormatSpec.Type.PARQUET;
        }

        @Override
        public Map<String, Object> properties() {
            return values.nulls(new OptionValues()
                            .with("COMPRESSION", compression.name())
                            .with("BINARY_AS_TEXT", binaryAsText)
                            .with("USE_VECTORIZED_SCANNER", useVectorizedScanner)
                            .with("REPLACE_INVALID_CHARACTERS", replaceInvalidCharacters))
                    .toMap();
        }
    }

    /** Avro's container files. The compression is a wrapper round the whole file, not the codec of its blocks. */
    record Avro(Compression compression, Values values, boolean replaceInvalidCharacters) implements FileFormat {
        @Override
        public FileFormatSpec.Type type() {
            return FileFormatSpec.Type.AVRO;
        }

        @Override
        public Map<String, Object> properties() {
            return values.nulls(new OptionValues()
                            .with("COMPRESSION", compression.name())
                            .with("REPLACE_INVALID_CHARACTERS", replaceInvalidCharacters))
                    .toMap();
        }
    }

    /** ORC. */
    record Orc(Values values, boolean replaceInvalidCharacters) implements FileFormat {
        @Override
        public FileFormatSpec.Type type() {
            return FileFormatSpec.Type.ORC;
        }

        @Override
        public Map<String, Object> properties() {
            return values.nulls(new OptionValues().with("REPLACE_INVALID_CHARACTERS", replaceInvalidCharacters))
                    .toMap();
        }
    }
}
