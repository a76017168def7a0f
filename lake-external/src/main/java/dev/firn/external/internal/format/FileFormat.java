package dev.firn.external.internal.format;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.util.List;
import java.util.Map;

/** How the bytes of a staged file are records. Each component is the option of that name. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@JsonSubTypes({
    @JsonSubTypes.Type(value = FileFormat.Csv.class, name = "CSV"),
    @JsonSubTypes.Type(value = FileFormat.Json.class, name = "JSON"),
    @JsonSubTypes.Type(value = FileFormat.Xml.class, name = "XML"),
    @JsonSubTypes.Type(value = FileFormat.Parquet.class, name = "PARQUET")
})
public sealed interface FileFormat {
    /** The value of the TYPE option. */
    enum Type {
        CSV,
        JSON,
        XML,
        PARQUET,
        AVRO,
        ORC
    }

    Type type();

    /** Returns the options by name, as DESCRIBE shows them. */
    Map<String, Object> properties();

    /** A format whose files are text. */
    sealed interface Textual extends FileFormat {
        Text text();
    }

    /** How the bytes of a text file become characters. */
    record Text(Compression compression, String encoding, boolean replaceInvalidCharacters, boolean skipByteOrderMark) {
        private Properties properties() {
            return new Properties()
                    .with("COMPRESSION", compression.name())
                    .with("REPLACE_INVALID_CHARACTERS", replaceInvalidCharacters)
                    .with("SKIP_BYTE_ORDER_MARK", skipByteOrderMark);
        }
    }

    /** Delimited text. An empty delimiter, quote or escape is NONE. */
    record Csv(
            Text text,
            Punctuation punctuation,
            int skipHeader,
            List<String> nullIf,
            boolean emptyFieldAsNull,
            boolean trimSpace,
            boolean skipBlankLines,
            boolean multiLine,
            boolean errorOnColumnCountMismatch)
            implements Textual {
        @Override
        public Type type() {
            return Type.CSV;
        }

        @Override
        public Map<String, Object> properties() {
            return text.properties()
                    .with("ENCODING", text.encoding())
                    .withSymbol("RECORD_DELIMITER", punctuation.recordDelimiter())
                    .withSymbol("FIELD_DELIMITER", punctuation.fieldDelimiter())
                    .withSymbol("FIELD_OPTIONALLY_ENCLOSED_BY", punctuation.quote())
                    .withSymbol("ESCAPE", punctuation.escape())
                    .withSymbol("ESCAPE_UNENCLOSED_FIELD", punctuation.escapeUnenclosed())
                    .with("SKIP_HEADER", (long) skipHeader)
                    .with("NULL_IF", nullIf)
                    .with("EMPTY_FIELD_AS_NULL", emptyFieldAsNull)
                    .with("TRIM_SPACE", trimSpace)
                    .with("SKIP_BLANK_LINES", skipBlankLines)
                    .with("MULTI_LINE", multiLine)
                    .with("ERROR_ON_COLUMN_COUNT_MISMATCH", errorOnColumnCountMismatch)
                    .toMap();
        }
    }

    /** The characters that give a CSV file its structure. */
    record Punctuation(
            String recordDelimiter, String fieldDelimiter, String quote, String escape, String escapeUnenclosed) {}

    /** A run of JSON documents. */
    record Json(Text text, boolean stripOuterArray, boolean stripNullValues, boolean allowDuplicate, boolean multiLine)
            implements Textual {
        @Override
        public Type type() {
            return Type.JSON;
        }

        @Override
        public Map<String, Object> properties() {
            return text.properties()
                    .with("STRIP_OUTER_ARRAY", stripOuterArray)
                    .with("STRIP_NULL_VALUES", stripNullValues)
                    .with("ALLOW_DUPLICATE", allowDuplicate)
                    .with("MULTI_LINE", multiLine)
                    .toMap();
        }
    }

    /** One XML document. */
    record Xml(Text text, boolean stripOuterElement, boolean preserveSpace, boolean disableAutoConvert)
            implements Textual {
        @Override
        public Type type() {
            return Type.XML;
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
    record Parquet(Codec compression, boolean binaryAsText, boolean useVectorizedScanner) implements FileFormat {
        /** The values of COMPRESSION. */
        public enum Codec {
            AUTO,
            SNAPPY,
            NONE,
            LZO
        }

        @Override
        public Type type() {
            return Type.PARQUET;
        }

        @Override
        public Map<String, Object> properties() {
            return new Properties()
                    .with("COMPRESSION", compression.name())
                    .with("BINARY_AS_TEXT", binaryAsText)
                    .with("USE_VECTORIZED_SCANNER", useVectorizedScanner)
                    .toMap();
        }
    }
}
