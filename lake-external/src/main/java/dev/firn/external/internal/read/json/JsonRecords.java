package dev.firn.external.internal.read.json;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.util.JsonParserDelegate;
import dev.firn.external.internal.format.FileFormat;
import dev.firn.external.internal.read.record.LookaheadReader;
import dev.firn.external.internal.read.record.MalformedFileException;
import dev.firn.external.internal.read.record.RecordError;
import dev.firn.external.internal.read.record.Records;
import dev.firn.sql.spi.json.Json;
import java.io.IOException;
import java.io.Reader;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** A run of JSON documents, with white space or commas between them. */
public final class JsonRecords implements Records {
    private static final Pattern OCTAL = Pattern.compile("-?0[0-7]+(?![\\d.eE])");

    private final LookaheadReader in;
    private final JsonSplitter splitter;
    private final FileFormat.Json format;

    public JsonRecords(Reader text, FileFormat.Json format) {
        this.in = new LookaheadReader(text);
        this.splitter = new JsonSplitter(in, format.stripOuterArray());
        this.format = format;
    }

    @Override
    public Optional<Item> next() throws IOException {
        Optional<String> document = splitter.next();
        if (document.isEmpty()) {
            return Optional.empty();
        }
        try {
            in.endRecord();
            return Optional.of(new Document(parse(document.get())));
        } catch (MalformedFileException e) {
            RecordError problem = e.problem();
            throw splitter.recover()
                    ? e
                    : MalformedFileException.ofFile(
                            problem.text(), problem.spot().orElseThrow(), problem.remedy());
        }
    }

    private Object parse(String document) throws IOException {
        JsonParser plain = Json.FACTORY.createParser(document);
        try (JsonParser parser = format.enableOctal() ? new Octals(plain, document) : plain) {
            parser.nextToken();
            Object tree = Json.read(parser, format.allowDuplicate());
            if (!format.multiLine() && parser.currentTokenLocation().getLineNr() > 1) {
                throw new JsonParseException(parser, "a document spans lines, and MULTI_LINE is FALSE");
            } else if (parser.nextToken() != null) {
                throw new JsonParseException(parser, "unexpected " + parser.getText());
            }
            if (format.stripNullValues()) {
                stripNulls(tree);
            }
            return tree;
        } catch (JsonProcessingException e) {
            String respelled = Json.withLowerCaseLiterals(document);
            if (!respelled.equals(document)) {
                return parse(respelled);
            }
            throw malformed(e);
        }
    }

    private MalformedFileException malformed(JsonProcessingException failure) {
        Spot start = splitter.start();
        JsonLocation where = failure.getLocation();
        String problem = Json.problem(failure)
                .replaceFirst("(?s)^Unexpected character \\('/'.*", "JSON has no comments")
                .replaceFirst("(?s)^Unexpected character \\('`'.*", "a Markdown fence is not JSON")
                .replaceFirst("(?s)^Unexpected character \\('}'.*field name$", "a comma follows the last member");
        String remedy = problem.startsWith("duplicate") ? "Set ALLOW_DUPLICATE = TRUE to keep the last." : "";
        if (where == null || failure instanceof com.fasterxml.jackson.core.io.JsonEOFException) {
            return MalformedFileException.ofRecord(
                    where == null ? problem : "the document that starts there is incomplete", start, remedy);
        }
        return where.getLineNr() == 1
                ? MalformedFileException.ofRecord(
                        problem, new Spot(start.line(), start.column() + where.getColumnNr() - 1), remedy)
                : MalformedFileException.ofRecord(
                        problem + ", in the document from line " + start.line(),
                        new Spot(start.line() + where.getLineNr() - 1, where.getColumnNr()),
                        remedy);
    }

    private static void stripNulls(Object tree) {
        if (tree instanceof Map<?, ?> members) {
            members.values().removeIf(Json.NULL::equals);
            members.values().forEach(JsonRecords::stripNulls);
        } else if (tree instanceof List<?> elements) {
            elements.forEach(JsonRecords::stripNulls);
        }
    }

    @Override
    public Optional<Spot> spot(int field) {
        return Optional.of(splitter.start());
    }

    @Override
    public String text() {
        return in.recordText();
    }

    @Override
    public void close() throws IOException {
        in.close();
    }

    /** Gives a whole number with a leading zero as what it means in base eight. */
    private static final class Octals extends JsonParserDelegate {
        private final String document;

        Octals(JsonParser parser, String document) {
            super(parser);
            this.document = document;
        }

        /** Returns the token's text. Jackson drops leading zeros, so they are looked for in the document. */
        @Override
        public String getText() throws IOException {
            boolean octal = currentToken().isNumeric()
                    && OCTAL.matcher(document)
                            .region((int) currentTokenLocation().getCharOffset(), document.length())
                            .lookingAt();
            return octal ? new BigInteger(super.getText(), 8).toString() : super.getText();
        }
    }
}
