package dev.firn.sql.spi.syntax;

import dev.firn.api.FirnException;
import dev.firn.api.Position;
import java.util.List;
import java.util.regex.Pattern;

/** The text of one statement, and where in its script it starts. */
public record SqlText(String text, Position start) {
    private static final int WIDTH = 60;
    private static final Pattern MAY_HOLD_SECRET = Pattern.compile(
            "CREDENTIAL|SECRET|PASSWORD|_TOKEN|AWS_KEY|MASTER_KEY|\\bPROPERTIES\\s*=|\\bCONFIG\\s*=|://[^/\\s:@]*:[^/\\s@]*@",
            Pattern.CASE_INSENSITIVE);

    public static SqlText of(String text) {
        return new SqlText(text, new Position(1, 1));
    }

    /** Tells whether the text must stay out of errors, logs and history. */
    public boolean mayHoldSecret() {
        return MAY_HOLD_SECRET.matcher(text).find() && text.indexOf('\'') + text.indexOf("$$") > -2;
    }

    /** Adds to an error the line that its position is in, with a caret under the place. */
    public FirnException explain(FirnException error) {
        Position position = error.position().orElse(Position.NONE);
        int index = position.line() - start.line();
        List<String> lines = index < 0 ? List.of() : List.of(text.split("\n", index + 2));
        if (index < 0 || index >= lines.size() || mayHoldSecret()) {
            return error;
        }
        int[] line =
                lines.get(index).stripTrailing().replace('\t', ' ').codePoints().toArray();
        int caret = Math.max(0, Math.min(line.length, position.column() - (index == 0 ? start.column() : 1)));
        int from = Math.max(0, caret - WIDTH);
        String shown = new String(line, from, Math.min(line.length, caret + WIDTH) - from);
        return error.withExcerpt("  " + shown + "\n  " + " ".repeat(caret - from) + "^");
    }
}
