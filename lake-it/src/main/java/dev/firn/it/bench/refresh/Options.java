package dev.firn.it.bench.refresh;

import dev.firn.Lakehouse;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** What the system properties of {@link RefreshBenchmark} ask for. */
record Options(
        Path lakes, double scale, List<QuerySet> sets, String queries, List<String> changes, String mode, int rounds) {
    /** The scale at which engines are warmed up. */
    static final double TINY = 0.002;

    static Options fromProperties(Path folder) {
        return new Options(
                Path.of(System.getProperty("lake", folder.toString())),
                Double.parseDouble(System.getProperty("scale", "10")),
                list("sets", Stream.of(QuerySet.values()).map(QuerySet::title).toList()).stream()
                        .map(name -> QuerySet.valueOf(name.toUpperCase(Locale.ROOT)))
                        .toList(),
                System.getProperty("queries", ".*"),
                list("changes", Changes.KINDS),
                System.getProperty("mode", "AUTO"),
                Integer.getInteger("rounds", 3));
    }

    /** Returns the names that a property picks of some, or without it all of them. */
    static List<String> list(String property, List<String> all) {
        List<String> picked =
                List.of(System.getProperty(property, String.join(",", all)).split(","));
        if (!all.containsAll(picked)) {
            throw new IllegalArgumentException("-D" + property + " takes some of " + all);
        }
        return picked;
    }

    Options atScale(double other) {
        return new Options(lakes, other, sets, queries, changes, mode, rounds);
    }

    /** Returns the same work on tiny data, with one round of each change. */
    Options forWarmUp() {
        return new Options(lakes, TINY, sets, queries, changes, mode, 1);
    }

    Options withChanges(List<String> others) {
        return new Options(lakes, scale, sets, queries, others, mode, rounds);
    }

    /** Returns new clones of a dataset, in the local lakehouse of this scale. */
    Sources sources(Dataset dataset) throws IOException, SQLException {
        String lake = lakes.resolve(
                        BigDecimal.valueOf(scale).stripTrailingZeros().toPlainString())
                .toString();
        return new Sources(() -> Lakehouse.open(lake), dataset, scale);
    }
}
