package dev.firn.engine.spi.parquet;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TimeZone;

/**
 * The calendar of {@link GregorianCalendar}, which is Julian before 15 October 1582 and knows no zone's local mean time
 * before 1900. Spark counted days in it before 3.0, and still does on request. Rebasing gives the date and time of day
 * that the writer meant, as Spark's own reader does.
 *
 * @param zone the writer's time zone
 */
public record HybridCalendar(ZoneId zone) {
    /** From this date on, rebasing changes no date. */
    public static final LocalDate FIRST_COMMON_DATE = LocalDate.of(1582, 10, 15);

    /** From this instant on, rebasing changes no timestamp. */
    public static final Instant FIRST_COMMON_INSTANT = Instant.parse("1900-01-01T00:00:00Z");

    /** For dates, and for timestamps whose writer did not record its zone. */
    public static final HybridCalendar UTC = new HybridCalendar(ZoneOffset.UTC);

    private static final String SPARK = "org.apache.spark.";

    /** Returns the calendar of the dates and instants in a Parquet or Avro file with this metadata, if it is hybrid. */
    public static Optional<HybridCalendar> of(Map<String, String> metadata) {
        return marked(metadata, "legacyDateTime", "3.0");
    }

    /** As {@link #of}, for INT96 timestamps, which Spark changed over one release later. */
    static Optional<HybridCalendar> ofInt96(Map<String, String> metadata) {
        return marked(metadata, "legacyINT96", "3.1");
    }

    private static Optional<HybridCalendar> marked(Map<String, String> metadata, String mark, String firstProleptic) {
        // Spark recorded its schema long before it recorded its version.
        String version = metadata.getOrDefault(
                SPARK + "version", metadata.containsKey(SPARK + "sql.parquet.row.metadata") ? "2" : firstProleptic);
        boolean early = version.matches("\\d(\\..*)?") && version.compareTo(firstProleptic) < 0;
        if (!early && !metadata.containsKey(SPARK + mark)) {
            return Optional.empty();
        }
        String zone = metadata.get(SPARK + "timeZone");
        return Optional.of(
                zone == null
                        ? UTC
                        : new HybridCalendar(TimeZone.getTimeZone(zone).toZoneId()));
    }

    /** Rebases a date or a timestamp that was read as if its calendar were proleptic. One without a zone is in UTC. */
    public Object rebaseValue(Object stored) {
        if (stored instanceof LocalDate date) {
            return rebase(date);
        } else if (stored instanceof LocalDateTime wall) {
            return LocalDateTime.ofInstant(rebase(wall.toInstant(ZoneOffset.UTC)), ZoneOffset.UTC);
        }
        return stored instanceof OffsetDateTime time ? rebase(time.toInstant()).atOffset(ZoneOffset.UTC) : stored;
    }

    public LocalDate rebase(LocalDate stored) {
        return stored.isBefore(FIRST_COMMON_DATE)
                ? UTC.wallClock(stored.atStartOfDay().toInstant(ZoneOffset.UTC)).toLocalDate()
                : stored;
    }

    public Instant rebase(Instant stored) {
        return stored.isBefore(FIRST_COMMON_INSTANT)
                ? wallClock(stored).atZone(zone).toInstant()
                : stored;
    }

    private LocalDateTime wallClock(Instant stored) {
        Calendar fields = new GregorianCalendar(TimeZone.getTimeZone(zone), Locale.ROOT);
        fields.setTimeInMillis(stored.toEpochMilli());
        int year = fields.get(Calendar.YEAR);
        // The days are added, as the Julian calendar has leap days that the other lacks.
        return LocalDate.of(
                        fields.get(Calendar.ERA) == GregorianCalendar.BC ? 1 - year : year,
                        fields.get(Calendar.MONTH) + 1,
                        1)
                .plusDays(fields.get(Calendar.DAY_OF_MONTH) - 1L)
                .atTime(LocalTime.of(
                        fields.get(Calendar.HOUR_OF_DAY),
                        fields.get(Calendar.MINUTE),
                        fields.get(Calendar.SECOND),
                        stored.get(ChronoField.NANO_OF_SECOND)));
    }
}
