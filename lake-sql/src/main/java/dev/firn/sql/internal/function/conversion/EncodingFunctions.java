package dev.firn.sql.internal.function.conversion;

import static dev.firn.api.SqlType.BINARY;
import static dev.firn.api.SqlType.VARCHAR;
import static dev.firn.sql.spi.function.DuckDbTemplates.when;
import static dev.firn.sql.spi.function.SqlFunction.scalar;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firn.api.ErrorCode;
import dev.firn.api.spi.text.ValueText;
import dev.firn.sql.internal.function.string.StringOperands;
import dev.firn.sql.internal.value.CastErrors;
import dev.firn.sql.spi.function.SqlFunction;
import dev.firn.sql.spi.plan.Arguments;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Kernel;
import dev.firn.sql.spi.trino.TrinoTemplates;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Functions that encode bytes as text, and decode them. */
public final class EncodingFunctions {
    private static final String BASE64_EXTRAS = "+/=";

    public static final List<SqlFunction> ALL = Stream.of(
                    List.of(
                            scalar(
                                            "HEX_ENCODE(value [, upper])",
                                            "Hex digits, in upper case unless `upper` is 0.",
                                            c -> c.sql(
                                                    VARCHAR,
                                                    "CASE WHEN #2 = 0 THEN lower(hex(#1)) WHEN #2 <> 0 THEN hex(#1) END",
                                                    StringOperands.bytes(c, 0),
                                                    c.or(1, Exprs.of(1))))
                                    .onTrino(
                                            "CASE WHEN #2 = 0 THEN lower(to_hex(#1)) WHEN #2 <> 0 THEN to_hex(#1) END"),
                            scalar(
                                            "BASE64_ENCODE(value [, line_length [, alphabet]])",
                                            "Base64. The alphabet replaces up to three of `+/=`.",
                                            c -> c.java(
                                                    VARCHAR,
                                                    EncodingFunctions::toBase64,
                                                    when("#2 = 0 AND #3 = ''", "base64(#1)"),
                                                    StringOperands.bytes(c, 0),
                                                    c.or(1, Exprs.of(0)),
                                                    c.or(2, Exprs.of(""))))
                                    .onTrino("IF(#2 <> 0 OR #3 <> '', "
                                            + TrinoTemplates.refuse(
                                                    "Function BASE64_ENCODE with a line length or an alphabet")
                                            + ", IF(#2 = 0 AND #3 = '', to_base64(#1)))")
                                    .limitedOnTrino("with one argument")),
                    decoders("HEX", "text", a -> decode(a.text(0), "HEX")),
                    decoders("BASE64", "text [, alphabet]", EncodingFunctions::fromBase64))
            .flatMap(List::stream)
            .toList();

    private EncodingFunctions() {}

    private static List<SqlFunction> decoders(String format, String parameters, Function<Arguments, byte[]> decoder) {
        Kernel text = a -> encode(decoder.apply(a), "UTF-8");
        return Stream.of(
                        ConversionFunctions.withTry(
                                format + "_DECODE_STRING(" + parameters + ")",
                                "Decodes to text, which must be UTF-8.",
                                c -> c.java(
                                        VARCHAR,
                                        ConversionFunctions.guarded(c, text),
                                        c.text(0),
                                        c.or(1, Exprs.of("")))),
                        ConversionFunctions.withTry(
                                format + "_DECODE_BINARY(" + parameters + ")",
                                "Decodes to BINARY.",
                                c -> c.java(
                                        BINARY,
                                        ConversionFunctions.guarded(c, decoder::apply),
                                        c.text(0),
                                        c.or(1, Exprs.of("")))))
                .flatMap(List::stream)
                .toList();
    }

    /** Returns the name of a binary format in its one spelling. */
    static String format(String name) {
        String format = name.toUpperCase(Locale.ROOT).replace("UTF8", "UTF-8");
        if (!Set.of("HEX", "BASE64", "UTF-8").contains(format)) {
            throw ErrorCode.INVALID_ARGUMENT.error("Binary format '" + name + "' is not HEX, BASE64 or UTF-8");
        }
        return format;
    }

    static String encode(byte[] bytes, String format) {
        try {
            return switch (format) {
                case "HEX" -> ValueText.of(bytes);
                case "BASE64" -> Base64.getEncoder().encodeToString(bytes);
                default -> UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
            };
        } catch (CharacterCodingException e) {
            throw CastErrors.unrecognized("UTF-8 value", ValueText.of(bytes)).causedBy(e);
        }
    }

    static byte[] decode(String text, String format) {
        try {
            return switch (format) {
                case "HEX" -> HexFormat.of().parseHex(text);
                case "BASE64" -> Base64.getDecoder().decode(text.replaceAll("\\s", ""));
                default -> text.getBytes(UTF_8);
            };
        } catch (IllegalArgumentException e) {
            throw CastErrors.unrecognized(format + "-encoded value", text).causedBy(e);
        }
    }

    private static Object toBase64(Arguments a) {
        String text = swap(encode((byte[]) a.value(0), "BASE64"), BASE64_EXTRAS, extras(a.text(2)));
        long length = a.integer(1);
        if (length < 0) {
            throw ErrorCode.INVALID_ARGUMENT.error("The line length cannot be " + length);
        }
        return length == 0 || length >= text.length() ? text : text.replaceAll("(.{" + length + "})(?!$)", "$1\n");
    }

    private static byte[] fromBase64(Arguments a) {
        return decode(swap(a.text(0), extras(a.text(1)), BASE64_EXTRAS), "BASE64");
    }

    private static String extras(String alphabet) {
        String extras = alphabet + BASE64_EXTRAS.substring(Math.min(alphabet.length(), BASE64_EXTRAS.length()));
        if (!extras.matches("\\p{Punct}{3}") || extras.chars().distinct().count() < extras.length()) {
            throw CastErrors.unrecognized("Base64 alphabet", alphabet);
        }
        return extras;
    }

    private static String swap(String text, String from, String to) {
        StringBuilder result = new StringBuilder();
        text.chars()
                .forEach(each -> result.append(from.indexOf(each) < 0 ? (char) each : to.charAt(from.indexOf(each))));
        return result.toString();
    }
}
