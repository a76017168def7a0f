package dev.firn.external.internal.table;

import dev.firn.api.ColumnSpec;
import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Name;
import dev.firn.api.SqlType;
import dev.firn.sql.spi.parse.Parser;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The value of PARTITION_TEMPLATE, such as {@code dt={day:DATE}/hour={hour:INT}}. It describes the first folders below an
 * external table's location, and each of its placeholders is a partition column.
 */
final class PathTemplate {
    static final String OPTION = "PARTITION_TEMPLATE";

    private static final Pattern PIECE = Pattern.compile("\\{\\{|}}|\\{([^{}]*)}|[^{}]+|[{}]");
    private static final Pattern PLACEHOLDER =
            Pattern.compile("\\s*(\"(?:[^\"]|\"\")+\"|[A-Za-z_][\\w$]*)\\s*(?::(.*))?", Pattern.DOTALL);
    private static final Pattern EXTENSION = Pattern.compile("\\.\\w+$");

    private final String text;
    private final List<Placeholder> placeholders = new ArrayList<>();
    private final List<Segment> segments = new ArrayList<>();

    /** A column, with its type if the template gives one. */
    record Placeholder(String name, Optional<SqlType> type) {}

    /** One part of a path, matched with each value as long and as short as it can be. If the two differ, it is ambiguous. */
    private record Segment(Pattern greedy, Pattern reluctant) {}

    /** Parses a template, or fails saying what is wrong with it. */
    PathTemplate(String text) {
        this.text = text;
        for (String part : text.replaceAll("^/|/$", "").split("/", -1)) {
            segments.add(segment(part));
        }
        if (placeholders.isEmpty()) {
            throw invalid("has no placeholder");
        }
    }

    private Segment segment(String part) {
        if (List.of("", ".", "..").contains(part)) {
            throw invalid("has a part that is empty, '.' or '..'");
        }
        StringBuilder greedy = new StringBuilder();
        StringBuilder reluctant = new StringBuilder();
        List<MatchResult> pieces = PIECE.matcher(part).results().toList();
        boolean alone = pieces.stream().filter(piece -> piece.group(1) != null).count() == 1;
        for (int i = 0; i < pieces.size(); i++) {
            MatchResult piece = pieces.get(i);
            if (piece.group().matches("[{}]")) {
                throw invalid("has an unmatched '" + piece.group() + "'");
            } else if (piece.group(1) == null) {
                String literal = Pattern.quote(piece.group().replace("{{", "{").replace("}}", "}"));
                greedy.append(literal);
                reluctant.append(literal);
            } else if (i > 0 && pieces.get(i - 1).group(1) != null) {
                throw invalid("has two placeholders with no text between them");
            } else {
                Optional<String> shape =
                        add(piece.group(1)).type().filter(type -> !alone).flatMap(PathTemplate::shape);
                greedy.append('(').append(shape.orElse(".*")).append(')');
                reluctant
                        .append('(')
                        .append(shape.map(regex -> regex.replace("\\d+", "\\d+?"))
                                .orElse(".*?"))
                        .append(')');
            }
        }
        return new Segment(
                Pattern.compile(greedy.toString(), Pattern.DOTALL),
                Pattern.compile(reluctant.toString(), Pattern.DOTALL));
    }

    /** Returns what the values of a type look like, which tells them apart where a folder's name holds several. */
    private static Optional<String> shape(SqlType type) {
        String regex = type.isExact()
                ? "-?\\d+" + (type.scale() > 0 ? "(?:\\.\\d+)?" : "")
                : type.kind() == SqlType.Kind.DATE ? "\\d{4}-\\d\\d-\\d\\d" : null;
        return Optional.ofNullable(regex).map(value -> value + "|" + HiveFolders.NULL);
    }

    private Placeholder add(String inside) {
        Matcher parts = PLACEHOLDER.matcher(inside);
        if (!parts.matches()) {
            throw invalid("has the placeholder {" + inside + "}, which does not start with the name of a column");
        }
        Placeholder added = new Placeholder(
                ColumnSpec.nameOf(parts.group(1)),
                Optional.ofNullable(parts.group(2)).map(PathTemplate::type));
        if (placeholders.stream().anyMatch(other -> HiveFolders.key(other.name).equals(HiveFolders.key(added.name)))) {
            throw invalid("has the column " + Name.quote(added.name) + " twice");
        }
        placeholders.add(added);
        return added;
    }

    private static SqlType type(String name) {
        try {
            return Parser.type(name);
        } catch (FirnException e) {
            throw invalid("has '" + name + "', which is not a type").causedBy(e);
        }
    }

    static FirnException invalid(String complaint) {
        return ErrorCode.INVALID_OPTION
                .error("Option " + OPTION + " " + complaint)
                .withRemedy("Write, for instance, 'dt={day:DATE}/hour={hour:INT}'.");
    }

    List<Placeholder> placeholders() {
        return placeholders;
    }

    /** Returns the values in a path below the location as {@link HiveFolders#values} does, or fails if it does not fit. */
    Map<String, String> values(String path) {
        String[] parts = path.split("/", -1);
        // Only a template that ends in an extension describes the file's own name.
        if (parts.length - (EXTENSION.matcher(text).find() ? 0 : 1) < segments.size()) {
            throw misfit("it has too few folders for");
        }
        Map<String, String> values = new LinkedHashMap<>();
        for (int i = 0; i < segments.size(); i++) {
            Matcher longest = segments.get(i).greedy.matcher(parts[i]);
            Matcher shortest = segments.get(i).reluctant.matcher(parts[i]);
            if (!longest.matches() || !shortest.matches()) {
                throw misfit("'" + parts[i] + "' does not fit");
            }
            for (int group = 1; group <= longest.groupCount(); group++) {
                if (!longest.group(group).equals(shortest.group(group))) {
                    throw misfit("'" + parts[i] + "' can be read in several ways by");
                }
                values.put(
                        HiveFolders.key(placeholders.get(values.size()).name), HiveFolders.value(longest.group(group)));
            }
        }
        return values;
    }

    private FirnException misfit(String problem) {
        return ErrorCode.INVALID_CAST.error(problem + " the template '" + text + "'");
    }
}
