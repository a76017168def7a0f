package dev.firn.external.internal.read.batch;

import dev.firn.api.Name;
import dev.firn.external.internal.read.record.HeaderNames;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * A field of a record that is read by its name, as a plain column of an external table reads it.
 *
 * @param position the field that it is in delimited text without a header, from 1; otherwise 0
 */
public record NamedField(String name, int position) {
    /** What {@link #find} returns if the record has no such field. */
    public static final int MISSING = -1;
    /** What {@link #find} returns if several fields fit equally well. */
    public static final int AMBIGUOUS = -2;

    /** What to do about an {@link #ambiguity}. */
    public static final String REMEDY = "Write the column's name in double quotes, exactly as the file has it.";

    private static final List<UnaryOperator<String>> SPELLINGS =
            List.of(text -> text, text -> text.toUpperCase(Locale.ROOT), HeaderNames::loose);

    /**
     * Returns the index of each field among a record's names: that of the very name, or else of the name in another case, or
     * else of the name with its words joined in another way.
     */
    public static List<Integer> find(Collection<NamedField> fields, List<String> names) {
        Map<Integer, Map<String, Integer>> bySpelling = new HashMap<>();
        List<Integer> found = new ArrayList<>();
        for (NamedField field : fields) {
            int index = names.isEmpty() ? field.position - 1 : MISSING;
            for (int i = 0; index == MISSING && i < SPELLINGS.size(); i++) {
                UnaryOperator<String> spelling = SPELLINGS.get(i);
                index = bySpelling
                        .computeIfAbsent(i, unused -> indexes(names, spelling))
                        .getOrDefault(spelling.apply(field.name), MISSING);
            }
            found.add(index);
        }
        return found;
    }

    private static Map<String, Integer> indexes(List<String> names, UnaryOperator<String> spelling) {
        Map<String, Integer> indexes = new HashMap<>();
        for (int i = 0; i < names.size(); i++) {
            indexes.merge(spelling.apply(names.get(i)), i, (first, second) -> AMBIGUOUS);
        }
        return indexes;
    }

    /** Returns the complaint about the first of some fields that was found to be {@link #AMBIGUOUS}, if one was. */
    public static Optional<String> ambiguity(Collection<NamedField> fields, List<Integer> found) {
        return found.contains(AMBIGUOUS)
                ? Optional.of("several fields match column "
                        + Name.quote(List.copyOf(fields).get(found.indexOf(AMBIGUOUS)).name))
                : Optional.empty();
    }
}
