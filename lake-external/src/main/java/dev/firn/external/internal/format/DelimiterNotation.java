package dev.firn.external.internal.format;

import dev.firn.sql.spi.syntax.Option;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The notations for a delimiter, quote or escape: itself, {@code \t}, {@code \136}, {@code 0x5e}, {@code \xC2\xA2}. */
final class DelimiterNotation {
    private static final Pattern HEX = Pattern.compile("0[xX](\\p{XDigit}{2})+");
    private static final Pattern ESCAPE = Pattern.compile("\\\\(?:([0-3][0-7]{2})|x(\\p{XDigit}{2})|([tnr\\\\]))");

    private DelimiterNotation() {}

    /** Returns the characters meant, which for NONE are none; nothing when the value is no symbol. */
    static Optional<String> read(Option.Value value) {
        if (value instanceof Option.Word word) {
            return word.name().toString().equals("NONE") ? Optional.of("") : Optional.empty();
        }
        return value instanceof Option.Text text ? Optional.of(decode(text.text())) : Optional.empty();
    }

    private static String decode(String text) {
        if (text.equalsIgnoreCase("NONE")) {
            return "";
        }
        String letters = HEX.matcher(text).matches()
                ? new String(HexFormat.of().parseHex(text.substring(2)), StandardCharsets.ISO_8859_1)
                : ESCAPE.matcher(text).replaceAll(escape -> {
                    int letter = escape.group(1) != null
                            ? Integer.parseInt(escape.group(1), 8)
                            : escape.group(2) != null
                                    ? Integer.parseInt(escape.group(2), 16)
                                    : "\t\n\r\\".charAt("tnr\\".indexOf(escape.group(3)));
                    return Matcher.quoteReplacement(Character.toString(letter));
                });
        // Numeric escapes give bytes. Where those spell UTF-8, that is what they mean.
        String utf8 = new String(letters.getBytes(StandardCharsets.ISO_8859_1), StandardCharsets.UTF_8);
        return letters.chars().allMatch(letter -> letter <= 0xFF) && utf8.indexOf(0xFFFD) < 0 ? utf8 : letters;
    }
}
