package dev.firn.external.internal.read.detect;

import dev.firn.api.Field;
import dev.firn.api.SqlType;
import dev.firn.external.internal.format.FileFormat;
import dev.firn.external.internal.read.cell.CellText;
import dev.firn.external.internal.read.cell.DateSpelling;
import dev.firn.external.internal.read.cell.NumberSpelling;
import dev.firn.external.internal.read.record.RecordLayout;
import dev.firn.sql.spi.json.Json;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Detects how one file spells its numbers and dates. A value that can be read in two ways is settled by the other
 * values of its column, or failing that by those of the file. If they disagree, the value is refused.
 */
final class SpellingDetector {
    private static final Pattern DIGITS = Pattern.compile("-?\\d+(\\.\\d+)?");
    private static final Pattern COMPACT_DATE = Pattern.compile("((?:19|20)\\d\\d)(0[1-9]|1[0-2])([0-3]\\d)");
    private static final int SHORTEST_EPOCH = 9;

    /** What one value can show about the file's spelling. */
    private enum Clue {
        POINT,
        COMMA,
        DAY_FIRST,
        MONTH_FIRST
    }

    /** Thrown for a value that cannot be read without guessing. */
    static final class Doubt extends Exception {
        private static final long serialVersionUID = 1;
        final String remedy;

        Doubt(String problem, String remedy) {
            super(problem, null, false, false);
            this.remedy = remedy;
        }
    }

    private final FileFormat.Textual format;
    private final List<Field> columns;
    private final List<Set<Clue>> ofColumns = new ArrayList<>();
    private final Set<Clue> ofFile = EnumSet.noneOf(Clue.class);

    SpellingDetector(FileFormat.Textual format, RecordLayout layout) {
        this.format = format;
        this.columns = layout.columns();
        columns.forEach(column -> ofColumns.add(EnumSet.noneOf(Clue.class)));
    }

    /** Takes note of a record's values, which are in the order of the layout. */
    void observe(List<@Nullable String> values) {
        for (int i = 0; i < columns.size(); i++) {
            String value = values.get(i);
            SqlType type = columns.get(i).type();
            Optional<Clue> clue = value == null || !(type.isNumeric() || type.isTemporal())
                    ? Optional.empty()
                    : string(value).flatMap(text -> clue(text, type));
            clue.ifPresent(ofColumns.get(i)::add);
            clue.ifPresent(ofFile::add);
        }
    }

    private static Optional<Clue> clue(String text, SqlType type) {
        if (type.isNumeric()) {
            boolean point = NumberSpelling.read(text, '.').isPresent();
            return point == NumberSpelling.read(text, ',').isPresent()
                    ? Optional.empty()
                    : Optional.of(point ? Clue.POINT : Clue.COMMA);
        }
        return DateSpelling.of(text)
                .map(date ->
                        date.provesDayFirst() ? Clue.DAY_FIRST : date.provesMonthFirst() ? Clue.MONTH_FIRST : null);
    }

    /** Returns a value's text, unless it is a member of a document that is no string. */
    Optional<String> string(String value) {
        if (format instanceof FileFormat.Csv) {
            return Optional.of(value);
        }
        return value.startsWith("\"") ? Optional.of((String) Json.tree(value)) : Optional.empty();
    }

    /** Returns the value that stands for some text. */
    String value(String text) {
        return format instanceof FileFormat.Csv ? text : Json.text(text);
    }

    /** Returns the plain spelling of a number; or the text, for the cast to refuse. */
    String number(String text, int column) throws Doubt {
        String given = format.detection().orElseThrow().decimalSeparator();
        if (!given.isEmpty()) {
            Optional<String> number = NumberSpelling.read(text, given.charAt(0));
            if (number.isEmpty() && CellText.number(text).isPresent()) {
                throw new Doubt("Numeric value '" + text + "' does not fit DECIMAL_SEPARATOR = '" + given + "'", "");
            }
            return number.orElse(text);
        }
        Optional<String> point = NumberSpelling.read(text, '.');
        Optional<String> comma = NumberSpelling.read(text, ',');
        if (point.isEmpty() || comma.isEmpty() || point.equals(comma)) {
            return point.or(() -> comma).orElse(text);
        }
        Optional<Clue> presumed = Optional.of(Clue.POINT)
                .filter(unused ->
                        text.contains(".") && presumesPoint(columns.get(column).type()));
        Clue mark = settle(column, Clue.POINT, Clue.COMMA, presumed)
                .orElseThrow(() -> new Doubt(
                        "Numeric value '" + text + "' is ambiguous: it may be " + point.get() + " or " + comma.get(),
                        "Set DECIMAL_SEPARATOR = '.' or ','."));
        return mark == Clue.POINT ? point.get() : comma.get();
    }

    /**
     * Tells whether to assume a decimal point without evidence. Files with decimal commas are split by semicolons, or
     * by tabs, and then rarely have three decimals.
     */
    private boolean presumesPoint(SqlType type) {
        String delimiter =
                format instanceof FileFormat.Csv csv ? csv.punctuation().fieldDelimiter() : ",";
        return delimiter.equals(",") || (!delimiter.equals(";") && (!type.isExact() || type.scale() >= 3));
    }

    /** Returns the ISO spelling of a date or a timestamp; or the text, for the cast to read or refuse. */
    String date(String text, int column) throws Doubt {
        SqlType type = columns.get(column).type();
        String option = (type.isTimestamp() ? "TIMESTAMP" : type.kind()) + "_FORMAT";
        if (!format.detects(option)) {
            return text;
        } else if (DIGITS.matcher(text).matches()) {
            return counted(text, type, option);
        }
        Optional<DateSpelling> found = DateSpelling.of(text);
        if (found.isEmpty() || !found.get().isAmbiguous()) {
            return found.map(date -> date.iso(false)).orElse(text);
        }
        DateSpelling date = found.get();
        String models = "'DD/MM/YYYY_' or 'MM/DD/YYYY_'"
                .replace("/", date.separator())
                .replace(
                        "_", date.rest().isEmpty() ? "" : date.rest().matches(".*:.*:.*") ? " HH24:MI:SS" : " HH24:MI");
        // Nobody writes the month first with points.
        Clue order = settle(
                        column,
                        Clue.DAY_FIRST,
                        Clue.MONTH_FIRST,
                        Optional.of(Clue.DAY_FIRST)
                                .filter(unused -> date.separator().equals(".")))
                .orElseThrow(() -> new Doubt(
                        "Date '" + text + "' is ambiguous: it may be " + date.iso(true) + " or " + date.iso(false),
                        "Set " + option + " = " + models + "."));
        return date.iso(order == Clue.DAY_FIRST);
    }

    /**
     * Reads a bare number as a compact date or an epoch, and otherwise refuses it: a cast would take any number for
     * seconds since 1970.
     */
    private static String counted(String text, SqlType type, String option) throws Doubt {
        Matcher compact = COMPACT_DATE.matcher(text);
        int digits = text.replaceAll("^-|\\..*", "").length();
        if (type.kind() != SqlType.Kind.TIME && compact.matches()) {
            return compact.replaceFirst("$1-$2-$3");
        } else if (type.kind() != SqlType.Kind.TIME
                && digits >= SHORTEST_EPOCH
                && (digits == SHORTEST_EPOCH || digits % 3 == 1)) {
            return text;
        }
        throw new Doubt(
                "Value '" + text + "' is a bare number, such as a spreadsheet's serial number for a date",
                "Save the column as dates, or set " + option + ".");
    }

    private Optional<Clue> settle(int column, Clue one, Clue other, Optional<Clue> presumed) {
        for (Set<Clue> clues : List.of(ofColumns.get(column), ofFile)) {
            if (clues.contains(one) || clues.contains(other)) {
                return clues.contains(one) && clues.contains(other)
                        ? Optional.empty()
                        : Optional.of(clues.contains(one) ? one : other);
            }
        }
        return presumed;
    }
}
