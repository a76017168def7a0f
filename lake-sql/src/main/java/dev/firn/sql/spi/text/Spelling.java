package dev.firn.sql.spi.text;

import dev.firn.api.Field;
import dev.firn.api.FirnException;
import dev.firn.api.Name;
import dev.firn.api.SqlType;
import dev.firn.sql.spi.parse.Parser;
import dev.firn.sql.spi.syntax.Node;
import java.util.List;
import java.util.stream.Collectors;

/** Writes names, strings and types so that the parser reads them back as they are. */
public final class Spelling {
    private Spelling() {}

    /** Returns one part of a name, in quotes unless it is a plain word that is not reserved. */
    public static String name(String part) {
        return Name.quote(part).equals(part) && isFree(part) ? part : quoted(part);
    }

    public static String name(Name name) {
        return name.parts().stream().map(Spelling::name).collect(Collectors.joining("."));
    }

    private static boolean isFree(String word) {
        try {
            return Parser.expression(word) instanceof Node.ColumnName;
        } catch (FirnException e) {
            return false;
        }
    }

    private static String quoted(String part) {
        return '"' + part.replace("\"", "\"\"") + '"';
    }

    public static String string(String text) {
        return "'" + text.replace("\\", "\\\\").replace("'", "''") + "'";
    }

    /** Returns a column's type. The 32-bit types have names in an ICEBERG table only. */
    public static String type(SqlType type) {
        List<Field> parts = type.fields();
        return switch (type.kind()) {
            case INT32 -> "INT";
            case INTEGER -> "BIGINT";
            case FLOAT32 -> "FLOAT";
            case DOUBLE -> "DOUBLE";
            case LIST, MAP ->
                parts.stream()
                        .map(part -> type(part.type()))
                        .collect(Collectors.joining(", ", type.kind() == SqlType.Kind.MAP ? "MAP(" : "ARRAY(", ")"));
            case STRUCT ->
                parts.stream()
                        .map(part -> quoted(part.name()) + " " + type(part.type()))
                        .collect(Collectors.joining(", ", "OBJECT(", ")"));
            default -> type.toString();
        };
    }
}
