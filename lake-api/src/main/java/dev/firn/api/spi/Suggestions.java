package dev.firn.api.spi;

import dev.firn.api.Name;
import java.util.Collection;
import java.util.Locale;

/** Finds the name that a user most likely meant. */
public final class Suggestions {
    private Suggestions() {}

    /** Returns "Did you mean X?" for the nearest candidate, or the empty string when none is near. */
    public static String didYouMean(String wrong, Collection<String> candidates) {
        String typed = wrong.toUpperCase(Locale.ROOT);
        int best = Math.min(3, (typed.length() + 1) / 3) + 1;
        String nearest = null;
        for (String candidate : candidates) {
            if (Math.abs(candidate.length() - typed.length()) < best && !candidate.equals(wrong)) {
                int distance = editDistance(typed, candidate.toUpperCase(Locale.ROOT));
                if (distance < best) {
                    best = distance;
                    nearest = candidate;
                }
            }
        }
        return nearest == null ? "" : "Did you mean " + Name.quote(nearest) + "?";
    }

    /** Returns the Levenshtein distance, in code points. */
    public static int editDistance(String from, String to) {
        int[] target = to.codePoints().toArray();
        int[] costs = new int[target.length + 1];
        for (int j = 0; j < costs.length; j++) {
            costs[j] = j;
        }
        for (int letter : from.codePoints().toArray()) {
            int diagonal = costs[0]++;
            for (int j = 1; j < costs.length; j++) {
                int replaced = diagonal + (letter == target[j - 1] ? 0 : 1);
                diagonal = costs[j];
                costs[j] = Math.min(replaced, Math.min(costs[j], costs[j - 1]) + 1);
            }
        }
        return costs[target.length];
    }
}
