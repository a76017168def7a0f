package dev.firn.dml.internal.define;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Name;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.schema.PartitionTerm;
import dev.firn.catalog.spi.schema.PartitionTerm.Transform;
import dev.firn.catalog.spi.schema.TableLayout;
import dev.firn.catalog.spi.schema.TablePartitioning;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.engine.spi.iceberg.PathLayout;
import dev.firn.sql.spi.syntax.Fragment;
import dev.firn.sql.spi.syntax.Node;
import dev.firn.sql.spi.syntax.Options;
import dev.firn.sql.spi.text.Spelling;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.ddl.ParameterValues;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.iceberg.TableMetadata;

/** Reads the options that say where and how a new table is stored, for every kind of table that Firn writes. */
public final class LayoutOptions {
    private LayoutOptions() {}

    /** Reads its own options only; the caller reads the others, and finishes. */
    public static TableLayout read(Options options, StatementContext context) {
        return read(options, Optional.empty(), context);
    }

    /** The model, which is the table after LIKE, gives its clustering key and its version unless the options do. */
    static TableLayout read(Options options, Optional<IcebergTable> model, StatementContext context) {
        Optional<Name> catalog = options.name("CATALOG").map(name -> ParameterValues.catalog(name.name(), context));
        Map<String, String> properties = new HashMap<>(TableOptions.defaultFileSize());
        properties.putAll(TableOptions.read(options));
        options.choice("PATH_LAYOUT", PathLayout.class)
                .ifPresent(layout -> properties.put(PathLayout.PROPERTY, layout.name()));
        return new TableLayout(
                options.name("EXTERNAL_VOLUME")
                        .map(volume ->
                                context.require(Kinds.EXTERNAL_VOLUME, volume).name()),
                options.text("BASE_LOCATION"),
                options.integer("ICEBERG_VERSION", 2, 3)
                        .or(() -> model.map(table -> table.metadata().formatVersion()))
                        .orElse(2),
                options.expressions("PARTITION BY").orElse(List.of()).stream()
                        .map(LayoutOptions::partitionTerm)
                        .toList(),
                options.expressions("CLUSTER BY")
                        .map(keys -> keys.stream().map(Clustering::term).toList())
                        .or(() -> model.map(table -> new TablePartitioning(table.metadata()).sorting()))
                        .orElse(List.of()),
                properties,
                catalog);
    }

    /** Returns the options that lay a new table out as this one is, but for those at their defaults. */
    public static List<String> clauses(IcebergTable table) {
        TableMetadata metadata = table.metadata();
        List<String> clauses = new ArrayList<>();
        if (metadata.spec().isPartitioned()) {
            clauses.add(new TablePartitioning(metadata)
                    .partitioning().stream()
                            .map(LayoutOptions::text)
                            .collect(Collectors.joining(", ", "PARTITION BY (", ")")));
        }
        if (metadata.sortOrder().isSorted()) {
            clauses.add("CLUSTER BY (" + Clustering.text(metadata) + ")");
        }
        if (!table.volumeName().equals(Kinds.DEFAULT_VOLUME) && table.origin().isEmpty()) {
            clauses.add(
                    "EXTERNAL_VOLUME = " + Spelling.string(table.volumeName().toString()));
            // Without the random suffix, which a new table gets anew.
            clauses.add(
                    "BASE_LOCATION = " + Spelling.string(table.baseLocation().replaceFirst("\\.\\p{XDigit}{8}$", "")));
        }
        if (metadata.formatVersion() != 2) {
            clauses.add("ICEBERG_VERSION = " + metadata.formatVersion());
        }
        if (PathLayout.of(metadata) != PathLayout.FLAT) {
            clauses.add("PATH_LAYOUT = " + PathLayout.of(metadata));
        }
        clauses.addAll(TableOptions.clauses(metadata));
        return clauses;
    }

    private static String text(PartitionTerm term) {
        String column = Spelling.name(term.column());
        return term.transform() == Transform.IDENTITY
                ? column
                : term.transform() + "(" + (term.argument() == 0 ? "" : term.argument() + ", ") + column + ")";
    }

    static PartitionTerm partitionTerm(Fragment<Node> term) {
        if (!(term.syntax() instanceof Node.Call call)) {
            return PartitionTerm.identity(column(term.syntax()).orElseThrow(() -> badTerm(term)));
        }
        Transform transform = Arrays.stream(Transform.values())
                .filter(each -> call.name().equals(Name.of(each.name())))
                .findFirst()
                .orElseThrow(() -> badTerm(term));
        boolean sized = transform == Transform.BUCKET || transform == Transform.TRUNCATE;
        List<Node> arguments = call.arguments();
        if (arguments.size() != (sized ? 2 : 1) || !call.modifiers().equals(Node.Modifiers.NONE)) {
            throw badTerm(term);
        }
        String column = column(arguments.get(arguments.size() - 1)).orElseThrow(() -> badTerm(term));
        if (!sized) {
            return new PartitionTerm(transform, column, 0);
        }

        return new PartitionTerm(transform, column, size(arguments.get(0)).orElseThrow(() -> badTerm(term)));
    }

    static Optional<Integer> size(Node node) {
        return node instanceof Node.Literal literal
                        && literal.value() instanceof Long size
                        && size > 0
                        && size <= Integer.MAX_VALUE
                ? Optional.of(size.intValue())
                : Optional.empty();
    }

    static Optional<String> column(Node node) {
        return node instanceof Node.ColumnName column && column.name().parts().size() == 1
                ? Optional.of(column.name().last())
                : Optional.empty();
    }

    private static FirnException badTerm(Fragment<Node> term) {
        return ErrorCode.INVALID_STATEMENT
                .error("A table cannot be partitioned by " + term.text())
                .at(term.syntax().position())
                .withRemedy("Write a column, BUCKET(n, column), TRUNCATE(width, column),"
                        + " or YEAR, MONTH, DAY or HOUR of a column.");
    }
}
