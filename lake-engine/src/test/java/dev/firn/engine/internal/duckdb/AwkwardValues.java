package dev.firn.engine.internal.duckdb;

import dev.firn.api.SqlType;
import dev.firn.sql.spi.value.Numbers;
import dev.firn.sql.spi.value.Times;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.Stream;

/** Values on which two implementations of a function are likely to part ways. */
final class AwkwardValues {
    private static final List<String> TEXTS = List.of(
            "",
            " ",
            "a",
            "  a b ",
            "abab",
            "Straße",
            "İi",
            "névé",
            "e\u0301x",
            "😀a😀",
            "a\nb\r\n",
            "a\0b",
            "'\\%_",
            "0",
            "-0",
            "007",
            "2.5",
            "-2.5",
            "1.005",
            ".5",
            "5.",
            "1e3",
            "1_000",
            "0x10",
            " 12 ",
            "+3",
            "NaN",
            "infinity",
            "epoch",
            "9223372036854775807",
            "9223372036854775808",
            "0.12345678901234567890123456789012345678",
            "99999999999999999999999999999999999999",
            "TRUE",
            "false",
            "y",
            "2024-02-29",
            "2023-02-29",
            "2024-2-9",
            "0001-01-01",
            "1969-12-31 23:59:59.999999",
            "2024-03-10T02:30:00Z",
            "2024-01-01 24:00:00",
            "2024-01-01 23:59:60",
            "2024-06-01 12:00:00 +02:00",
            "09/03/2024",
            "31/04/2024",
            "20240309",
            "09-Mar-2024");
    private static final List<String> NUMBERS = List.of(
            "0",
            "1",
            "-1",
            "2",
            "3",
            "-3",
            "7",
            "12",
            "31",
            "0.5",
            "-0.5",
            "2.5",
            "-2.5",
            "1.005",
            "-0.001",
            "99.995",
            "1250",
            "2024",
            "-9999.99",
            "2147483648",
            "1700000000",
            "-1700000000123",
            "999999999999999.9",
            "9007199254740993",
            "9223372036854775807",
            "-9223372036854775808",
            "0.333333333333",
            "99999999999999999999999999999999999999");
    private static final List<Double> FLOATS = List.of(
            Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, -0.0, 0.49999999999999994, 1e300, 1e-300);
    private static final List<String> TIMES = List.of(
            "0001-01-01T00:00",
            "1582-10-10T12:00",
            "1900-02-28T23:59:59",
            "1969-12-31T23:59:59.999999",
            "1969-12-28T00:00:00.5",
            "1970-01-01T00:00",
            "2000-02-29T12:30:45.123456",
            "2021-01-03T01:00",
            "2024-01-31T00:00",
            "2024-03-10T02:30",
            "2024-03-10T07:00",
            "2024-11-03T01:30",
            "2024-11-03T02:00",
            "2024-11-03T05:59:59",
            "2024-11-03T06:00",
            "2024-12-30T13:00",
            "2011-12-30T10:00",
            "2099-07-01T00:00",
            "9999-12-31T23:59:59");

    private AwkwardValues() {}

    /** Returns values of a type, NULL among them. */
    static List<Object> of(SqlType type) {
        Stream<?> values = switch (type.kind()) {
            case VARCHAR -> TEXTS.stream();
            case BOOLEAN -> Stream.of(true, false);
            case BINARY -> TEXTS.stream().map(text -> text.getBytes(java.nio.charset.StandardCharsets.UTF_8));
            case DOUBLE -> Stream.concat(FLOATS.stream(), NUMBERS.stream().map(Double::valueOf));
            case INTEGER, DECIMAL ->
                NUMBERS.stream()
                        .map(number -> new BigDecimal(number).setScale(type.scale(), RoundingMode.DOWN))
                        .filter(number -> number.precision() <= type.precision())
                        .map(number -> Numbers.fit(number, type))
                        .distinct();
            default -> TIMES.stream().map(time -> Times.as(LocalDateTime.parse(time), type, ZoneOffset.UTC));
        };
        return Stream.<Object>concat(values, Stream.of((Object) null)).toList();
    }
}
