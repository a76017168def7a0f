package dev.firn.sql.internal.function.family;

import dev.firn.api.ErrorCode;
import java.util.List;
import java.util.Locale;

/** The units of date arithmetic, each with its spellings. */
public enum DatePart {
    YEAR("y yy yyy yyyy yr yrs years"),
    QUARTER("q qtr qtrs quarters"),
    MONTH("mm mon mons months"),
    WEEK("w wk weeks weekofyear woy wy"),
    DAY("d dd days dayofmonth"),
    HOUR("h hh hr hrs hours"),
    MINUTE("m mi min mins minutes"),
    SECOND("s sec secs seconds"),
    MILLISECOND("ms msec milliseconds"),
    MICROSECOND("us usec microseconds"),
    NANOSECOND("ns nsec nanosec nsecond nanoseconds nanosecs nseconds");

    private final String synonyms;

    DatePart(String synonyms) {
        this.synonyms = synonyms;
    }

    public static DatePart of(String word) {
        String lower = word.strip().toLowerCase(Locale.ROOT);
        for (DatePart part : values()) {
            if (part.name().equalsIgnoreCase(lower)
                    || List.of(part.synonyms.split(" ")).contains(lower)) {
                return part;
            }
        }
        throw ErrorCode.INVALID_ARGUMENT.error("'" + word + "' is not a valid date or time part");
    }

    /** Tells whether this is a day or longer. */
    public boolean isCalendar() {
        return compareTo(DAY) <= 0;
    }
}
