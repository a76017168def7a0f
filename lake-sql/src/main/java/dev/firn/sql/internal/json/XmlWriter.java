package dev.firn.sql.internal.json;

import dev.firn.sql.spi.json.Json;
import dev.firn.sql.spi.json.Xml;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Writes a tree as XML: an element that {@link Xml} read as itself, and any other value with its types spelled out. */
public final class XmlWriter {
    private XmlWriter() {}

    public static String of(Object tree) {
        StringBuilder xml = new StringBuilder();
        if (isElement(tree)) {
            content(tree, xml);
        } else {
            typed("SnowflakeData", tree, xml);
        }
        return xml.toString();
    }

    private static boolean isElement(Object tree) {
        return tree instanceof Map<?, ?> members && members.get("@") instanceof String && members.containsKey("$");
    }

    private static void content(Object tree, StringBuilder xml) {
        if (tree instanceof Map<?, ?> element && isElement(tree)) {
            xml.append('<').append(element.get("@"));
            element.forEach((key, value) -> {
                if (key instanceof String name && name.length() > 1 && name.startsWith("@")) {
                    xml.append(' ').append(name, 1, name.length());
                    xml.append("=\"")
                            .append(escaped(value).replace("\"", "&quot;"))
                            .append('"');
                }
            });
            content(Objects.requireNonNull(element.get("$")), xml.append('>'));
            xml.append("</").append(element.get("@")).append('>');
        } else if (tree instanceof List<?> items) {
            items.forEach(item -> content(item, xml));
        } else {
            xml.append(escaped(tree));
        }
    }

    private static void typed(String tag, Object tree, StringBuilder xml) {
        xml.append('<').append(tag).append(" type=\"").append(typeOf(tree)).append("\">");
        if (tree instanceof Map<?, ?> members) {
            members.forEach((key, value) -> typed(escaped(key), value, xml));
        } else if (tree instanceof List<?> elements) {
            elements.forEach(element -> typed("e", element, xml));
        } else {
            xml.append(escaped(tree));
        }
        xml.append("</").append(tag).append('>');
    }

    private static String typeOf(Object tree) {
        if (tree instanceof BigDecimal number) {
            return number.scale() > 0 ? "DECIMAL" : "INTEGER";
        } else if (tree instanceof Map || tree instanceof List) {
            return tree instanceof Map ? "OBJECT" : "ARRAY";
        } else if (tree instanceof String || tree instanceof Double) {
            return tree instanceof String ? "VARCHAR" : "DOUBLE";
        }
        return tree instanceof Boolean ? "BOOLEAN" : "NULL_VALUE";
    }

    private static String escaped(Object scalar) {
        String text = scalar instanceof String string ? string : Json.display(Json.text(scalar));
        return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
    }
}
