package dev.firn.external.internal.read.xml;

import dev.firn.external.internal.format.FileFormat;
import dev.firn.external.internal.read.record.MalformedFileException;
import dev.firn.external.internal.read.record.Records;
import dev.firn.external.internal.read.record.TextInput;
import dev.firn.sql.spi.json.Xml;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.util.Optional;
import javax.xml.stream.Location;
import javax.xml.stream.XMLStreamException;

/** The root of an XML document, or each of its children. */
public final class XmlRecords implements Records {
    private final TextInput text;
    private final Optional<Xml> xml;

    public XmlRecords(TextInput text, FileFormat.Xml format) throws IOException {
        this.text = text;
        text.startRecord();
        try {
            // A single record is measured before its tree, which is many times larger, is built.
            BufferedReader document =
                    new BufferedReader(format.stripOuterElement() ? text : new StringReader(whole(text)));
            document.mark(1);
            boolean empty = document.read() < 0;
            document.reset();
            Xml.Style style = new Xml.Style(format.preserveSpace(), !format.disableAutoConvert());
            xml = empty ? Optional.empty() : Optional.of(new Xml(document, format.stripOuterElement(), style));
        } catch (XMLStreamException e) {
            throw malformed(e);
        }
    }

    private static String whole(Reader text) throws IOException {
        StringBuilder all = new StringBuilder();
        char[] chunk = new char[1 << 14];
        for (int count = text.read(chunk); count >= 0; count = text.read(chunk)) {
            all.append(chunk, 0, count);
        }
        return all.toString();
    }

    @Override
    public Optional<Item> next() throws IOException {
        try {
            text.startRecord();
            return xml.isPresent() ? xml.get().next().map(Document::new) : Optional.empty();
        } catch (XMLStreamException e) {
            throw malformed(e);
        }
    }

    private static IOException malformed(XMLStreamException failure) {
        if (failure.getNestedException() instanceof MalformedFileException below) {
            return MalformedFileException.ofFile(
                    below.problem().text(),
                    below.problem().spot().orElse(Spot.START),
                    below.problem().remedy());
        } else if (failure.getNestedException() instanceof IOException below) {
            return below;
        }
        Location where = failure.getLocation();
        return MalformedFileException.ofFile(
                Xml.problem(failure),
                where == null ? Spot.START : new Spot(where.getLineNumber(), where.getColumnNumber()),
                "");
    }

    @Override
    public void close() throws IOException {
        text.close();
    }
}
