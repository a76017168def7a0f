package dev.firn.external.internal.read;

import dev.firn.api.ErrorCode;
import dev.firn.engine.spi.warehouse.Cancellation;
import dev.firn.external.internal.format.FileFormat;
import dev.firn.external.internal.read.avro.AvroRecords;
import dev.firn.external.internal.read.csv.CsvRecords;
import dev.firn.external.internal.read.detect.FormatDetector;
import dev.firn.external.internal.read.json.JsonRecords;
import dev.firn.external.internal.read.orc.OrcRecords;
import dev.firn.external.internal.read.record.ArrangedRecords;
import dev.firn.external.internal.read.record.LocalCopy;
import dev.firn.external.internal.read.record.RecordLayout;
import dev.firn.external.internal.read.record.Records;
import dev.firn.external.internal.read.record.TextInput;
import dev.firn.external.internal.read.xml.XmlRecords;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;

/** Opens files of any format but Parquet, which DuckDB reads, as records. For one thread. */
public final class RecordSource {
    private final FileFormat format;
    private final RecordLayout layout;
    private final Cancellation cancellation;
    private final Map<LocalCopy, FormatDetector> detectors = new HashMap<>();

    public RecordSource(FileFormat format, RecordLayout layout, Cancellation cancellation) {
        this.format = format;
        this.layout = layout;
        this.cancellation = cancellation;
    }

    FileFormat format() {
        return format;
    }

    RecordLayout layout() {
        return layout;
    }

    Cancellation cancellation() {
        return cancellation;
    }

    public Records open(LocalCopy file) throws IOException {
        if (format.detection().isEmpty()) {
            return ArrangedRecords.of(raw(file), format, layout);
        }
        FormatDetector detector = detectors.get(file);
        if (detector == null) {
            detector = new FormatDetector(
                    file, (FileFormat.Textual) format, layout, textual -> text(textual, file), cancellation);
            detectors.put(file, detector);
        }
        return detector.open();
    }

    private Records raw(LocalCopy file) throws IOException {
        if (format instanceof FileFormat.Textual textual) {
            return text(textual, file);
        } else if (format instanceof FileFormat.Avro avro) {
            return new AvroRecords(file, avro);
        }
        try {
            return new OrcRecords(file, (FileFormat.Orc) format);
        } catch (NoClassDefFoundError e) {
            throw ErrorCode.UNSUPPORTED
                    .error("Reading ORC needs a library that is not on the class path")
                    .withRemedy("Add org.apache.hadoop:hadoop-client-api and hadoop-client-runtime.")
                    .causedBy(e);
        }
    }

    static Records text(FileFormat.Textual format, LocalCopy file) throws IOException {
        TextInput text = new TextInput(file.path(), file.name(), format.text());
        try {
            if (format instanceof FileFormat.Csv csv) {
                return new CsvRecords(text, csv);
            }
            return format instanceof FileFormat.Json json
                    ? new JsonRecords(text, json)
                    : new XmlRecords(text, (FileFormat.Xml) format);
        } catch (IOException e) {
            text.close();
            throw e;
        }
    }
}
