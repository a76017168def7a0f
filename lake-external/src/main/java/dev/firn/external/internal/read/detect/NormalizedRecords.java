package dev.firn.external.internal.read.detect;

import dev.firn.api.Field;
import dev.firn.api.Name;
import dev.firn.api.SqlType;
import dev.firn.external.internal.read.cell.CellText;
import dev.firn.external.internal.read.record.MalformedFileException;
import dev.firn.external.internal.read.record.RecordLayout;
import dev.firn.external.internal.read.record.Records;
import dev.firn.sql.spi.json.Json;
import dev.firn.sql.spi.value.Numbers;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Records whose numbers and dates are rewritten from the file's own spelling into one that a cast reads. */
final class NormalizedRecords extends Records.Derived {
    private final List<Field> columns;
    private final SpellingDetector spellings;
    private final List<String> earlier;
    private final Map<String, String> warnings = new LinkedHashMap<>();

    NormalizedRecords(Records source, RecordLayout layout, SpellingDetector spellings, List<String> earlier) {
        super(source);
        this.columns = layout.columns();
        this.spellings = spellings;
        this.earlier = earlier;
    }

    @Override
    public Optional<Item> next() throws IOException {
        Optional<Item> item = source.next();
        if (columns.isEmpty() || item.isEmpty()) {
            return item;
        }
        List<@Nullable String> values = new ArrayList<>(((Records.Fields) item.get()).values());
        for (int i = 0; i < values.size(); i++) {
            String value = values.get(i);
            try {
                values.set(i, value == null ? null : spelled(value, i));
            } catch (SpellingDetector.Doubt e) {
                throw MalformedFileException.ofValue(
                        String.valueOf(e.getMessage()),
                        source.spot(i + 1),
                        columns.get(i).name(),
                        e.remedy);
            }
        }
        return Optional.of(new Records.Fields(values));
    }

    private @Nullable String spelled(String value, int column) throws SpellingDetector.Doubt {
        SqlType type = columns.get(column).type();
        Optional<String> string = type.isJson() ? Optional.empty() : spellings.string(value);
        if (string.isEmpty()) {
            String number = Json.display(value);
            if (type.isExact()) {
                checkScale(number, column);
            }
            return type.isTemporal() && Numbers.parse(number).isPresent()
                    ? spellings.value(spellings.date(number, column))
                    : value;
        } else if (type.kind() == SqlType.Kind.VARCHAR) {
            return spellings.value(text(string.get(), column));
        }
        String text = CellText.strip(string.get());
        if (text.isEmpty()) {
            return null;
        } else if (type.isNumeric()) {
            text = spellings.number(text, column);
            checkScale(text, column);
        } else if (type.isTemporal()) {
            text = spellings.date(text, column);
        }
        return spellings.value(text);
    }

    private String text(String text, int column) {
        if (text.indexOf('\u00A0') >= 0 || CellText.strip(text).length() < text.length()) {
            warn(column, "holds no-break spaces or padding, which were kept");
        }
        return CellText.composed(text);
    }

    private void checkScale(String number, int column) throws SpellingDetector.Doubt {
        SqlType type = columns.get(column).type();
        boolean mayHaveFraction = number.indexOf('.') >= 0 || number.indexOf('-', 1) >= 0;
        if (type.isExact()
                && mayHaveFraction
                && Numbers.parse(number)
                        .filter(exact -> exact.stripTrailingZeros().scale() > type.scale())
                        .isPresent()) {
            if (type.scale() == 0) {
                throw new SpellingDetector.Doubt(
                        "Numeric value '" + number + "' has a fraction, and its column takes whole numbers",
                        "Give the column decimals, or set DECIMAL_SEPARATOR.");
            }
            warn(column, "has more than " + type.scale() + " decimals, and was rounded");
        }
    }

    private void warn(int column, String complaint) {
        String subject = "Column " + Name.quote(columns.get(column).name()) + " " + complaint;
        warnings.computeIfAbsent(
                subject,
                unused -> subject + ", first in line "
                        + source.spot(column + 1).orElse(Spot.START).line() + ".");
    }

    @Override
    public List<String> warnings() {
        return Stream.of(earlier, source.warnings(), warnings.values())
                .flatMap(Collection::stream)
                .toList();
    }
}
