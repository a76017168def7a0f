package dev.firn.it.bench.refresh;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Draws each query's refresh, as a multiple of its recompute, against the share of rows that changed. Both axes are logarithmic. */
final class ShareChart {
    private static final List<String> COLOURS = List.of("#0072b2", "#d55e00", "#555555", "#009e73", "#cc79a7");
    private static final List<String> DASHES = List.of("none", "7 4", "2 3", "10 3 2 3", "none");
    private static final double[] RATIOS = {0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2};

    private final Map<String, NavigableMap<Double, Double>> byQuery = new LinkedHashMap<>();
    private final StringBuilder svg = new StringBuilder();

    void add(String query, double percent, double ratio) {
        byQuery.computeIfAbsent(query, unused -> new TreeMap<>()).put(percent, ratio);
    }

    private static double x(double percent) {
        return 60 + 150 * Math.log10(percent * 10);
    }

    private static double y(double ratio) {
        return 290 - 110 * Math.log10(ratio * 100);
    }

    void write(Path file) throws IOException {
        line("<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 660 340' font-family='sans-serif' font-size='13'>");
        line("<title>A refresh against a recompute, by the share of rows changed</title>");
        line("<rect width='660' height='340' fill='white'/>");
        line("<text x='12' y='20'>Time of a refresh, where a recompute takes 1</text>");
        line("<text x='285' y='332' text-anchor='middle'>Share of lineitem updated</text>");
        for (double ratio : RATIOS) {
            line("<path d='M60 %.0fH510' stroke='#dddddd'/>", y(ratio));
            line("<text x='52' y='%.0f' text-anchor='end'>%s</text>", y(ratio) + 4, plain(ratio));
        }
        byQuery.values()
                .iterator()
                .next()
                .keySet()
                .forEach(percent ->
                        line("<text x='%.0f' y='310' text-anchor='middle'>%s%%</text>", x(percent), plain(percent)));
        int series = 0;
        for (Map.Entry<String, NavigableMap<Double, Double>> query : byQuery.entrySet()) {
            String pen = "fill='none' stroke-width='2' stroke='" + COLOURS.get(series) + "' stroke-dasharray='"
                    + DASHES.get(series) + "'";
            String points = query.getValue().entrySet().stream()
                    .map(point -> String.format(Locale.ROOT, "%.0f,%.0f", x(point.getKey()), y(point.getValue())))
                    .collect(Collectors.joining(" "));
            int legend = 50 + 22 * series++;
            line("<polyline points='%s' %s/>", points, pen);
            line("<path d='M524 %dh28' %s/><text x='558' y='%d'>%s</text>", legend, pen, legend + 4, query.getKey());
        }
        line("</svg>");
        Files.createDirectories(file.resolveSibling(""));
        Files.writeString(file, svg);
    }

    private static String plain(double number) {
        return BigDecimal.valueOf(number).stripTrailingZeros().toPlainString();
    }

    @SuppressWarnings("AnnotateFormatMethod") // The annotation is not on the class path.
    private void line(String format, Object... values) {
        svg.append(String.format(Locale.ROOT, format, values)).append('\n');
    }
}
