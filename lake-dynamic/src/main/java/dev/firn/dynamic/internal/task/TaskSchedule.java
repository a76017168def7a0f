package dev.firn.dynamic.internal.task;

import com.cronutils.model.definition.CronDefinition;
import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** When a task falls due: at an interval, or by a cron expression. */
@FunctionalInterface
interface TaskSchedule {
    Pattern INTERVAL = Pattern.compile("(?i)\\s*(\\d{1,7})\\s*(?:(S)(?:ECONDS?)?|(M)(?:INUTES?)?|H(?:OURS?)?)\\s*");
    Pattern CRON = Pattern.compile("(?i)\\s*USING\\s+CRON\\s+((?:\\S+\\s+){5})(\\S+)\\s*");
    Duration LONGEST = Duration.ofDays(8);

    CronDefinition FIELDS = CronDefinitionBuilder.defineCron()
            .withMinutes()
            .withValidRange(0, 59)
            .withStrictRange()
            .and()
            .withHours()
            .withValidRange(0, 23)
            .withStrictRange()
            .and()
            .withDayOfMonth()
            .withValidRange(1, 31)
            .supportsL()
            .withStrictRange()
            .and()
            .withMonth()
            .withValidRange(1, 12)
            .withStrictRange()
            .and()
            .withDayOfWeek()
            .withValidRange(0, 7)
            .withMondayDoWValue(1)
            .withIntMapping(7, 0)
            .supportsL()
            .and()
            .instance();

    /** Returns the first tick after an instant, for a task that was resumed then or before. */
    Optional<Instant> next(Instant after, Instant resumedOn);

    /** Reads the text of SCHEDULE. */
    static TaskSchedule parse(String text) {
        Matcher interval = INTERVAL.matcher(text);
        Matcher cron = CRON.matcher(text);
        if (interval.matches()) {
            return every(length(interval), text);
        } else if (!cron.matches()) {
            throw invalid(text, "Write '5 MINUTES', or 'USING CRON minute hour day month weekday zone'.");
        }
        try {
            ZoneId zone = ZoneId.of(cron.group(2));
            ExecutionTime times = ExecutionTime.forCron(
                    new CronParser(FIELDS).parse(cron.group(1).strip()).validate());
            return (after, resumedOn) -> times.nextExecution(
                            after.truncatedTo(ChronoUnit.SECONDS).atZone(zone))
                    .map(ZonedDateTime::toInstant);
        } catch (DateTimeException e) {
            throw invalid(text, "End it with an IANA time zone, such as UTC or Europe/Oslo.")
                    .causedBy(e);
        } catch (IllegalArgumentException e) {
            throw invalid(text, "The fields are minute 0-59, hour 0-23, day 1-31 or L, month 1-12 and weekday 0-6.")
                    .causedBy(e);
        }
    }

    /** Returns text that is the same for all spellings of a schedule. */
    static String canonical(String text) {
        Matcher interval = INTERVAL.matcher(text);
        return interval.matches()
                ? length(interval).toString()
                : text.strip().replaceAll("\\s+", " ").toUpperCase(Locale.ROOT);
    }

    private static Duration length(Matcher interval) {
        int unit = interval.group(2) != null ? 1 : interval.group(3) != null ? 60 : 3600;
        return Duration.ofSeconds(Long.parseLong(interval.group(1)) * unit);
    }

    private static TaskSchedule every(Duration interval, String text) {
        if (interval.isZero() || interval.compareTo(LONGEST) > 0) {
            throw invalid(text, "An interval is from 1 second to " + LONGEST.toDays() + " days.");
        }
        return (after, resumedOn) -> Optional.of(resumedOn.plus(
                interval.multipliedBy(Duration.between(resumedOn, after).dividedBy(interval) + 1)));
    }

    private static FirnException invalid(String text, String remedy) {
        return ErrorCode.INVALID_OPTION.error("Invalid schedule '" + text + "'").withRemedy(remedy);
    }
}
