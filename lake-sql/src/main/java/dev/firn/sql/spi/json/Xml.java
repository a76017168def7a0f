package dev.firn.sql.spi.json;

import dev.firn.api.ErrorCode;
import java.io.Reader;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.regex.Pattern;
import javax.xml.XMLConstants;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/**
 * Reads an XML document as {@link Json} trees. An element is an object: {@code "@"} is its tag, {@code "@name"} an
 * attribute, and {@code "$"} its content, which is an array when there are several items. A DTD is never read, so no
 * entity reaches outside the document or grows it.
 */
public final class Xml {
    private static final int MAX_DEPTH = 500;
    private static final Pattern NUMBER = Pattern.compile("-?(0|[1-9]\\d{0,37})(\\.\\d{1,37})?([eE][-+]?\\d{1,2})?");
    private static final Pattern PARSER_DETAIL = Pattern.compile("(?s)^ParseError.*?Message: |\\.?\\s*$");

    /**
     * How the text of elements is read.
     *
     * @param preserveSpace whether white space around it stays
     * @param autoConvert whether what looks like a number or a boolean becomes one
     */
    public record Style(boolean preserveSpace, boolean autoConvert) {}

    private final XMLStreamReader reader;
    private final boolean stripOuterElement;
    private final Style style;
    private boolean insideRoot;

    /** Starts reading: the root as one value or, with the outer element stripped, each of its children as one. */
    public Xml(Reader document, boolean stripOuterElement, Style style) throws XMLStreamException {
        XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
        factory.setProperty(XMLConstants.ACCESS_EXTERNAL_DTD, "");
        factory.setProperty(XMLInputFactory.IS_NAMESPACE_AWARE, false);
        this.reader = factory.createXMLStreamReader(document);
        this.stripOuterElement = stripOuterElement;
        this.style = style;
    }

    /** Returns the tree of a document that a user wrote; nothing when it is blank. */
    public static Optional<Object> parse(String document, boolean autoConvert) {
        if (document.isBlank()) {
            return Optional.empty();
        }
        try {
            Xml xml = new Xml(new StringReader(document.strip()), false, new Style(false, autoConvert));
            Optional<Object> root = xml.next();
            // Reading on checks what follows the root.
            return xml.next().or(() -> root);
        } catch (XMLStreamException e) {
            throw ErrorCode.MALFORMED_DATA.error("Error parsing XML: " + problem(e));
        }
    }

    /** Returns what the parser complained of, without its position. */
    public static String problem(XMLStreamException failure) {
        return PARSER_DETAIL.matcher(String.valueOf(failure.getMessage())).replaceAll("");
    }

    /** Returns the next value; nothing at the end of the document. */
    public Optional<Object> next() throws XMLStreamException {
        while (reader.hasNext()) {
            if (reader.next() == XMLStreamConstants.START_ELEMENT) {
                if (insideRoot || !stripOuterElement) {
                    return Optional.of(element(1));
                }
                insideRoot = true;
            }
        }
        return Optional.empty();
    }

    private Object element(int depth) throws XMLStreamException {
        if (depth > MAX_DEPTH) {
            throw new XMLStreamException("elements are nested more than " + MAX_DEPTH + " deep", reader.getLocation());
        }
        SortedMap<String, Object> element = Json.newObject();
        element.put("@", reader.getLocalName());
        for (int i = 0; i < reader.getAttributeCount(); i++) {
            String prefix = reader.getAttributePrefix(i);
            String name = (prefix == null || prefix.isEmpty() ? "" : prefix + ":") + reader.getAttributeLocalName(i);
            element.put("@" + name, scalar(reader.getAttributeValue(i)));
        }
        List<Object> content = content(depth);
        element.put("$", content.isEmpty() ? "" : content.size() == 1 ? content.get(0) : content);
        return element;
    }

    private List<Object> content(int depth) throws XMLStreamException {
        List<Object> items = new ArrayList<>();
        StringBuilder text = new StringBuilder();
        while (true) {
            int event = reader.next();
            if (event == XMLStreamConstants.CHARACTERS || event == XMLStreamConstants.CDATA) {
                text.append(reader.getText());
            } else if (event == XMLStreamConstants.ENTITY_REFERENCE) {
                throw new XMLStreamException("entity " + reader.getLocalName() + " is not known", reader.getLocation());
            } else if (reader.isStartElement() || reader.isEndElement()) {
                boolean onlyContent = reader.isEndElement() && items.isEmpty();
                if (!text.toString().isBlank() || (onlyContent && style.preserveSpace())) {
                    items.add(scalar(
                            style.preserveSpace()
                                    ? text.toString()
                                    : text.toString().strip()));
                }
                if (reader.isEndElement()) {
                    return items;
                }
                text.setLength(0);
                items.add(element(depth + 1));
            }
        }
    }

    private Object scalar(String text) {
        boolean converts = style.autoConvert()
                && (text.equals("true")
                        || text.equals("false")
                        || NUMBER.matcher(text).matches());
        return converts ? Json.tree(text) : text;
    }
}
