package dev.firn.external.internal.read;

import dev.firn.external.internal.format.FileFormat;
import dev.firn.sql.internal.json.Xml;
import java.io.IOException;
import java.io.Reader;
import java.util.Optional;
import javax.xml.stream.Location;
import javax.xml.stream.XMLStreamException;

/** The root of an XML document, or each of its children. */
final class XmlRecords implements Records {
    private final Xml xml;

    XmlRecords(Reader text, FileFormat.Xml format) throws IOException {
        try {
            xml = new Xml(
                    text,
                    format.stripOuterElement(),
                    new Xml.Style(format.preserveSpace(), !format.disableAutoConvert()));
        } catch (XMLStreamException e) {
            throw malformed(e);
        }
    }

    @Override
    public Optional<Item> next() throws IOException {
        try {
            return xml.next().map(Document::new);
        } catch (XMLStreamException e) {
            throw malformed(e);
        }
    }

    private static IOException malformed(XMLStreamException failure) {
        if (failure.getNestedException() instanceof IOException below) {
            return below;
        }
        Location where = failure.getLocation();
        return new MalformedFileException(
                Xml.problem(failure),
                where == null ? 1 : where.getLineNumber(),
                where == null ? 1 : where.getColumnNumber(),
                "");
    }
}
