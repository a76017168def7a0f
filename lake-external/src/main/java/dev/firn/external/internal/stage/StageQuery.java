package dev.firn.external.internal.stage;

import dev.firn.api.Field;
import dev.firn.api.Row;
import dev.firn.api.SqlType;
import dev.firn.catalog.internal.object.CatalogObject;
import dev.firn.engine.internal.scan.ScanSource;
import dev.firn.engine.internal.statement.StatementContext;
import dev.firn.engine.internal.warehouse.Workspace;
import dev.firn.external.internal.format.FileFormat;
import dev.firn.external.internal.format.FormatChoice;
import dev.firn.external.internal.format.FormatOptions;
import dev.firn.external.internal.read.FileColumns;
import dev.firn.external.internal.read.RecordColumns;
import dev.firn.sql.internal.plan.Column;
import dev.firn.sql.internal.plan.Expr;
import dev.firn.sql.internal.plan.Plan;
import dev.firn.sql.internal.syntax.Option;
import dev.firn.sql.internal.syntax.Options;
import dev.firn.sql.internal.syntax.StageReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** {@code @stage/path} in a FROM clause. It is listed once, so every scan in a statement sees the same files. */
public final class StageQuery implements ScanSource {
    private static final int CSV_FIELDS = 4096;

    private final String name;
    private final StageFiles files;
    private final String path;
    private final FileFilter filter;
    private final FileFormat format;
    private final int width;
    private final List<Field> fields = new ArrayList<>();
    private Optional<List<Row>> listing = Optional.empty();

    public StageQuery(StageReference location, List<Option> written, StatementContext context) {
        CatalogObject<Stage> stage = Stage.require(location, context);
        Options options = new Options(written, location.position());
        this.name = "@" + stage.name() + "/" + location.path();
        this.files = stage.definition().open(context);
        this.path = location.path();
        this.filter = FileFilter.read(options);
        this.format = FormatChoice.read(options, context)
                .or(stage.definition()::format)
                .map(choice -> choice.resolve(context.objects()))
                .orElseGet(() -> FormatOptions.defaults(FileFormat.Type.CSV));
        options.finish();
        this.width = isCsv() ? CSV_FIELDS : 1;
        for (int position = 1; position <= width; position++) {
            fields.add(new Field("$" + position, isCsv() ? SqlType.VARCHAR : SqlType.VARIANT));
        }
        fields.addAll(RecordColumns.METADATA);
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
            listing = Optional.of(files.list(path).stream()
                    .filter(file -> filter.holdsData(FileColumns.name(file)))
                    .toList());
        }
        Plan listed = workspace.load(FileColumns.ALL, listing.get().iterator()).scan();
        RecordColumns records = RecordColumns.of(scan.ordinals().stream()
                .filter(ordinal -> ordinal < width)
                .map(this::position)
                .toList());
        List<Column> metadata = records.metadata(listed.output());
        List<Expr> formulas = scan.ordinals().stream()
                .map(ordinal -> ordinal < width ? records.part(position(ordinal)) : metadata.get(ordinal - width))
                .<Expr>map(Column::reference)
                .toList();
        return files.scan(format, "Run the statement again.").read(scan, listed, records, formulas, workspace);
    }

    private int position(int ordinal) {
        return isCsv() ? ordinal + 1 : RecordColumns.WHOLE;
    }

    private boolean isCsv() {
        return format.type() == FileFormat.Type.CSV;
    }
}
