package dev.firn.dynamic.internal.table;

import static dev.firn.dynamic.internal.table.DynamicTableService.INITIALIZATION_WAREHOUSE;
import static dev.firn.dynamic.internal.table.DynamicTableService.TARGET_LAG;
import static dev.firn.dynamic.internal.table.DynamicTableService.WAREHOUSE;

import dev.firn.api.Name;
import dev.firn.api.Position;
import dev.firn.dml.spi.table.StorageSql;
import dev.firn.dynamic.DynamicTableSpec;
import dev.firn.dynamic.DynamicTableSpec.Initialize;
import dev.firn.dynamic.RefreshMode;
import dev.firn.dynamic.TargetLag;
import dev.firn.dynamic.internal.query.Backfill;
import dev.firn.dynamic.internal.query.FrozenRegion;
import dev.firn.sql.spi.syntax.Fragment;
import dev.firn.sql.spi.syntax.Options;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.sql.spi.text.Spelling;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.ddl.DdlWriter;
import dev.firn.statement.spi.ddl.SourceMap;
import dev.firn.statement.spi.ddl.SqlAdapter;
import dev.firn.statement.spi.session.SessionParameter;
import java.time.ZoneId;
import java.util.Optional;

/** CREATE DYNAMIC TABLE, read and written. */
public final class DynamicTableSql implements SqlAdapter<DynamicTableSpec> {
    @Override
    public DynamicTableSpec read(Statement.Create create, Options options, StatementContext context) {
        DynamicTableSpec spec = readQuery(create, options).iceberg(create.kind().contains("ICEBERG"));
        spec = ScheduleOptions.lag(options, Optional.empty())
                .map(spec::targetLag)
                .orElse(spec);
        spec = StorageSql.name(options, WAREHOUSE).map(spec::warehouse).orElse(spec);
        spec = StorageSql.name(options, INITIALIZATION_WAREHOUSE)
                .map(spec::initializationWarehouse)
                .orElse(spec);
        spec = options.choice("REFRESH_MODE", RefreshMode.class)
                .map(spec::refreshMode)
                .orElse(spec);
        spec = options.choice("INITIALIZE", Initialize.class)
                .map(spec::initialize)
                .orElse(spec);
        spec = immutableWhere(options).map(spec::immutableWhere).orElse(spec);
        return options.source(Backfill.OPTION)
                .map(from -> from.name().name().toString())
                .map(spec::backfillFrom)
                .orElse(spec);
    }

    static Optional<String> immutableWhere(Options options) {
        return options.expressions(FrozenRegion.OPTION)
                .map(conditions -> conditions.get(0).text());
    }

    /** Reads what a materialized view has too: the columns, the storage options, and the query with its context. */
    public static DynamicTableSpec readQuery(Statement.Create create, Options options) {
        if (!create.primaryKey().isEmpty()) {
            throw DefiningQuery.notPlain()
                    .at(create.columns().stream()
                            .findFirst()
                            .map(column -> column.name().position())
                            .orElse(Position.NONE));
        }
        DynamicTableSpec spec = StorageSql.read(
                        DynamicTableSpec.named(create.name().name().toString()), options)
                .columns(SqlAdapter.columns(create));
        spec = StorageSql.name(options, DefiningQuery.SOURCE_SCHEMA)
                .map(spec::sourceSchema)
                .orElse(spec);
        spec = SessionParameter.TIMEZONE
                .read(options)
                .map(ZoneId::of)
                .map(spec::timeZone)
                .orElse(spec);
        spec = SessionParameter.WEEK_START
                .read(options)
                .map(Integer::valueOf)
                .map(spec::weekStart)
                .orElse(spec);
        return create.query().map(Fragment::text).map(spec::query).orElse(spec);
    }

    @Override
    public void write(DynamicTableSpec spec, DdlWriter ddl) {
        TargetLag lag = spec.targetLag().orElseThrow();
        ddl.option(lag.manual() ? "SCHEDULER" : TARGET_LAG, lag.manual() ? DdlWriter.sql("DISABLE") : lag.toString())
                .option(WAREHOUSE, spec.warehouse())
                .option(INITIALIZATION_WAREHOUSE, spec.initializationWarehouse())
                .option("REFRESH_MODE", spec.refreshMode() == RefreshMode.AUTO ? null : spec.refreshMode())
                .option("INITIALIZE", spec.initialize() == Initialize.ON_CREATE ? null : spec.initialize());
        writeQuery(spec, ddl);
        spec.immutableWhere()
                .ifPresent(
                        condition -> ddl.clause(FrozenRegion.OPTION + " (" + SourceMap.NONE.stored(condition) + ")"));
        spec.backfillFrom().ifPresent(table -> ddl.clause(Backfill.OPTION + " " + Spelling.name(table)));
    }

    /** Writes what {@link #readQuery} reads. A source schema in the object's own database is named without that database. */
    public static void writeQuery(DynamicTableSpec spec, DdlWriter ddl) {
        StorageSql.write(spec, ddl);
        String database = spec.name().parts().size() == 3 ? spec.name().parts().get(0) : "";
        ddl.columns(spec.columns())
                .option(
                        DefiningQuery.SOURCE_SCHEMA,
                        spec.sourceSchema()
                                .map(schema ->
                                        schema.parts().get(0).equals(database) ? Name.of(schema.last()) : schema))
                .option(SessionParameter.TIMEZONE.name(), spec.timeZone())
                .option(SessionParameter.WEEK_START.name(), spec.weekStart())
                .as(spec.query().orElseThrow());
    }
}
