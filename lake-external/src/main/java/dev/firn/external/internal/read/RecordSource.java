package dev.firn.external.internal.read;

import dev.firn.api.ErrorCode;
import dev.firn.engine.internal.warehouse.Cancellation;
import dev.firn.external.internal.format.FileFormat;
import java.io.IOException;

/** Opens files of any format but Parquet, which the warehouse reads, as records. */
record RecordSource(FileFormat format, Layout layout, Cancellation cancellation) {
    Records open(LocalCopy file) throws IOException {
        Records records = raw(file);
        try {
            return layout.columns().isEmpty() ? records : new ArrangedRecords(records, format, layout);
        } catch (IOException e) {
            records.close();
            throw e;
        }
    }

    private Records raw(LocalCopy file) throws IOException {
        if (format instanceof FileFormat.Textual textual) {
            return text(textual, file);
        }
        throw ErrorCode.UNSUPPORTED.error("Reading " + format.type() + " is not supported");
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
