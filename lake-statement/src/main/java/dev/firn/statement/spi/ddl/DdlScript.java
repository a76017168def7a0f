package dev.firn.statement.spi.ddl;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Name;
import dev.firn.catalog.spi.external.LinkedDatabases;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.sql.spi.text.Spelling;
import dev.firn.statement.spi.StatementContext;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The statements that create an object, and for a schema or a database all that it holds, in an order in which they run. */
public final class DdlScript {
    private static final Pattern WORD = Pattern.compile("\"((?:[^\"]++|\"\")++)\"|[A-Za-z_][\\w$]*+");

    private final boolean qualified;
    private final StatementContext context;
    private final List<Step> steps = new ArrayList<>();

    /** One object's statements, and how many of the steps that must come before it are still to be written. */
    private static final class Step {
        private final int place;
        private final CatalogObject<?> object;
        private final String sql;
        private final List<Step> followers = new ArrayList<>();
        private int waiting;

        Step(int place, CatalogObject<?> object, String sql) {
            this.place = place;
            this.object = object;
            this.sql = sql;
        }

        void after(Step other) {
            other.followers.add(this);
            waiting++;
        }

        List<String> schema() {
            return object.name().parts().stream().limit(2).toList();
        }
    }

    private DdlScript(boolean qualified, StatementContext context) {
        this.qualified = qualified;
        this.context = context;
    }

    /** Returns the script. {@code qualified} says whether the objects that it creates are named in full. */
    public static String of(CatalogObject<?> object, boolean qualified, StatementContext context) {
        DdlScript script = new DdlScript(qualified, context);
        script.collect(object);
        script.linkByName();
        return script.write();
    }

    private Step collect(CatalogObject<?> object) {
        Step step = new Step(
                steps.size(),
                object,
                print(object).orElseGet(() -> "-- Left out: " + object.title().replaceAll("\\R", " ")));
        steps.add(step);
        // What a linked database holds comes from its catalog.
        boolean holds = object.is(Kinds.SCHEMA)
                || (object.is(Kinds.DATABASE)
                        && LinkedDatabases.of(context.transaction())
                                .find(object.name())
                                .isEmpty());
        if (holds) {
            context.objects().children(object).stream()
                    .filter(child -> !child.isTemporary())
                    .sorted(Comparator.comparing(child -> isLeaf(child) ? Instant.MIN : child.createdOn()))
                    .forEach(child -> collect(child).after(step));
        }
        return step;
    }

    /** A schema's script leaves out an object whose definition the session may not read, though it may use the object. */
    private Optional<String> print(CatalogObject<?> object) {
        try {
            return ObjectTypes.of(context).named(object.kind()).map(type -> type.print(object, qualified, context));
        } catch (FirnException e) {
            if (steps.isEmpty() || e.code() != ErrorCode.NOT_AUTHORIZED) {
                throw e;
            }
            return Optional.empty();
        }
    }

    /** Tells whether an object's definition never names another object of a schema. */
    private static boolean isLeaf(CatalogObject<?> object) {
        return object.is(Kinds.TABLE) || object.name().parts().size() < 3;
    }

    /** Puts each object after those whose names its statement holds. Binding it instead would fail on a broken view. */
    private void linkByName() {
        Map<String, List<Step>> byName = steps.stream()
                .collect(Collectors.groupingBy(step -> step.object.name().last()));
        for (Step step : steps) {
            if (!isLeaf(step.object)) {
                // A name inside a string, as that of a stage can be, has its quotes and backslashes doubled.
                String unescaped = step.sql.replace("''", "'").replace("\\\\", "\\");
                Set<String> words = Stream.of(step.sql, unescaped)
                        .flatMap(text -> WORD.matcher(text).results())
                        .map(word -> word.group(1) == null
                                ? word.group().toUpperCase(Locale.ROOT)
                                : word.group(1).replace("\"\"", "\""))
                        .collect(Collectors.toSet());
                words.stream()
                        .flatMap(word -> byName.getOrDefault(word, List.of()).stream())
                        .filter(other -> other.place != step.place
                                && (other.schema().equals(step.schema())
                                        || words.contains(other.schema()
                                                .get(other.schema().size() - 1))))
                        .forEach(step::after);
            }
        }
    }

    private String write() {
        Comparator<Step> listed = Comparator.comparing(step -> step.place);
        TreeSet<Step> ready = new TreeSet<>(listed);
        TreeSet<Step> left = new TreeSet<>(Comparator.<Step, Instant>comparing(step -> step.object.createdOn())
                .thenComparing(listed));
        left.addAll(steps);
        ready.add(steps.get(0));
        List<String> statements = new ArrayList<>();
        List<String> current = steps.get(0).schema();
        while (!left.isEmpty()) {
            // A word that only looks like a name can close a cycle, which the oldest object then breaks.
            Step step = ready.isEmpty() ? left.first() : ready.first();
            ready.remove(step);
            left.remove(step);
            if (!step.schema().equals(current) && !step.object.is(Kinds.SCHEMA)) {
                statements.add("use schema "
                        + (qualified
                                ? Spelling.name(new Name(step.schema()))
                                : Spelling.name(step.schema().get(1))) + ";");
            }
            current = step.schema();
            statements.add(step.sql);
            for (Step follower : step.followers) {
                follower.waiting--;
                if (follower.waiting == 0 && left.contains(follower)) {
                    ready.add(follower);
                }
            }
        }
        return String.join("\n\n", statements);
    }
}
