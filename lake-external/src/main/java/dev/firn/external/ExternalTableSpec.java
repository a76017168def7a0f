package dev.firn.external;

import dev.firn.api.ColumnSpec;
import dev.firn.api.Name;
import dev.firn.api.ObjectSpec;
import dev.firn.api.SqlType;
import dev.firn.api.spi.JavaColumns;
import dev.firn.volume.StorageSpec;
import dev.firn.volume.spi.location.Urls;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * An external table: a read-only table over files that stay where they are. It needs a location and a format. Its first
 * column is always {@code VALUE}, the whole record.
 *
 * <pre>{@code
 * session.externalTables().createOrAlter(ExternalTableSpec.named("clicks")
 *         .at("s3://bucket/clicks/")
 *         .format(FileFormatSpec.json())
 *         .partitionsFromPath("dt={day:DATE}/hour={hour:INT}")
 *         .column("url", SqlType.VARCHAR));
 * }</pre>
 */
public final class ExternalTableSpec extends ObjectSpec<ExternalTableSpec> {
    private static final Pattern STAGED = Pattern.compile("@((?:[^/\"]++|\"[^\"]*+\")++)/?(.*)", Pattern.DOTALL);
    private static final Key<StorageSpec> STORAGE = new Key<>("storage");
    private static final Key<Name> STORAGE_INTEGRATION = new Key<>("storageIntegration");
    private static final Key<Name> STAGE = new Key<>("stage");
    private static final Key<String> FOLDER = new Key<>("folder");
    private static final Key<String> PATTERN = new Key<>("pattern");
    private static final Key<FileFormatSpec> FORMAT = new Key<>("format");
    private static final Key<Name> FORMAT_NAME = new Key<>("formatName");
    private static final Key<List<ColumnSpec>> COLUMNS = new Key<>("columns");
    private static final Key<List<String>> PARTITION_BY = new Key<>("partitionBy");
    private static final Key<PartitionType> PARTITION_TYPE = new Key<>("partitionType");
    private static final Key<String> TEMPLATE = new Key<>("partitionsFromPath");
    private static final Key<OnError> ON_ERROR = new Key<>("onError");
    private static final Key<Boolean> REFRESH_ON_CREATE = new Key<>("refreshOnCreate");
    private static final Key<Boolean> AUTO_REFRESH = new Key<>("autoRefresh");
    private static final Key<Name> NOTIFICATIONS = new Key<>("notificationIntegration");
    private static final Key<Duration> POLL_INTERVAL = new Key<>("pollInterval");

    /** Where the values of partition columns come from, if from neither a template nor expressions over the file's name. */
    public enum PartitionType {
        /** From {@code ALTER EXTERNAL TABLE ... ADD PARTITION}. */
        USER_SPECIFIED,
        /**
         * From {@code key=value} folders. Each key that is there when the table is created becomes a partition column. To
         * choose its type, declare a column of that name; for a key that is not there yet, name it in {@link
         * #partitionBy(String...)} too.
         */
        HIVE
    }

    private ExternalTableSpec(Values values) {
        super(values, ExternalTableSpec::new);
    }

    /** Starts the spec of an external table. */
    public static ExternalTableSpec named(String name) {
        return new ExternalTableSpec(Values.named(Name.parse(name)));
    }

    /** Sets the location to a URL, as {@link #at(StorageSpec)} does, or to a folder of a stage, written {@code @stage/folder/}. */
    public ExternalTableSpec at(String location) {
        Matcher staged = STAGED.matcher(location);
        return staged.matches() ? atStage(staged.group(1), staged.group(2)) : at(StorageSpec.at(location));
    }

    /** Sets the location to a folder that needs no stage. It takes the privileges that creating a stage there would. */
    public ExternalTableSpec at(StorageSpec storage) {
        return with(STORAGE, Objects.requireNonNull(storage)).with(STAGE, null).with(FOLDER, null);
    }

    /** Sets the location to a folder of an external stage, or with the empty string to all of the stage. */
    public ExternalTableSpec atStage(String stage, String folder) {
        return with(STAGE, Name.parse(stage))
                .with(FOLDER, Urls.asFolder(folder))
                .with(STORAGE, null);
    }

    /** Returns the location, unless it is in a stage. A spec that is read back has its keys only for the table's owner. */
    public Optional<StorageSpec> storage() {
        return get(STORAGE);
    }

    /** Returns the stage that the location is in. */
    public Optional<Name> stage() {
        return get(STAGE);
    }

    /** Returns the folder in the {@link #stage}. */
    public String folder() {
        return get(FOLDER).orElse("");
    }

    /** Returns the storage integration. */
    public Optional<Name> storageIntegration() {
        return get(STORAGE_INTEGRATION);
    }

    /** Reaches a location that is a URL through a storage integration, in place of keys. */
    public ExternalTableSpec storageIntegration(String name) {
        return with(STORAGE_INTEGRATION, Name.parse(name));
    }

    /** Returns the pattern that files must match. */
    public Optional<String> pattern() {
        return get(PATTERN);
    }

    /** Takes only the files whose whole name, as {@code METADATA$FILENAME} gives it, matches a regular expression. */
    public ExternalTableSpec pattern(String regex) {
        return with(PATTERN, Objects.requireNonNull(regex));
    }

    /** Returns the format, unless it is a named one. */
    public Optional<FileFormatSpec> format() {
        return get(FORMAT);
    }

    /** Sets the format, which cannot be XML. The table keeps a copy of its options. */
    public ExternalTableSpec format(FileFormatSpec format) {
        return with(FORMAT, Objects.requireNonNull(format)).with(FORMAT_NAME, null);
    }

    /** Sets the format to a named one, whose later changes the table follows. */
    public ExternalTableSpec format(String name) {
        return with(FORMAT_NAME, Name.parse(name)).with(FORMAT, null);
    }

    /** Returns the name of the format, if it is a named one. */
    public Optional<Name> formatName() {
        return get(FORMAT_NAME);
    }

    /** Returns the columns after {@code VALUE}. */
    public List<ColumnSpec> columns() {
        return get(COLUMNS).orElse(List.of());
    }

    /** Replaces all the columns. */
    public ExternalTableSpec columns(List<ColumnSpec> columns) {
        return with(COLUMNS, columns.isEmpty() ? null : List.copyOf(columns));
    }

    /**
     * Adds a column that reads the field of its name, or NULL from a record that has none. Letter case, spaces and
     * underscores do not count, so {@code placed_at} reads {@code placedAt}. In CSV without a parsed header, the first such
     * column reads the first field, and so on.
     */
    public ExternalTableSpec column(String name, SqlType type) {
        return column(ColumnSpec.of(name, type));
    }

    /** Adds a column that is worked out from an SQL expression, such as {@code "VALUE:user.id::INT"}. */
    public ExternalTableSpec column(String name, SqlType type, String expression) {
        return column(ColumnSpec.of(name, type).expression(expression));
    }

    /** Adds a column, or replaces the one with its name. NOT NULL is not enforced, as in Snowflake. */
    public ExternalTableSpec column(ColumnSpec column) {
        List<ColumnSpec> columns = new ArrayList<>(columns());
        int index = columns.stream().map(ColumnSpec::name).toList().indexOf(column.name());
        if (index < 0) {
            columns.add(column);
        } else {
            columns.set(index, column);
        }
        return columns(columns);
    }

    /** Adds a {@linkplain #column(String, SqlType) column} for each property of a record or a bean. */
    public ExternalTableSpec columnsOf(Class<?> type) {
        ExternalTableSpec spec = this;
        for (JavaColumns.Column column : JavaColumns.of(type)) {
            spec = spec.column(ColumnSpec.exactly(column.name()).type(column.type()));
        }
        return spec;
    }

    /** Returns the template of the paths. */
    public Optional<String> partitionsFromPath() {
        return get(TEMPLATE);
    }

    /**
     * Takes partition columns from the folders below the location, as in {@code "dt={day:DATE}/hour={hour:INT}"} or {@code
     * "{year:INT}/{month:INT}"}. Each placeholder is a column. One without a type has that of the declared column with its
     * name, or else is VARCHAR. All other text stands for itself, with braces doubled. A file whose path does not fit is left
     * out, and a refresh reports it.
     */
    public ExternalTableSpec partitionsFromPath(String template) {
        return with(TEMPLATE, Objects.requireNonNull(template));
    }

    /** Returns the stored names of the columns given to {@link #partitionBy(String...)}. */
    public List<String> partitionColumns() {
        return get(PARTITION_BY).orElse(List.of());
    }

    /** Makes columns partition columns, whose value for each file is stored so that filters on them skip files. */
    public ExternalTableSpec partitionBy(String... columns) {
        return with(
                PARTITION_BY,
                columns.length == 0
                        ? null
                        : Stream.of(columns).map(ColumnSpec::nameOf).toList());
    }

    /** Returns the partition type. */
    public Optional<PartitionType> partitionType() {
        return get(PARTITION_TYPE);
    }

    /** Sets the partition type, for a table without a {@linkplain #partitionsFromPath(String) template}. */
    public ExternalTableSpec partitionType(PartitionType type) {
        return with(PARTITION_TYPE, Objects.requireNonNull(type));
    }

    /** Returns what a bad record does to a query. */
    public OnError onError() {
        return get(ON_ERROR).orElse(OnError.ABORT);
    }

    /** Says what a bad record does to a query, which by default it fails. */
    public ExternalTableSpec onError(OnError onError) {
        return with(ON_ERROR, onError.equals(OnError.ABORT) ? null : onError);
    }

    /** Tells whether creating the table registers the files that are there. */
    public boolean refreshOnCreate() {
        return get(REFRESH_ON_CREATE).orElse(true);
    }

    /** Says whether creating the table, or changing its pattern, registers the files that are there. By default it does. */
    public ExternalTableSpec refreshOnCreate(boolean refresh) {
        return with(REFRESH_ON_CREATE, refresh ? null : false);
    }

    /** Tells whether the scheduler refreshes the table, as it does by default unless partitions are user-specified. */
    public boolean autoRefresh() {
        return get(AUTO_REFRESH).orElse(partitionType().orElse(null) != PartitionType.USER_SPECIFIED);
    }

    /** Says whether the scheduler refreshes the table. */
    public ExternalTableSpec autoRefresh(boolean auto) {
        return with(AUTO_REFRESH, auto);
    }

    /** Returns the notification integration. */
    public Optional<Name> notificationIntegration() {
        return get(NOTIFICATIONS);
    }

    /** Names the notification integration by which the bucket's events arrive. */
    public ExternalTableSpec notificationIntegration(String name) {
        return with(NOTIFICATIONS, Name.parse(name));
    }

    /** Returns the time between automatic listings, unless it is the default. */
    public Optional<Duration> pollInterval() {
        return get(POLL_INTERVAL);
    }

    /** Sets the time between automatic listings, in whole seconds up to a day. */
    public ExternalTableSpec pollInterval(Duration interval) {
        return with(POLL_INTERVAL, Objects.requireNonNull(interval));
    }
}
