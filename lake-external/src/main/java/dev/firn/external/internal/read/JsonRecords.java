package dev.firn.external.internal.read;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.firn.external.internal.format.FileFormat;
import dev.firn.sql.internal.json.Json;
import java.io.IOException;
import java.io.Reader;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** A run of JSON documents, with white space or commas between them. */
final class JsonRecords implements Records {
    private final JsonParser parser;
    private final FileFormat.Json format;
    private boolean inOuterArray;

    JsonRecords(Reader text, FileFormat.Json format) throws IOException {
        this.parser = Json.FACTORY.createParser(new WithoutOuterCommas(text));
        this.format = format;
    }

    @Override
    public Optional<Item> next() throws IOException {
        int start = 0;
        try {
            if (!advance()) {
                return Optional.empty();
            }
            start = parser.currentTokenLocation().getLineNr();
            Object tree = Json.read(parser, format.allowDuplicate());
            if (!format.multiLine() && parser.currentTokenLocation().getLineNr() != start) {
                throw new JsonParseException(parser, "a document spans lines, and MULTI_LINE is FALSE");
            }
            if (format.stripNullValues()) {
                stripNulls(tree);
            }
            return Optional.of(new Document(tree));
        } catch (JsonProcessingException e) {
            JsonLocation where = Objects.requireNonNullElseGet(e.getLocation(), parser::currentLocation);
            String within = start > 0 && start < where.getLineNr() ? ", in the document from line " + start : "";
            throw new MalformedFileException(Json.problem(e) + within, where.getLineNr(), where.getColumnNr(), "");
        }
    }

    /** Moves to the first token of the next record, if there is one. */
    private boolean advance() throws IOException {
        for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
            boolean outerBracket =
                    format.stripOuterArray() && token == (inOuterArray ? JsonToken.END_ARRAY : JsonToken.START_ARRAY);
            if (!outerBracket) {
                return true;
            }
            inOuterArray = !inOuterArray;
        }
        return false;
    }

    private static void stripNulls(Object tree) {
        if (tree instanceof Map<?, ?> members) {
            members.values().removeIf(Json.NULL::equals);
            members.values().forEach(JsonRecords::stripNulls);
        } else if (tree instanceof List<?> elements) {
            elements.forEach(JsonRecords::stripNulls);
        }
    }

    /** Blanks the commas between documents, which the parser would refuse. Positions stay as they are. */
    private static final class WithoutOuterCommas extends Reader {
        private final Reader in;
        private int depth;
        private char quote;
        private boolean escaped;

        WithoutOuterCommas(Reader in) {
            this.in = in;
        }

        @Override
        public int read(char[] into, int offset, int count) throws IOException {
            int read = in.read(into, offset, count);
            for (int i = offset; i < offset + read; i++) {
                char letter = into[i];
                if (quote != 0) {
                    quote = letter == quote && !escaped ? 0 : quote;
                    escaped = letter == '\\' && !escaped;
                } else {
                    switch (letter) {
                        case '"', '\'' -> quote = letter;
                        case '{', '[' -> depth++;
                        case '}', ']' -> depth--;
                        case ',' -> into[i] = depth == 0 ? ' ' : ',';
                        default -> {}
                    }
                }
            }
            return read;
        }

        @Override
        public void close() throws IOException {
            in.close();
        }
    }
}
