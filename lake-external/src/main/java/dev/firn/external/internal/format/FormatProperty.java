package dev.firn.external.internal.format;

import dev.firn.external.FileFormatSpec;
import dev.firn.sql.spi.json.Json;
import dev.firn.statement.spi.Listing;
import dev.firn.statement.spi.Result;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;

/** One option of a format, as DESCRIBE shows it. */
public record FormatProperty(String name, String type, String value, String defaultValue) {

    /** Returns TYPE, then each option. */
    public static List<FormatProperty> of(FileFormat format) {
        Map<String, Object> defaults = FormatOptions.defaults(format.type()).properties();
        List<FormatProperty> properties = new ArrayList<>();
        properties.add(new FormatProperty("TYPE", "String", format.type().name(), FileFormatSpec.Type.CSV.name()));
        format.properties()
                .forEach((name, value) -> properties.add(
                        new FormatProperty(name, typeOf(value), shown(value), shown(defaults.getOrDefault(name, "")))));
        return properties;
    }

    /** Returns properties as the rows of a DESCRIBE. */
    public static Result result(List<FormatProperty> properties) {
        return new Listing<FormatProperty>()
                .text("property", FormatProperty::name)
                .text("property_type", FormatProperty::type)
                .text("property_value", FormatProperty::value)
                .text("property_default", FormatProperty::defaultValue)
                .result(properties);
    }

    /** Returns TYPE and each option as one JSON object. */
    static String json(FileFormat format) {
        SortedMap<String, Object> object = Json.newObject();
        object.put("TYPE", format.type().name());
        object.putAll(format.properties());
        return Json.text(object);
    }

    private static String typeOf(Object value) {
        return value instanceof List
                ? "List"
                : value instanceof Long ? "Integer" : value.getClass().getSimpleName();
    }

    private static String shown(Object value) {
        return value.toString()
                .replace("\\", "\\\\")
                .replace("\n", "\\n")
                .replace("\r", "\\r")
                .replace("\t", "\\t");
    }
}
