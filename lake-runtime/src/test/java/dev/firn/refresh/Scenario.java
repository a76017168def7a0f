package dev.firn.refresh;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Source tables, dynamic tables, each of which may read those before it, and what then happens to them all. */
record Scenario(List<Step> setUp, List<Table> tables, List<Step> steps) {
    private static final Pattern TABLE_NAME = Pattern.compile("\\bd\\d+\\b");

    record Table(String name, String options, RandomQuery query) {
        Step step() {
            return new Step(
                    Step.Kind.DEFINE,
                    "CREATE DYNAMIC TABLE " + name + " TARGET_LAG = DOWNSTREAM REFRESH_MODE = INCREMENTAL"
                            + " INITIALIZE = ON_SCHEDULE" + options + " AS " + query.sql(Dialect.FIRN),
                    name,
                    query.sql(Dialect.SQLITE));
        }
    }

    /** Leaves out the steps that name a table which is not there. */
    List<Step> script() {
        List<String> names = tables.stream().map(Table::name).toList();
        List<Step> script = new ArrayList<>(setUp);
        tables.forEach(table -> script.add(table.step()));
        for (Step step : steps) {
            Matcher name = TABLE_NAME.matcher(step.firn());
            if (step.refreshes()) {
                String refresh = "ALTER DYNAMIC TABLE " + String.join(", ", names) + " REFRESH";
                script.add(new Step(step.kind(), refresh, step.detail(), ""));
            } else if (!name.find() || names.contains(name.group())) {
                script.add(step);
            }
        }
        return script;
    }

    /** Returns some of the tables, with those that they read. */
    Scenario only(IntPredicate wanted) {
        List<Table> kept = new ArrayList<>();
        for (int i = tables.size() - 1; i >= 0; i--) {
            Table table = tables.get(i);
            if (wanted.test(i)
                    || kept.stream().anyMatch(reader -> reader.query().reads(table.name()))) {
                kept.add(0, table);
            }
        }
        return new Scenario(setUp, kept, steps);
    }

    /** Returns the scenario up to a number of refreshes. */
    Scenario upTo(int refreshes) {
        List<Step> kept = new ArrayList<>();
        for (Step step : steps) {
            if (kept.stream().filter(Step::refreshes).count() < refreshes) {
                kept.add(step);
            }
        }
        return new Scenario(setUp, tables, kept);
    }

    /** Returns a scenario that still fails, from which tables, steps and operators are gone as far as one pass finds. */
    Scenario shrink(Predicate<Scenario> fails) {
        Scenario least = IntStream.range(0, tables.size())
                .mapToObj(index -> only(i -> i == index))
                .filter(fails)
                .findFirst()
                .orElse(this);
        for (int size = steps.size() / 2; size > 0; size /= 2) {
            for (int from = least.steps.size() - 1 - size; from >= 0; from -= size) {
                List<Step> kept = new ArrayList<>(least.steps);
                kept.subList(from, from + size).clear();
                Scenario shorter = new Scenario(setUp, least.tables, kept);
                least = fails.test(shorter) ? shorter : least;
            }
        }
        for (Scenario last = null; least != last; ) {
            last = least;
            least = last.simpler().filter(fails).findFirst().orElse(last);
        }
        return least;
    }

    private Stream<Scenario> simpler() {
        // A list, as flatMap would try every candidate of a table before it stops at the first.
        List<Scenario> simpler = new ArrayList<>();
        for (Table table : tables) {
            table.query().simpler().distinct().forEach(query -> {
                List<Table> changed = new ArrayList<>(tables);
                changed.set(tables.indexOf(table), new Table(table.name(), table.options(), query));
                simpler.add(new Scenario(setUp, changed, steps).only(i -> i == tables.size() - 1));
            });
        }
        return simpler.stream();
    }
}
