package dev.firn.it.bench.refresh;

import dev.firn.it.bench.harness.Report;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;

/** DML on tables that dynamic tables follow, against the same on clones that none follows. */
final class FollowedDml {
    private FollowedDml() {}

    static void run(Options options, Report report) throws Exception {
        Dataset dataset = new TpchDataset();
        try (Sources followed = options.sources(dataset);
                Sources alone = options.sources(dataset)) {
            Changes changes = new Changes(followed, dataset, options.scale());
            followed.follow(changes.facts());
            for (Query query : QuerySet.TPCH.queries("q1|q3")) {
                new QueryTables(followed.session(), query, "").build(options.mode());
            }
            Map<String, IntFunction<List<String>>> work = new LinkedHashMap<>();
            work.put("new orders", changes::append);
            work.put("scattered deletes", round -> starting("DELETE", changes.scatter(round)));
            work.put("scattered updates", round -> starting("UPDATE", changes.scatter(round)));
            work.put("deletes of 1%", round -> List.of("DELETE FROM lineitem WHERE l_orderkey % 101 = " + round));
            work.put(
                    "updates of 1%",
                    round -> List.of("UPDATE lineitem SET " + TpchDataset.LINE_UPDATE + " WHERE l_orderkey % 101 = "
                            + (100 - round)));
            for (Map.Entry<String, IntFunction<List<String>>> each : work.entrySet()) {
                List<Sources> sides = List.of(followed, alone);
                double[][] times = new double[2][options.rounds()];
                for (int round = 0; round < options.rounds(); round++) {
                    List<String> statements = each.getValue().apply(round);
                    // They take turns to go first, as they share files.
                    for (int side : List.of(round % 2, 1 - round % 2)) {
                        times[side][round] = Report.seconds(
                                () -> statements.forEach(sides.get(side).session()::execute));
                    }
                }
                report.compare(each.getKey() + ", followed", times[0], "not followed", times[1], 1.25);
            }
        }
    }

    private static List<String> starting(String verb, List<String> statements) {
        return statements.stream().filter(sql -> sql.startsWith(verb)).toList();
    }
}
