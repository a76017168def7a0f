package dev.firn.external.internal.stage;

import dev.firn.api.Field;
import dev.firn.api.Row;
import dev.firn.api.SqlType;
import dev.firn.engine.spi.scan.ScanSource;
import dev.firn.engine.spi.warehouse.Workspace;
import dev.firn.external.FileFormatSpec;
import dev.firn.external.internal.format.FileFormat;
import dev.firn.external.internal.format.FormatOptions;
import dev.firn.external.internal.read.batch.RecordColumns;
import dev.firn.external.internal.read.record.ListingColumns;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.syntax.Option;
import dev.firn.sql.spi.syntax.Options;
import dev.firn.sql.spi.syntax.StageReference;
import dev.firn.statement.spi.StatementContext;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** {@code @stage/path} in a FROM clause. It is listed once, so every scan in a statement sees the same files. */
public final class StageQuery implements ScanSource {
    private static final int CSV_FIELDS = 4096;

    private final String name;
    private final StagedPath staged;
    private final FileFilter filter;
    private final FileFormat format;
    private final Instant now;
    private final int width;
    private final List<Field> fields = new ArrayList<>();
    private Optional<List<Row>> listing = Optional.empty();

    StageQuery(StageReference location, List<Option> written, StatementContext context) {
        Options options = new Options(written, location.position());
        this.name = "@" + location.stage().name() + "/" + location.path();
        this.staged = StagedPath.of(location, context);
        this.filter = FileFilter.read(options);
        this.format = staged.format(options, context);
        this.now = context.now();
        options.finish();
        FormatOptions.requireNoHeader(format, options::invalid);
        this.width = isCsv() ? CSV_FIELDS : 1;
        for (int position = 1; position <= width; position++) {
            fields.add(new Field("$" + position, isCsv() ? SqlType.VARCHAR : SqlType.VARIANT));
        }
        fields.addAll(RecordColumns.METADATA);
        fields.add(RecordColumns.SCAN_TIME);
    }

    public StagedPath staged() {
        return staged;
    }

    public FileFilter filter() {
        return filter;
    }

    public FileFormat format() {
        return format;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public List<Field> fields() {
        return fields;
    }

    /** How many fields a delimited file has is not known until it is read, so {@code *} can show none. */
    @Override
    public int visibleFields() {
        return isCsv() ? 0 : 1;
    }

    @Override
    public Plan read(Plan.Scan scan, Workspace workspace) {
        if (listing.isEmpty()) {
            listing = Optional.of(staged.data(filter));
        }
        Plan listed =
                workspace.load(ListingColumns.ALL, listing.get().iterator()).scan();
        RecordColumns records = records(scan.ordinals());
        List<Expr> formulas = scan.ordinals().stream()
                .map(ordinal -> formula(ordinal, listed.output(), records))
                .toList();
        return staged.files().scan(format, "Run the statement again.").read(scan, listed, records, formulas, workspace);
    }

    /** Returns new columns for the parts of a record that the fields with these ordinals are. */
    public RecordColumns records(List<Integer> ordinals) {
        return RecordColumns.of(ordinals.stream()
                .filter(ordinal -> ordinal < width)
                .map(this::position)
                .toList());
    }

    /** Returns the field with an ordinal, over the columns of the files and their records. */
    public Expr formula(int ordinal, List<Column> files, RecordColumns records) {
        return ordinal < width
                ? records.part(position(ordinal)).reference()
                : records.metadata(fields.get(ordinal).name(), files, now).orElseThrow();
    }

    private int position(int ordinal) {
        return isCsv() ? ordinal + 1 : RecordColumns.WHOLE;
    }

    private boolean isCsv() {
        return format.type() == FileFormatSpec.Type.CSV;
    }
}
