package dev.firn.sql.internal.function.semistructured;

import static dev.firn.api.SqlType.BIGINT;
import static dev.firn.api.SqlType.VARCHAR;
import static dev.firn.api.SqlType.VARIANT;
import static dev.firn.sql.spi.function.DuckDbTemplates.sql;

import dev.firn.api.SqlType;
import dev.firn.sql.internal.convert.PathShortcuts;
import dev.firn.sql.internal.json.JsonContainers;
import dev.firn.sql.internal.trino.TrinoJson;
import dev.firn.sql.spi.function.CallSite;
import dev.firn.sql.spi.json.Json;
import dev.firn.sql.spi.json.JsonPath;
import dev.firn.sql.spi.plan.Arguments;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Operation;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import dev.firn.sql.spi.trino.TrinoTemplates;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * FLATTEN, as a plan. A kernel cannot return a list, so where Java walks a document it returns lines of text: canonical
 * JSON holds no line break.
 *
 * @param path the path that led to the value, which the PATH column starts with
 * @param mode BOTH, OBJECT or ARRAY: which containers are opened
 */
public record Flatten(String path, boolean outer, boolean recursive, String mode) {
    private static final Operation MEMBERS = Operation.java("FLATTEN", Flatten::members);
    private static final Operation WALK = Operation.java("FLATTEN RECURSIVE", Flatten::walk);
    private static final Operation PATH = Operation.java("FLATTEN PATH", Flatten::pathOf)
            .takingNull()
            .onTrino(
                    "CASE WHEN regexp_like(#2, '^[A-Za-z_$][A-Za-z0-9_$]*\\z') THEN IF(#1 = '', #2, #1 || '.' || #2)"
                            + " WHEN #2 IS NOT NULL THEN #1 || '[''' || #2 || ''']' ELSE #1 || coalesce('[' || CAST(#3 AS VARCHAR) || ']', '') END");
    private static final String FIELD_END = "\1";

    /** The expanded rows, and the columns that the function adds. */
    public record Expanded(Plan plan, List<Column> columns) {
        public Expr column(String name) {
            return columns.stream()
                    .filter(column -> column.name().equals(name))
                    .findFirst()
                    .orElseThrow()
                    .reference();
        }
    }

    /** Adds KEY, PATH, INDEX, VALUE and THIS. */
    public Expanded expand(CallSite site, Plan input, Expr value) {
        Assignment container = Assignment.of("THIS", site.cast(value, VARIANT));
        Plan rows = Plans.extend(input, List.of(container));
        if (recursive) {
            return deep(site, rows, container.column());
        }
        Expanded expanded = shallow(site, rows, container.column());
        SqlType.Kind kind = value.type().kind();
        return kind == SqlType.Kind.LIST || kind == SqlType.Kind.MAP ? typed(site, expanded, value.type()) : expanded;
    }

    /** Gives VALUE, and a map's KEY, the types that a structured container declares. */
    private static Expanded typed(CallSite site, Expanded untyped, SqlType container) {
        SqlType key = container.kind() == SqlType.Kind.MAP
                ? container.fields().get(0).type().widened()
                : VARCHAR;
        Map<String, SqlType> types = Map.of("KEY", key, "VALUE", PathFunctions.valueType(container));
        List<Assignment> columns = untyped.columns().stream()
                .map(column -> Assignment.of(
                        column.name(), site.cast(column.reference(), types.getOrDefault(column.name(), column.type()))))
                .toList();
        return new Expanded(
                Plans.extend(untyped.plan(), columns),
                columns.stream().map(Assignment::column).toList());
    }

    /** Returns a native list of the values in a container that the mode opens; for anything else, NULL. */
    public static Expr values(CallSite site, Expr container, String mode) {
        return Exprs.let(
                container,
                self -> TrinoTemplates.translated(
                        sql(
                                VARIANT,
                                "CASE WHEN " + PathShortcuts.MARKED + " THEN string_split(#2, chr(10))"
                                        + " WHEN " + isArray(mode) + " THEN CAST(json_extract(#1, '$[*]') AS VARCHAR[])"
                                        + " WHEN " + isObject(mode)
                                        + " THEN CAST(json_extract(#1, '$.*') AS VARCHAR[]) END",
                                self,
                                site.apply(MEMBERS, VARCHAR, self, Exprs.of(mode))),
                        "CASE WHEN " + isArray(mode) + " THEN " + TrinoJson.elements("#1") + " WHEN " + isObject(mode)
                                + " THEN " + TrinoJson.values("#1") + " END"));
    }

    /**
     * Returns a DuckDB template over one operand. The variant tells it from its siblings in a {@code PlanEncoding},
     * which omits SQL.
     */
    private static Expr part(String variant, SqlType type, String rendering, Expr operand) {
        Operation operation = Operation.embedded("SQL", rendering).withVariant(List.of(variant));
        return Exprs.call(operation, type, operand);
    }

    private static String isArray(String mode) {
        return mode.equals("OBJECT") ? "false" : "starts_with(#1, '[')";
    }

    private static String isObject(String mode) {
        return mode.equals("ARRAY") ? "false" : "starts_with(#1, '{')";
    }

    private Expanded shallow(CallSite site, Plan rows, Column container) {
        Expr self = container.reference();
        String array = isArray(mode);
        String object = isObject(mode);
        Assignment value = Assignment.of("VALUE", values(site, self, mode));
        Assignment key = Assignment.of(
                "KEY",
                TrinoTemplates.translated(
                        part("keys of " + mode, VARCHAR, "CASE WHEN " + object + " THEN json_keys(#1) END", self),
                        "IF(" + object + ", transform(" + TrinoJson.keys("#1") + ", k -> " + TrinoJson.unquoted("k")
                                + "))"));
        Assignment index = Assignment.of(
                "INDEX",
                TrinoTemplates.translated(
                        part(
                                "indexes of " + mode,
                                BIGINT,
                                "CASE WHEN " + array + " THEN range(CAST(json_array_length(#1) AS BIGINT)) END",
                                self),
                        "IF(" + array + ", " + TrinoJson.numbers("cardinality(" + TrinoJson.elements("#1") + ")")
                                + ")"));
        Assignment fullPath = Assignment.of(
                "PATH",
                site.apply(
                        PATH,
                        VARCHAR,
                        Exprs.of(path),
                        key.column().reference(),
                        index.column().reference()));
        return new Expanded(
                Plans.extend(new Plan.Unnest(rows, List.of(value, key, index), outer), List.of(fullPath)),
                List.of(key.column(), fullPath.column(), index.column(), value.column(), container));
    }

    private Expanded deep(CallSite site, Plan rows, Column container) {
        Expr lines = site.apply(WALK, VARCHAR, container.reference(), Exprs.of(mode), Exprs.of(path));
        Assignment line = Assignment.of(
                "LINE",
                TrinoTemplates.translated(
                        sql(VARCHAR, "string_split(#1, chr(10))", lines),
                        TrinoTemplates.refusing("FLATTEN with RECURSIVE")));
        List<Expr> fields = Stream.of(1, 2, 3, 4, 5)
                .map(n -> part(
                        "field " + n,
                        VARIANT,
                        "nullif(split_part(#1, chr(1), " + n + "), '')",
                        line.column().reference()))
                .map(field -> TrinoTemplates.translated(field, TrinoTemplates.refusing("FLATTEN with RECURSIVE")))
                .toList();
        List<Assignment> columns = List.of(
                Assignment.of("KEY", site.cast(fields.get(0), VARCHAR)),
                Assignment.of("PATH", site.call("COALESCE", site.cast(fields.get(1), VARCHAR), Exprs.of(path))),
                Assignment.of("INDEX", site.cast(fields.get(2), BIGINT)),
                Assignment.of("VALUE", fields.get(3)),
                Assignment.of("THIS", site.call("COALESCE", fields.get(4), container.reference())));
        return new Expanded(
                Plans.extend(new Plan.Unnest(rows, List.of(line), outer), columns),
                columns.stream().map(Assignment::column).toList());
    }

    /** Visits the members of a container that the mode opens, each with its key or its index. */
    private static void open(String value, String mode, BiConsumer<Object, String> visitor) {
        if (JsonContainers.isObject(value) && !mode.equals("ARRAY")) {
            JsonContainers.members(value).forEach(visitor);
        } else if (JsonContainers.isArray(value) && !mode.equals("OBJECT")) {
            List<String> elements = JsonContainers.elements(value);
            for (int i = 0; i < elements.size(); i++) {
                visitor.accept(i, elements.get(i));
            }
        }
    }

    private static @Nullable String members(Arguments a) {
        List<String> lines = new ArrayList<>();
        open(a.text(0), a.text(1), (step, member) -> lines.add(member));
        return joined(lines);
    }

    private static @Nullable String walk(Arguments a) {
        List<String> lines = new ArrayList<>();
        walk(a.text(0), a.text(1), a.text(2), lines);
        return joined(lines);
    }

    private static void walk(String value, String mode, String path, List<String> lines) {
        open(value, mode, (step, member) -> {
            String below = JsonPath.append(path, step);
            String key = step instanceof String ? Json.text(step) : "";
            String index = step instanceof String ? "" : step.toString();
            lines.add(String.join(FIELD_END, key, Json.text(below), index, member, value));
            walk(member, mode, below, lines);
        });
    }

    private static @Nullable String joined(List<String> lines) {
        return lines.isEmpty() ? null : String.join("\n", lines);
    }

    private static String pathOf(Arguments a) {
        Object step = a.nullable(1) != null ? a.nullable(1) : a.nullable(2);
        return step == null ? a.text(0) : JsonPath.append(a.text(0), step);
    }
}
