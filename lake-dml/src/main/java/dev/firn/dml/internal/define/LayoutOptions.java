package dev.firn.dml.internal.define;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Name;
import dev.firn.catalog.internal.object.Kinds;
import dev.firn.catalog.internal.table.PartitionTerm;
import dev.firn.catalog.internal.table.PartitionTerm.Transform;
import dev.firn.catalog.internal.table.TableLayout;
import dev.firn.engine.internal.statement.StatementContext;
import dev.firn.engine.internal.table.WriteMode;
import dev.firn.sql.internal.syntax.Fragment;
import dev.firn.sql.internal.syntax.Node;
import dev.firn.sql.internal.syntax.Options;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.TableProperties;

/** Reads the options that say where and how a new table is stored, for every kind of table that Firn writes. */
public final class LayoutOptions {
    private static final Map<String, Integer> FILE_MEGABYTES =
            Map.of("AUTO", 128, "16MB", 16, "32MB", 32, "64MB", 64, "128MB", 128);

    private enum PathLayout {
        FLAT,
        HIERARCHICAL
    }

    private enum MergeOnRead {
        AUTO,
        ENABLED,
        DISABLED
    }

    /** Files are always written so that other engines can read them, which satisfies both. */
    private enum Serialization {
        OPTIMIZED,
        COMPATIBLE
    }

    private LayoutOptions() {}

    /** Reads its own options only; the caller reads the others, and finishes. */
    public static TableLayout read(Options options, StatementContext context) {
        options.name("CATALOG")
                .filter(catalog -> !catalog.name().equals(Name.of("SNOWFLAKE")))
                .ifPresent(catalog -> {
                    throw ErrorCode.UNSUPPORTED
                            .error("Catalog " + catalog.name() + " is not supported")
                            .at(catalog.position())
                            .withRemedy("Use CATALOG = 'SNOWFLAKE', which is Firn's own, or leave it out.");
                });
        refuse(options, "PATH_LAYOUT", PathLayout.HIERARCHICAL);
        Map<String, String> properties = new HashMap<>(fileSize(options));
        if (options.choice("ICEBERG_MERGE_ON_READ_BEHAVIOR", MergeOnRead.class)
                .equals(Optional.of(MergeOnRead.DISABLED))) {
            properties.putAll(WriteMode.COPY_ON_WRITE.properties());
        }
        options.choice("STORAGE_SERIALIZATION_POLICY", Serialization.class);
        return new TableLayout(
                options.name("EXTERNAL_VOLUME")
                        .map(volume ->
                                context.require(Kinds.EXTERNAL_VOLUME, volume).name()),
                options.text("BASE_LOCATION"),
                options.integer("ICEBERG_VERSION", 2, 3).orElse(2),
                options.expressions("PARTITION BY").orElse(List.of()).stream()
                        .map(LayoutOptions::partitionTerm)
                        .toList(),
                options.expressions("CLUSTER BY").orElse(List.of()).stream()
                        .map(LayoutOptions::sortColumn)
                        .toList(),
                properties);
    }

    private static <E extends Enum<E>> void refuse(Options options, String name, E unbuilt) {
        if (options.choice(name, unbuilt.getDeclaringClass()).equals(Optional.of(unbuilt))) {
            throw ErrorCode.UNSUPPORTED
                    .error(name + " = " + unbuilt + " is not supported")
                    .at(options.position(name));
        }
    }

    private static Map<String, String> fileSize(Options options) {
        Integer megabytes =
                FILE_MEGABYTES.get(options.keyword("TARGET_FILE_SIZE").orElse("AUTO"));
        if (megabytes == null) {
            throw options.invalid("TARGET_FILE_SIZE", "must be 'AUTO', '16MB', '32MB', '64MB' or '128MB'");
        }
        return Map.of(TableProperties.WRITE_TARGET_FILE_SIZE_BYTES, String.valueOf((long) megabytes << 20));
    }

    private static String sortColumn(Fragment<Node> key) {
        return column(key.syntax())
                .orElseThrow(() -> ErrorCode.UNSUPPORTED
                        .error("CLUSTER BY an expression is not supported")
                        .at(key.syntax().position())
                        .withRemedy("Name columns."));
    }

    private static PartitionTerm partitionTerm(Fragment<Node> term) {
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
        if (arguments.get(0) instanceof Node.Literal literal
                && literal.value() instanceof Long size
                && size > 0
                && size <= Integer.MAX_VALUE) {
            return new PartitionTerm(transform, column, size.intValue());
        }
        throw badTerm(term);
    }

    private static Optional<String> column(Node node) {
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
