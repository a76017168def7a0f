package dev.firn.sql.spi.syntax;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Name;
import dev.firn.api.Position;
import dev.firn.api.spi.Suggestions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * Turns a statement's options into typed values. Reading an option uses it up, and {@link #finish} refuses what is
 * left, so that none is silently ignored. Errors never repeat a value, which may be a secret.
 */
public final class Options {
    private final Map<String, Option> unread = new LinkedHashMap<>();
    private final Map<String, Position> positions = new LinkedHashMap<>();
    private final Set<String> asked = new LinkedHashSet<>();
    private final Position position;

    /** Starts reading. A missing option is reported at the given position. */
    public Options(List<Option> options, Position position) {
        this.position = position;
        for (Option option : options) {
            positions.put(option.name(), option.position());
            if (unread.put(option.name(), option) != null) {
                throw invalid(option.name(), "is given twice");
            }
        }
    }

    /** Returns the names that have not been read, in the order written. */
    public List<String> remaining() {
        return List.copyOf(unread.keySet());
    }

    /** Reads an option whatever its form. */
    public Optional<Option.Value> value(String name) {
        asked.add(name);
        return Optional.ofNullable(unread.remove(name)).map(Option::value);
    }

    /** Reads a string. */
    public Optional<String> text(String name) {
        return as(name, Option.Text.class, "a string").map(Option.Text::text);
    }

    /** Reads a keyword, quoted or bare, in upper case. */
    public Optional<String> keyword(String name) {
        return value(name).map(value -> {
            if (value instanceof Option.Text text) {
                return text.text().toUpperCase(Locale.ROOT);
            } else if (value instanceof Option.Word word) {
                return word.name().toString();
            }
            throw invalid(name, "must be a keyword");
        });
    }

    /** Reads a keyword that names one of the constants of an enum. */
    public <E extends Enum<E>> Optional<E> choice(String name, Class<E> choices) {
        E[] all = choices.getEnumConstants();
        return keyword(name)
                .map(word -> Arrays.stream(all)
                        .filter(choice -> choice.name().equals(word))
                        .findFirst()
                        .orElseThrow(() -> invalid(name, "must be one of " + Arrays.toString(all))));
    }

    /** Reads TRUE or FALSE. */
    public Optional<Boolean> flag(String name) {
        return keyword(name).map(word -> switch (word) {
            case "TRUE" -> true;
            case "FALSE" -> false;
            default -> throw invalid(name, "must be TRUE or FALSE");
        });
    }

    /** Reads a whole number between two bounds, both allowed. */
    public Optional<Integer> integer(String name, int least, int most) {
        String range = "a whole number from " + least + " to " + most;
        return as(name, Option.Numeric.class, range).map(Option.Numeric::number).map(number -> {
            double value = number.doubleValue();
            if (value != Math.rint(value) || value < least || value > most) {
                throw invalid(name, "must be " + range);
            }
            return number.intValue();
        });
    }

    /** Reads the name of an object, bare or inside a string. */
    public Optional<ObjectName> name(String name) {
        return value(name).map(value -> {
            if (value instanceof Option.Word word) {
                return new ObjectName(word.name(), position(name));
            } else if (value instanceof Option.Text text) {
                return new ObjectName(Name.parse(text.text()), position(name));
            }
            throw invalid(name, "must be a name");
        });
    }

    /** Reads a list of strings; one string alone is a list too. */
    public Optional<List<String>> texts(String name) {
        return items(name, Option.Text.class, "a list of strings", Option.Text::text);
    }

    /** Reads options in parentheses. The caller finishes them. */
    public Optional<Options> group(String name) {
        return value(name).map(value -> {
            if (value instanceof Option.Group group) {
                return new Options(group.options(), position(name));
            } else if (value instanceof Option.Sequence list && list.values().isEmpty()) {
                return new Options(List.of(), position(name));
            }
            throw invalid(name, "must be options in parentheses");
        });
    }

    /** Reads a list of groups, {@code ((...), (...))}. The caller finishes each. */
    public Optional<List<Options>> groups(String name) {
        return items(
                name, Option.Group.class, "a list of groups", group -> new Options(group.options(), position(name)));
    }

    /** Reads {@code @stage/path}. */
    public Optional<StageReference> stage(String name) {
        return as(name, Option.Stage.class, "a stage, written @name/path").map(Option.Stage::location);
    }

    /** Reads the expressions of a clause such as PARTITION BY. */
    public Optional<List<Fragment<Node>>> expressions(String name) {
        return as(name, Option.Expressions.class, "expressions").map(Option.Expressions::expressions);
    }

    /** Reads the object named by a clause such as CLONE. */
    public Optional<Option.Source> source(String name) {
        return as(name, Option.Source.class, "a name");
    }

    /** Refuses any of these options: Snowflake has them, and Firn has not built them. */
    public void unsupported(String... names) {
        for (String name : names) {
            if (unread.containsKey(name)) {
                throw ErrorCode.UNSUPPORTED.error(name + " is not supported").at(position(name));
            }
        }
    }

    /** Refuses any option that has not been read. */
    public void finish() {
        if (!unread.isEmpty()) {
            String name = remaining().get(0);
            throw invalid(name, "is not known here").withRemedy(Suggestions.didYouMean(name, asked));
        }
    }

    /** Returns the error for a required option that is absent. */
    public FirnException missing(String name) {
        return invalid(name, "is required");
    }

    /** Returns an error about an option; the complaint completes "Option NAME ...". */
    public FirnException invalid(String name, String complaint) {
        return ErrorCode.INVALID_OPTION
                .error("Option " + name + " " + complaint)
                .at(position(name));
    }

    /** Returns where an option was written, or else where the options stand. */
    public Position position(String name) {
        return positions.getOrDefault(name, position);
    }

    private <V extends Option.Value> Optional<V> as(String name, Class<V> form, String expected) {
        return value(name).map(value -> require(name, value, form, expected));
    }

    private <V extends Option.Value, T> Optional<List<T>> items(
            String name, Class<V> form, String expected, Function<V, T> reader) {
        return value(name).map(value -> {
            List<T> items = new ArrayList<>();
            for (Option.Value item : value instanceof Option.Sequence list ? list.values() : List.of(value)) {
                items.add(reader.apply(require(name, item, form, expected)));
            }
            return items;
        });
    }

    private <V extends Option.Value> V require(String name, Option.Value value, Class<V> form, String expected) {
        if (!form.isInstance(value)) {
            throw invalid(name, "must be " + expected);
        }
        return form.cast(value);
    }
}
