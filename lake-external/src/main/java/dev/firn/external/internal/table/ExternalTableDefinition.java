package dev.firn.external.internal.table;

import dev.firn.api.ErrorCode;
import dev.firn.api.Name;
import dev.firn.api.SqlType;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.ObjectKind;
import dev.firn.catalog.spi.object.Privilege;
import dev.firn.external.OnError;
import dev.firn.external.internal.ObjectLink;
import dev.firn.external.internal.format.FormatChoice;
import dev.firn.external.internal.notification.Subscription;
import dev.firn.external.internal.stage.StageDefinition;
import dev.firn.external.internal.stage.StageFiles;
import dev.firn.sql.spi.syntax.Options;
import dev.firn.statement.spi.StatementContext;
import java.util.List;
import java.util.Optional;

/**
 * What CREATE EXTERNAL TABLE stores. The object also owns an Iceberg table: its {@link FileRegistry}.
 *
 * @param partitionedBy names of columns
 * @param partitionType absent where partitions are computed from the names of files
 */
public record ExternalTableDefinition(
        Location location,
        Optional<String> pattern,
        FormatChoice format,
        List<VirtualColumn> columns,
        List<String> partitionedBy,
        Optional<PartitionType> partitionType,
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
     * @param stageUrl the stage's URL when the table was created, which the registered names depend on
     * @param folder below the stage: empty, or with a closing slash
     */
    public record Location(ObjectLink stage, String stageUrl, String folder) {
        String url() {
            return stageUrl + folder;
        }

        StageFiles open(Name table, StatementContext context) {
            CatalogObject<StageDefinition> now = stage.follow(StageDefinition.KIND, context.objects());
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
    public record VirtualColumn(String name, SqlType type, String expression, String comment) {}

    /** What gives each file its METADATA$EXTERNAL_TABLE_PARTITION. */
    public enum PartitionType {
        /** ADD PARTITION. */
        USER_SPECIFIED,
        /** The {@code key=value} folders of its path. */
        HIVE
    }

    boolean is(PartitionType type) {
        return partitionType.equals(Optional.of(type));
    }

    Optional<VirtualColumn> column(String name) {
        return columns.stream().filter(column -> column.name().equals(name)).findFirst();
    }

    ExternalTableDefinition withColumns(List<VirtualColumn> changed, List<String> partitions) {
        return new ExternalTableDefinition(
                location, pattern, format, changed, partitions, partitionType, autoRefresh, subscription, onError);
    }

    /** Returns this with those of the options that ALTER can set too. */
    ExternalTableDefinition with(Options options, StatementContext context) {
        boolean on = options.flag("AUTO_REFRESH").orElse(autoRefresh);
        if (on && is(PartitionType.USER_SPECIFIED)) {
            throw options.invalid("AUTO_REFRESH", "cannot be TRUE with PARTITION_TYPE = USER_SPECIFIED")
                    .withRemedy("Register files with ADD PARTITION.");
        }
        return new ExternalTableDefinition(
                location,
                pattern,
                format,
                columns,
                partitionedBy,
                partitionType,
                on,
                subscription.with(options, context),
                OnError.read(options).or(this::onError));
    }
}
