package dev.firn.dml.internal.table;

import dev.firn.api.Name;
import dev.firn.dml.TableSpec;
import dev.firn.dml.spi.table.StorageSql;
import dev.firn.sql.spi.syntax.Fragment;
import dev.firn.sql.spi.syntax.Option;
import dev.firn.sql.spi.syntax.Options;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.sql.spi.text.Spelling;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.ddl.DdlWriter;
import dev.firn.statement.spi.ddl.SqlAdapter;
import java.util.stream.Collectors;

/** CREATE TABLE and CREATE ICEBERG TABLE, read and written. */
final class TableSql implements SqlAdapter<TableSpec> {
    @Override
    public TableSpec read(Statement.Create create, Options options, StatementContext context) {
        TableSpec spec = TableSpec.named(create.name().name().toString())
                .iceberg(create.kind().equals(TableService.ICEBERG_TABLE))
                .columns(SqlAdapter.columns(create))
                .primaryKey(create.primaryKey().stream()
                        .map(column -> Name.quote(column.name()))
                        .toList());
        spec = create.query().map(Fragment::text).map(spec::query).orElse(spec);
        spec = options.source("LIKE").map(TableSql::model).map(spec::like).orElse(spec);
        spec = options.expressions("USING TEMPLATE")
                .map(list -> list.get(0).text())
                .map(spec::template)
                .orElse(spec);
        spec = readRegistration(StorageSql.read(spec, options), options);
        options.unsupported("STAGE_FILE_FORMAT", "STAGE_COPY_OPTIONS", "REPLACE_INVALID_CHARACTERS");
        // SQL drops unlisted columns, as Snowflake does, unless loads may have added them since the script last ran.
        return spec.dropUnlistedColumns(!spec.schemaEvolution().orElse(false));
    }

    private static String model(Option.Source like) {
        if (like.travel().isPresent()) {
            throw NewColumns.likeWithMore();
        }
        return like.name().name().toString();
    }

    private static TableSpec readRegistration(TableSpec given, Options options) {
        TableSpec spec = options.text(TableRegistration.TABLE_NAME)
                .map(given::catalogTable)
                .orElse(given);
        spec = options.text(TableRegistration.NAMESPACE)
                .map(spec::catalogNamespace)
                .orElse(spec);
        spec = options.text(TableRegistration.PATH).map(spec::metadataFile).orElse(spec);
        return spec.autoRefresh(options.flag(TableRegistration.AUTO_REFRESH).orElse(false));
    }

    @Override
    public void write(TableSpec spec, DdlWriter ddl) {
        if (spec.primaryKey().isEmpty()) {
            ddl.columns(spec.columns());
        } else {
            ddl.columns(
                    spec.columns(),
                    spec.primaryKey().stream()
                            .map(Spelling::name)
                            .collect(Collectors.joining(", ", "primary key (", ")")));
        }
        StorageSql.write(spec, ddl);
        ddl.option(TableRegistration.PATH, spec.metadataFile())
                .option(TableRegistration.NAMESPACE, spec.catalogNamespace())
                .option(TableRegistration.TABLE_NAME, spec.catalogTable())
                .option(TableRegistration.AUTO_REFRESH, spec.autoRefresh() ? true : null);
    }
}
