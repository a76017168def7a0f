package dev.firn.external.internal.read.record;

import dev.firn.api.SqlType;
import dev.firn.sql.spi.json.Json;
import dev.firn.sql.spi.value.ValueConverter;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.SortedMap;

/** Converts the values of Avro and ORC files to JSON trees, as a cast of the same values to VARIANT would. */
public record RecordsToJson(boolean replacesInvalid) {
    static final int MAX_DEPTH = 1000;
    private static final int LONGEST_EXACT = SqlType.MAX_PRECISION;

    public String text(ByteBuffer bytes) throws MalformedFileException {
        try {
            return (replacesInvalid
                            ? StandardCharsets.UTF_8.decode(bytes)
                            : StandardCharsets.UTF_8.newDecoder().decode(bytes))
                    .toString();
        } catch (CharacterCodingException e) {
            throw MalformedFileException.ofRecord(
                    "a string is not valid UTF-8", "Set REPLACE_INVALID_CHARACTERS = TRUE.");
        }
    }

    public static Object binary(ByteBuffer bytes) {
        byte[] copy = new byte[bytes.remaining()];
        bytes.duplicate().get(copy);
        return of(copy, SqlType.BINARY);
    }

    public static Object exact(BigDecimal number) throws MalformedFileException {
        if (number.precision() > LONGEST_EXACT) {
            throw MalformedFileException.ofRecord(
                    "the number " + number + " has more than " + LONGEST_EXACT + " digits", "");
        }
        return number;
    }

    public static Object timestamp(Instant instant, boolean zoned) {
        OffsetDateTime time = instant.truncatedTo(ChronoUnit.MICROS).atOffset(ZoneOffset.UTC);
        return zoned ? of(time, SqlType.TIMESTAMP_LTZ) : of(time.toLocalDateTime(), SqlType.TIMESTAMP_NTZ);
    }

    public static Object of(Object value, SqlType type) {
        return ValueConverter.tree(value, type, ZoneOffset.UTC);
    }

    public static SortedMap<String, Object> object() {
        return Json.newObject();
    }

    public static void checkDepth(int depth) throws MalformedFileException {
        if (depth > MAX_DEPTH) {
            throw MalformedFileException.ofFile("a record is nested more than " + MAX_DEPTH + " levels deep", "");
        }
    }

    /** Returns NUMBER(precision, scale), as far as Firn has it. */
    public static SqlType decimal(int precision, int scale) {
        return SqlType.decimal(Math.min(precision, LONGEST_EXACT), Math.min(scale, LONGEST_EXACT));
    }
}
