package dev.firn.sql.internal.function.datetime;

import dev.firn.api.ErrorCode;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalAdjusters;
import java.time.temporal.TemporalUnit;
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
    boolean isCalendar() {
        return compareTo(DAY) <= 0;
    }

    TemporalUnit unit() {
        return switch (this) {
            case QUARTER -> IsoFields.QUARTER_YEARS;
            case MILLISECOND -> ChronoUnit.MILLIS;
            case MICROSECOND -> ChronoUnit.MICROS;
            case NANOSECOND -> ChronoUnit.NANOS;
            default -> ChronoUnit.valueOf(name() + "S");
        };
    }

    /** Returns the length of a part that is shorter than a month. */
    long micros() {
        return unit().getDuration().toNanos() / 1000;
    }

    /** Returns the number of the period that a time lies in. The period in which 1970 begins is number 0. */
    long number(LocalDateTime time, DayOfWeek firstDay) {
        LocalDateTime origin = origin(firstDay);
        long whole = unit().between(origin, time);
        return origin.plus(whole, unit()).isAfter(time) ? whole - 1 : whole;
    }

    /** Returns when the period with a {@linkplain #number number} begins. */
    LocalDateTime start(long number, DayOfWeek firstDay) {
        return origin(firstDay).plus(number, unit());
    }

    private LocalDateTime origin(DayOfWeek firstDay) {
        LocalDateTime epoch = LocalDate.EPOCH.atStartOfDay();
        return this == WEEK ? epoch.with(TemporalAdjusters.previousOrSame(firstDay)) : epoch;
    }
}
