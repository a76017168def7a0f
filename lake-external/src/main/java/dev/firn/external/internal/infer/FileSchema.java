package dev.firn.external.internal.infer;

import dev.firn.api.SqlType;
import dev.firn.engine.spi.warehouse.Cancellation;
import dev.firn.external.internal.format.FileFormat;
import dev.firn.external.internal.read.RecordSource;
import dev.firn.external.internal.read.cell.CellText;
import dev.firn.external.internal.read.cell.DateSpelling;
import dev.firn.external.internal.read.cell.NumberSpelling;
import dev.firn.external.internal.read.parquet.ParquetFooter;
import dev.firn.external.internal.read.parquet.ParquetTypes;
import dev.firn.external.internal.read.record.FileColumn;
import dev.firn.external.internal.read.record.HeaderNames;
import dev.firn.external.internal.read.record.LocalCopy;
import dev.firn.external.internal.read.record.MalformedFileException;
import dev.firn.external.internal.read.record.OptionHints;
import dev.firn.external.internal.read.record.RecordLayout;
import dev.firn.external.internal.read.record.Records;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds the columns of one file: those that it declares, or else from its values. */
public final class FileSchema {
    private static final int MAX_COLUMNS = 10_000;

    private final FileFormat format;
    private final Map<String, Guess> guesses = new LinkedHashMap<>();
    private boolean sawDecimalComma;

    /** A column's type if its numbers have decimal points, and if they have decimal commas. */
    private record Guess(SqlType withPoint, SqlType withComma, int position) {
        Guess and(Guess other) {
            return new Guess(
                    TypeGuess.merge(withPoint, other.withPoint), TypeGuess.merge(withComma, other.withComma), position);
        }
    }

    private FileSchema(FileFormat format) {
        this.format = format;
    }

    /**
     * Returns a file's columns, in order.
     *
     * @param lenient whether malformed records are skipped, and left for the load to report
     */
    public static List<FileColumn> of(
            LocalCopy file, FileFormat format, long maxRecords, boolean lenient, Cancellation cancellation) {
        try {
            if (format instanceof FileFormat.Parquet parquet) {
                return new ParquetTypes(ParquetFooter.read(file).getSchema(), parquet).columns();
            }
            try (Records records = new RecordSource(format, RecordLayout.FREE, cancellation).open(file)) {
                Optional<List<FileColumn>> declared = records.schema();
                return declared.isPresent()
                        ? declared.get()
                        : new FileSchema(format).read(records, maxRecords, lenient, cancellation);
            }
        } catch (IOException e) {
            if (lenient && e instanceof MalformedFileException) {
                return List.of();
            }
            throw file.failure(e);
        }
    }

    /** Returns the form of a name that AUTO_DETECT matches by. */
    public static String looseName(String name) {
        return HeaderNames.loose(name);
    }

    private List<FileColumn> read(Records records, long maxRecords, boolean lenient, Cancellation cancellation)
            throws IOException {
        for (String name : records.header()) {
            if (guesses.put(name, new Guess(SqlType.NULL, SqlType.NULL, guesses.size() + 1)) != null) {
                throw MalformedFileException.ofFile(
                        "the header has two columns named " + name,
                        records.spot(0).orElse(Records.Spot.START),
                        "Give the columns different names.");
            }
        }
        boolean more = true;
        for (long count = 0; more && count < maxRecords; count++) {
            cancellation.check();
            try {
                Optional<Records.Item> item = records.next();
                more = item.isPresent();
                if (more) {
                    observe(item.get(), records);
                }
            } catch (MalformedFileException e) {
                if (!lenient || e.endsFile()) {
                    throw e;
                }
            }
        }
        String separator =
                format.detection().map(FileFormat.Detection::decimalSeparator).orElse(".");
        boolean commas = separator.isEmpty() ? sawDecimalComma : separator.equals(",");
        return guesses.entrySet().stream()
                .map(column -> {
                    Guess guess = column.getValue();
                    return new FileColumn(
                            column.getKey(),
                            commas && guess.withComma().isNumeric() ? guess.withComma() : guess.withPoint(),
                            true,
                            guess.position());
                })
                .toList();
    }

    private void observe(Records.Item item, Records records) throws MalformedFileException {
        Records.Spot spot = records.spot(0).orElse(Records.Spot.START);
        if (item instanceof Records.Fields fields) {
            observe(fields.values(), records.header(), spot, records.text());
        } else if (((Records.Document) item).tree() instanceof Map<?, ?> members) {
            members.forEach((name, value) -> {
                SqlType type = value instanceof String text ? ofString(text) : TypeGuess.ofTree(value);
                guesses.merge((String) name, new Guess(type, type, 0), Guess::and);
            });
        } else {
            throw MalformedFileException.ofRecord(
                    "the record is not an object, so it has no columns",
                    spot,
                    "If the file is one array, set STRIP_OUTER_ARRAY = TRUE.");
        }
        if (guesses.size() > MAX_COLUMNS) {
            throw MalformedFileException.ofFile(
                    "it has more than " + MAX_COLUMNS + " columns", spot, "Load it into a VARIANT column.");
        }
    }

    private void observe(List<@Nullable String> fields, List<String> header, Records.Spot spot, String text)
            throws MalformedFileException {
        FileFormat.Csv csv = (FileFormat.Csv) format;
        if (!header.isEmpty() && fields.size() != header.size() && csv.errorOnColumnCountMismatch()) {
            throw MalformedFileException.ofRecord(
                    "the number of columns in the record (" + fields.size() + ") is not that of the header ("
                            + header.size() + ")",
                    spot,
                    OptionHints.forCount(csv, text, fields.size()));
        }
        for (int i = 0; i < (header.isEmpty() ? fields.size() : Math.min(fields.size(), header.size())); i++) {
            String name = header.isEmpty() ? HeaderNames.positional(i) : header.get(i);
            String field = fields.get(i);
            Guess known = guesses.get(name);
            if (known == null
                    || !known.withPoint().equals(SqlType.VARCHAR)
                    || !known.withComma().equals(SqlType.VARCHAR)) {
                guesses.merge(
                        name,
                        field == null ? new Guess(SqlType.NULL, SqlType.NULL, i + 1) : guess(field, i + 1),
                        Guess::and);
            }
        }
    }

    private Guess guess(String field, int position) {
        // A plus sign or a space suggests a telephone number or a code, which stays text.
        if (format.detection().isEmpty()
                || field.startsWith("+")
                || field.indexOf(' ') > 0
                || CellText.number(field).isEmpty()) {
            SqlType plain = TypeGuess.ofField(field);
            SqlType type = plain.equals(SqlType.VARCHAR) ? ofString(field) : plain;
            return new Guess(type, type, position);
        }
        Optional<String> point = NumberSpelling.read(field, '.');
        sawDecimalComma |= point.isEmpty() && field.contains(",");
        return new Guess(
                point.map(TypeGuess::ofField).orElse(SqlType.VARCHAR),
                NumberSpelling.read(field, ',').map(TypeGuess::ofField).orElse(SqlType.VARCHAR),
                position);
    }

    private SqlType ofString(String text) {
        if (format.detection().isEmpty()) {
            return TypeGuess.ofString(text);
        }
        return CellText.isBlank(text)
                ? SqlType.NULL
                : TypeGuess.ofString(
                        DateSpelling.of(text).map(date -> date.iso(false)).orElse(text));
    }
}
