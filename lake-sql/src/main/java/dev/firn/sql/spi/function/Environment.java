package dev.firn.sql.spi.function;

import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;

/**
 * What an expression may depend on besides its input.
 *
 * @param now the start of the statement
 * @param weekStart the WEEK_START parameter: 0 for Snowflake's legacy rule, or 1 (Monday) to 7
 * @param context the values of CURRENT_USER, CURRENT_DATABASE and the like, by function name
 * @param queryIds the ids of the session's earlier statements, oldest first
 */
public record Environment(ZoneId zone, Instant now, int weekStart, Map<String, String> context, List<String> queryIds) {
    /** The environment of expressions that Firn builds itself, which depend on neither the clock nor the session. */
    public static final Environment NEUTRAL = new Environment(ZoneOffset.UTC, Instant.EPOCH, 0, Map.of(), List.of());
}
