package dev.firn.external.internal.table;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Name;
import dev.firn.api.SqlType;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.ObjectKind;
import dev.firn.catalog.spi.object.Privilege;
import dev.firn.external.ExternalTableSpec.PartitionType;
import dev.firn.external.OnError;
import dev.firn.external.internal.ObjectLink;
import dev.firn.external.internal.format.FormatChoice;
import dev.firn.external.internal.load.ErrorLimits;
import dev.firn.external.internal.notification.Subscription;
import dev.firn.external.internal.stage.StageDefinition;
import dev.firn.external.internal.stage.StageFiles;
import dev.firn.sql.spi.syntax.Options;
import dev.firn.statement.spi.StatementContext;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/**
 * What CREATE EXTERNAL TABLE stores. The object also owns an Iceberg table: its {@link FileRegistry}.
 *
 * @param partitionedBy names of columns
 * @param partitionType absent if partitions come from a template, or from expressions over the names of files
 * @param pathTemplate the text of a {@link PathTemplate}
 */
public record ExternalTableDefinition(
        Location location,
        Optional<String> pattern,
        FormatChoice format,
        List<VirtualColumn> columns,
        List<String> partitionedBy,
        Optional<PartitionType> partitionType,
        Optional<String> pathTemplate,
        boolean autoRefresh,
        Subscription subscription,
        Optional<OnError> onError) {
    public static final ObjectKind<ExternalTableDefinition> KIND = ObjectKind.relation(
                    "EXTERNAL TABLE", ExternalTableDefinition.class)
            .granting(Privilege.SELECT, Privilege.REFERENCES)
            .listedAt(40);

    /**
     * Where the files are.
     *
     * @param stage the named stage, unless the table has an unnamed one of its own
     * @param stageUrl the stage's URL when the table was created, which the registered names depend on
     * @param folder below the stage: empty, or with a closing slash
     */
    public record Location(
            Optional<ObjectLink> stage, Optional<StageDefinition> unnamedStage, String stageUrl, String folder) {
        String url() {
            return stageUrl + folder;
        }

        StageFiles open(Name table, StatementContext context) {
            if (unnamedStage.isPresent()) {
                return unnamedStage.get().open(context);
            }
            CatalogObject<StageDefinition> now = stage.orElseThrow().follow(StageDefinition.KIND, context.objects());
            if (!now.definition().location().url().equals(stageUrl)) {
                throw ErrorCode.INVALID_STATE
                        .error(now.title() + " has had another URL since " + table + " was created")
                        .on(table)
                        .withRemedy("Create the external table again.");
            }
            return now.definition().open(context);
        }
    }

    /** A declared column, with the text of its expression. */
    public record VirtualColumn(String name, SqlType type, String expression, String comment) {
        /** The expression of a column that reads the field of its own name. */
        static final String FIELD = "METADATA$FIELD";

        boolean readsField() {
            return expression.equals(FIELD);
        }
    }

    boolean is(PartitionType type) {
        return partitionType.equals(Optional.of(type));
    }

    Optional<VirtualColumn> column(String name) {
        return columns.stream().filter(column -> column.name().equals(name)).findFirst();
    }

    /** Tells whether a column is a Hive key or a placeholder of the template. */
    boolean readsPath(VirtualColumn column) {
        return (is(PartitionType.HIVE) || pathTemplate.isPresent()) && HiveFolders.isKey(column);
    }

    /** Returns some names, and then those of the other columns that {@linkplain #readsPath read the path}. */
    List<String> withPathColumns(List<String> names) {
        return Stream.concat(
                        names.stream(), columns.stream().filter(this::readsPath).map(VirtualColumn::name))
                .distinct()
                .toList();
    }

    ExternalTableDefinition withColumns(List<VirtualColumn> changed, List<String> partitions) {
        return new ExternalTableDefinition(
                location,
                pattern,
                format,
                changed,
                partitions,
                partitionType,
                pathTemplate,
                autoRefresh,
                subscription,
                onError);
    }

    ExternalTableDefinition reading(Location files, FormatChoice as) {
        return new ExternalTableDefinition(
                files,
                pattern,
                as,
                columns,
                partitionedBy,
                partitionType,
                pathTemplate,
                autoRefresh,
                subscription,
                onError);
    }

    /** Returns this with the options that ALTER sets. */
    ExternalTableDefinition with(Options options, StatementContext context) {
        return new ExternalTableDefinition(
                        location,
                        pattern,
                        format,
                        columns,
                        partitionedBy,
                        partitionType,
                        pathTemplate,
                        options.flag("AUTO_REFRESH").orElse(autoRefresh),
                        subscription.with(options, context),
                        ErrorLimits.read(options).or(this::onError))
                .requireRefreshable(options::invalid);
    }

    /** Returns this, unless it has AUTO_REFRESH and no way to find the partition of a new file. */
    ExternalTableDefinition requireRefreshable(BiFunction<String, String, FirnException> invalid) {
        if (autoRefresh && is(PartitionType.USER_SPECIFIED)) {
            throw invalid.apply("AUTO_REFRESH", "cannot be TRUE with PARTITION_TYPE = USER_SPECIFIED")
                    .withRemedy("Register files with ADD PARTITION.");
        }
        return this;
    }
}
