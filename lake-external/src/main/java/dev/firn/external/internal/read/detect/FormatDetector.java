package dev.firn.external.internal.read.detect;

import dev.firn.engine.spi.warehouse.Cancellation;
import dev.firn.external.internal.format.FileFormat;
import dev.firn.external.internal.read.record.ArrangedRecords;
import dev.firn.external.internal.read.record.LocalCopy;
import dev.firn.external.internal.read.record.MalformedFileException;
import dev.firn.external.internal.read.record.RecordLayout;
import dev.firn.external.internal.read.record.Records;
import dev.firn.external.internal.read.record.TextInput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Implements AUTO_DETECT for one file: reads it through once to find its format, and then opens its records in that
 * format.
 */
public final class FormatDetector {
    private static final int SAMPLE = 1 << 18;
    private static final Pattern LINES_OF_ARRAYS = Pattern.compile("\\s*+\\[[^\\n]*]\\h*\\R\\s*+\\[");

    private final LocalCopy file;
    private final RecordLayout layout;
    private final Opener opener;
    private final FileFormat.Textual format;
    private final Optional<Sheet> sheet;
    private final SpellingDetector spellings;
    private final List<String> warnings = new ArrayList<>();

    /** Opens the file's records in a format. */
    public interface Opener {
        Records open(FileFormat.Textual format) throws IOException;
    }

    public FormatDetector(
            LocalCopy file, FileFormat.Textual asked, RecordLayout layout, Opener opener, Cancellation cancellation)
            throws IOException {
        this.file = file;
        this.layout = layout;
        this.opener = opener;
        FileFormat.Text text = asked.text();
        if (asked.detects("ENCODING")) {
            text = new FileFormat.Text(
                    text.compression(),
                    EncodingDetector.detect(file, text, cancellation),
                    text.replaceInvalidCharacters(),
                    text.skipByteOrderMark(),
                    text.fileExtension(),
                    text.detection());
            if (text.encoding().equals(EncodingDetector.WESTERN)) {
                warnings.add("The file is not UTF-8, and was read as Windows-1252; ENCODING names another.");
            }
        }
        if (asked instanceof FileFormat.Csv csv) {
            this.sheet = Optional.of(Sheet.find(sample(text), csv, text, layout));
            this.format = sheet.get().format();
        } else {
            this.sheet = Optional.empty();
            this.format = documents(asked, text);
        }
        this.spellings = new SpellingDetector(format, layout);
        if (sheet.isPresent() || !layout.columns().isEmpty()) {
            readThrough(cancellation);
        }
    }

    private FileFormat.Textual documents(FileFormat.Textual asked, FileFormat.Text text) throws IOException {
        if (asked instanceof FileFormat.Xml xml) {
            return new FileFormat.Xml(text, xml.stripOuterElement(), xml.preserveSpace(), xml.disableAutoConvert());
        }
        FileFormat.Json json = (FileFormat.Json) asked;
        boolean strips = json.detects("STRIP_OUTER_ARRAY")
                ? !LINES_OF_ARRAYS.matcher(sample(text)).lookingAt()
                : json.stripOuterArray();
        return new FileFormat.Json(
                text,
                json.values(),
                strips,
                json.stripNullValues(),
                json.allowDuplicate(),
                json.multiLine(),
                json.enableOctal());
    }

    /** Returns the first whole lines. */
    private String sample(FileFormat.Text text) throws IOException {
        char[] start = new char[SAMPLE];
        int length = 0;
        FileFormat.Text forgiving = new FileFormat.Text(
                text.compression(), text.encoding(), true, text.skipByteOrderMark(), "", text.detection());
        try (TextInput in = new TextInput(file.path(), file.name(), forgiving)) {
            for (int count = 0; count >= 0 && length < SAMPLE; length += Math.max(count, 0)) {
                count = in.read(start, length, SAMPLE - length);
            }
        }
        String sample = new String(start, 0, length);
        int end = Math.max(sample.lastIndexOf('\n'), sample.lastIndexOf('\r'));
        return length < SAMPLE || end < 0 ? sample : sample.substring(0, end);
    }

    /**
     * Reads the whole file, so that the sheet finds its total row and the spelling detector sees all values. Malformed
     * records are left for the real read to report.
     */
    private void readThrough(Cancellation cancellation) throws IOException {
        try (Records records = tidied()) {
            for (boolean more = true; more; ) {
                cancellation.check();
                try {
                    Optional<Records.Item> item = records.next();
                    more = item.isPresent();
                    if (item.orElse(null) instanceof Records.Fields fields) {
                        spellings.observe(fields.values());
                    }
                } catch (MalformedFileException e) {
                    more = !e.endsFile();
                }
            }
        }
    }

    private Records tidied() throws IOException {
        Records records = opener.open(format);
        return ArrangedRecords.of(sheet.isPresent() ? new SheetRecords(records, sheet.get()) : records, format, layout);
    }

    public Records open() throws IOException {
        return new NormalizedRecords(tidied(), layout, spellings, warnings);
    }
}
