package dev.firn.it.bench.refresh;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** Takes each query of some sets through each kind of change. */
final class SetRuns {
    private SetRuns() {}

    /** Returns the results by set. A query that fails or is wrong is reported, and the others still run. */
    static Map<QuerySet, List<Trial.Result>> run(
            Options options, Consumer<Trial.Result> finished, BiConsumer<Query, RuntimeException> failed)
            throws Exception {
        Map<String, List<QuerySet>> byDataset = new LinkedHashMap<>();
        for (QuerySet set : options.sets()) {
            if (!set.queries(options.queries()).isEmpty()) {
                byDataset
                        .computeIfAbsent(set.dataset().name(), name -> new ArrayList<>())
                        .add(set);
            }
        }
        Map<QuerySet, List<Trial.Result>> results = new LinkedHashMap<>();
        for (List<QuerySet> sets : byDataset.values()) {
            Dataset dataset = sets.get(0).dataset();
            try (Sources sources = options.sources(dataset)) {
                List<Changes.Series> changes =
                        new Changes(sources, dataset, options.scale()).make(options.changes(), options.rounds());
                for (QuerySet set : sets) {
                    for (Query query : set.queries(options.queries())) {
                        try {
                            Trial.Result result = Trial.run(sources, query, options.mode(), changes);
                            results.computeIfAbsent(set, unused -> new ArrayList<>())
                                    .add(result);
                            finished.accept(result);
                        } catch (RuntimeException e) {
                            failed.accept(query, e);
                        }
                    }
                }
            }
        }
        return results;
    }
}
