package dev.firn.external.internal.read.batch;

import dev.firn.api.Name;
import dev.firn.external.internal.read.record.HeaderNames;
import java.util.List;
import java.util.Locale;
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

    /** Returns the index of the very name, or else of the name in another case, or else with its words joined otherwise. */
    public int find(List<String> names) {
        if (names.isEmpty()) {
            return position - 1;
        }
        for (UnaryOperator<String> spelling : SPELLINGS) {
            List<String> keys = names.stream().map(spelling).toList();
            String wanted = spelling.apply(name);
            int first = keys.indexOf(wanted);
            if (first >= 0) {
                return first == keys.lastIndexOf(wanted) ? first : AMBIGUOUS;
            }
        }
        return MISSING;
    }

    /** Returns the complaint about a record in which the field is {@link #AMBIGUOUS}. */
    public String ambiguity() {
        return "several fields match column " + Name.quote(name);
    }
}
