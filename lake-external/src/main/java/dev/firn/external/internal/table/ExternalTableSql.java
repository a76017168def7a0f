package dev.firn.external.internal.table;

import dev.firn.api.ColumnSpec;
import dev.firn.api.ErrorCode;
import dev.firn.api.Lifetime;
import dev.firn.api.Name;
import dev.firn.external.ExternalTableSpec;
import dev.firn.external.ExternalTableSpec.PartitionType;
import dev.firn.external.OnError;
import dev.firn.external.internal.format.FormatChoice;
import dev.firn.external.internal.infer.ColumnDescriptions;
import dev.firn.external.internal.load.ErrorLimits;
import dev.firn.external.internal.notification.Subscription;
import dev.firn.external.internal.stage.StageAccess;
import dev.firn.external.internal.stage.StageDefinition;
import dev.firn.sql.spi.parse.Parser;
import dev.firn.sql.spi.syntax.Fragment;
import dev.firn.sql.spi.syntax.Node;
import dev.firn.sql.spi.syntax.Option;
import dev.firn.sql.spi.syntax.Options;
import dev.firn.sql.spi.syntax.StageReference;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.sql.spi.text.Spelling;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.ddl.DdlWriter;
import dev.firn.statement.spi.ddl.SqlAdapter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** CREATE EXTERNAL TABLE, read and written. */
final class ExternalTableSql implements SqlAdapter<ExternalTableSpec> {
    private static final String LOCATION = "LOCATION";
    private static final String PARTITION_BY = "PARTITION BY";

    @Override
    public ExternalTableSpec read(Statement.Create create, Options options, StatementContext context) {
        if (create.query().isPresent() || create.lifetime() != Lifetime.PERMANENT) {
            throw ErrorCode.SYNTAX_ERROR
                    .error("An external table has no query, and is neither temporary nor transient")
                    .at(create.position());
        }
        options.unsupported("TABLE_FORMAT");
        ExternalTableSpec spec = ExternalTableSpec.named(create.name().name().toString())
                .columns(columns(create, options, context))
                .refreshOnCreate(options.flag("REFRESH_ON_CREATE").orElse(true));
        spec = located(spec, options, context);
        spec = options.choice("PARTITION_TYPE", PartitionType.class)
                .map(spec::partitionType)
                .orElse(spec);
        spec = options.text(PathTemplate.OPTION).map(spec::partitionsFromPath).orElse(spec);
        spec = options.text("PATTERN").map(spec::pattern).orElse(spec);
        spec = options.flag("AUTO_REFRESH").map(spec::autoRefresh).orElse(spec);
        spec = ErrorLimits.read(options).map(spec::onError).orElse(spec);
        Optional<FormatChoice> format = FormatChoice.read(options, context);
        spec = format.isPresent() ? format.get().describe(spec::format, spec::format, context) : spec;
        return ExternalTableService.subscribed(spec, Subscription.POLLING.with(options, context), context)
                .partitionBy(partitions(spec, options).stream().map(Name::quote).toArray(String[]::new));
    }

    private static List<ColumnSpec> columns(Statement.Create create, Options options, StatementContext context) {
        Optional<List<Fragment<Node>>> template = options.expressions("USING TEMPLATE");
        if (template.isEmpty()) {
            return SqlAdapter.columns(create);
        } else if (!create.columns().isEmpty()) {
            throw options.invalid("USING TEMPLATE", "cannot stand beside a list of columns");
        }
        return ColumnDescriptions.ofTemplate(template.get().get(0).syntax(), context);
    }

    private static ExternalTableSpec located(ExternalTableSpec spec, Options options, StatementContext context) {
        Option.Value value = options.value(LOCATION).orElseThrow(() -> options.missing(LOCATION));
        StageReference reference;
        if (value instanceof Option.Stage stage) {
            reference = stage.location();
        } else if (value instanceof Option.Text text && text.text().startsWith("@")) {
            reference = Parser.stage(text.text(), options.position(LOCATION));
        } else if (value instanceof Option.Text url) {
            return options.position(LOCATION)
                    .locate(() ->
                            ExternalTableService.at(spec, StageAccess.read(url.text(), Optional.empty(), options)));
        } else {
            throw options.invalid(LOCATION, "must be a stage, written @name/path, or a URL in quotes");
        }
        return spec.atStage(StageDefinition.require(reference, context).name().toString(), reference.path());
    }

    /** With Hive folders, each column that has no expression is a key, whether or not PARTITION BY lists it. */
    private static List<String> partitions(ExternalTableSpec spec, Options options) {
        List<String> names = new ArrayList<>();
        for (Fragment<Node> term : options.expressions(PARTITION_BY).orElse(List.of())) {
            if (!(term.syntax() instanceof Node.ColumnName column)
                    || column.name().parts().size() > 1) {
                throw options.invalid(PARTITION_BY, "must list the names of columns, each once");
            }
            names.add(column.name().last());
        }
        if (spec.partitionType().equals(Optional.of(PartitionType.HIVE))) {
            for (ColumnSpec column : spec.columns()) {
                if (column.expression().isEmpty() && !names.contains(column.name())) {
                    names.add(column.name());
                }
            }
        }
        return names;
    }

    @Override
    public void write(ExternalTableSpec spec, DdlWriter ddl) {
        ddl.columns(spec.columns());
        if (!spec.partitionColumns().isEmpty()) {
            ddl.clause(spec.partitionColumns().stream()
                    .map(Spelling::name)
                    .collect(Collectors.joining(", ", PARTITION_BY + " (", ")")));
        }
        ddl.option("PARTITION_TYPE", spec.partitionType()).option(PathTemplate.OPTION, spec.partitionsFromPath());
        spec.storage().ifPresent(storage -> new StageAccess(storage, spec.storageIntegration()).write(LOCATION, ddl));
        spec.stage().ifPresent(stage -> {
            String path = "@" + Spelling.name(ddl.relative(stage)) + "/" + spec.folder();
            ddl.option(LOCATION, path.matches("@[\\w$./=-]*") ? DdlWriter.sql(path) : path);
        });
        FormatChoice.write(spec.format(), spec.formatName(), ddl);
        ddl.option("PATTERN", spec.pattern())
                .option(
                        "ON_ERROR",
                        spec.onError().equals(OnError.ABORT)
                                ? null
                                : spec.onError().toString())
                .option("AUTO_REFRESH", spec.autoRefresh());
        Subscription.write(spec.notificationIntegration(), spec.pollInterval(), ddl);
    }
}
