package dev.firn.it.bench.refresh;

import dev.firn.it.bench.harness.TpchData;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The queries of one resource file. Each follows a line {@code -- NAME: [TABLE.COLUMN]}, and a semicolon ends each of its
 * steps. One of TPC-H's has no text there, as it is in the generator's jar.
 */
enum QuerySet {
    TPCH(new TpchDataset()),
    PIPELINES(new TpchDataset()),
    TPCDS(new TpcdsDataset());

    private static final Pattern HEADING = Pattern.compile("(?m)^-- (\\w+):(?: (\\w+\\.\\w+))?$");

    @SuppressWarnings("ImmutableEnumChecker") // A dataset has no state.
    private final Dataset dataset;

    QuerySet(Dataset dataset) {
        this.dataset = dataset;
    }

    Dataset dataset() {
        return dataset;
    }

    String title() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Returns the queries whose whole name matches a regular expression. */
    List<Query> queries(String names) throws IOException {
        String text;
        try (InputStream file = Objects.requireNonNull(getClass().getResourceAsStream(title() + ".sql"))) {
            text = new String(file.readAllBytes(), StandardCharsets.UTF_8);
        }
        List<MatchResult> headings = HEADING.matcher(text).results().toList();
        List<Query> queries = new ArrayList<>();
        for (int i = 0; i < headings.size(); i++) {
            MatchResult heading = headings.get(i);
            String name = heading.group(1);
            if (name.matches(names)) {
                int end = i + 1 < headings.size() ? headings.get(i + 1).start() : text.length();
                String body = this == TPCH
                        ? TpchData.query(Integer.parseInt(name.substring(1)))
                        : text.substring(heading.end(), end).replaceAll("(?m)^--.*", "");
                queries.add(new Query(
                        name,
                        Optional.ofNullable(heading.group(2)),
                        Stream.of(body.strip().split(";")).map(String::strip).toList()));
            }
        }
        return queries;
    }
}
