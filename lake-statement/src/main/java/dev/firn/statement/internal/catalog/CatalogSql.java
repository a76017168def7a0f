package dev.firn.statement.internal.catalog;

import dev.firn.api.ErrorCode;
import dev.firn.catalog.CatalogSpec;
import dev.firn.sql.spi.syntax.Options;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.sql.spi.text.Spelling;
import dev.firn.statement.internal.catalog.CatalogOption.Group;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.ddl.DdlWriter;
import dev.firn.statement.spi.ddl.SqlAdapter;
import dev.firn.volume.spi.location.Credentials;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** CREATE CATALOG INTEGRATION, read and written. */
final class CatalogSql implements SqlAdapter<CatalogSpec> {
    static final String SOURCE = "CATALOG_SOURCE";
    static final String INTERVAL = "REFRESH_INTERVAL_SECONDS";

    private enum Format {
        ICEBERG,
        DELTA,
        HIVE,
        NONE
    }

    @Override
    public CatalogSpec read(Statement.Create create, Options options, StatementContext context) {
        SqlAdapter.requireOptionsOnly(create);
        String source = options.keyword(SOURCE).orElseThrow(() -> options.missing(SOURCE));
        Format format = options.choice("TABLE_FORMAT", Format.class).orElseThrow(() -> options.missing("TABLE_FORMAT"));
        if (format != Format.ICEBERG) {
            throw ErrorCode.UNSUPPORTED
                    .error("TABLE_FORMAT = " + format + " is not supported")
                    .at(options.position("TABLE_FORMAT"));
        }
        CatalogSpec spec = CatalogSpec.of(create.name().name().toString(), source)
                .enabled(options.flag("ENABLED").orElseThrow(() -> options.missing("ENABLED")));
        spec = PollInterval.read(options, INTERVAL).map(spec::refreshInterval).orElse(spec);
        spec = read(spec, Group.NONE, options);
        for (Group group : List.of(Group.REST_CONFIG, Group.REST_AUTHENTICATION, Group.CREDENTIALS)) {
            Optional<Options> inside = options.group(group.name());
            if (inside.isPresent()) {
                inside.get().unsupported("AWS_ROLE", "AZURE_SAS_TOKEN");
                spec = read(
                        group == Group.REST_AUTHENTICATION ? spec.option("TYPE", "OAUTH") : spec, group, inside.get());
                inside.get().finish();
            }
        }
        Optional<Options> properties = options.group("PROPERTIES");
        for (String key : properties.map(Options::remaining).orElse(List.of())) {
            spec = spec.property(key, properties.orElseThrow().text(key).orElseThrow());
        }
        return spec;
    }

    private static CatalogSpec read(CatalogSpec given, Group group, Options options) {
        CatalogSpec spec = given;
        for (CatalogOption option : CatalogOption.values()) {
            // Plain Glue has no REST_AUTHENTICATION to hold the external id.
            if (option.group == group || (option == CatalogOption.SIGV4_EXTERNAL_ID && group == Group.NONE)) {
                Optional<String> value = value(option, options);
                spec = value.isPresent() ? option.set(spec, value.get()) : spec;
            }
        }
        return spec;
    }

    private static Optional<String> value(CatalogOption option, Options options) {
        return switch (option) {
            case EXTERNAL_VOLUME ->
                options.name(option.name()).map(volume -> volume.name().toString());
            case TYPE, CATALOG_API_TYPE, ACCESS_DELEGATION_MODE -> options.keyword(option.name());
            case OAUTH_ALLOWED_SCOPES -> options.texts(option.name()).map(scopes -> String.join(" ", scopes));
            default -> options.text(option.name());
        };
    }

    @Override
    public void write(CatalogSpec spec, DdlWriter ddl) {
        ddl.option(SOURCE, spec.source()).option("TABLE_FORMAT", Format.ICEBERG);
        for (Group group : Group.values()) {
            List<CatalogOption> given = Stream.of(CatalogOption.values())
                    .filter(option ->
                            groupOf(option, spec) == group && option.in(spec).isPresent())
                    .toList();
            if (group == Group.NONE) {
                write(given, spec, ddl);
            } else if (group == Group.CREDENTIALS
                    && !given.stream()
                            .allMatch(
                                    key -> Credentials.isReference(key.in(spec).orElseThrow()))) {
                ddl.withheld(group.name());
            } else if (!given.isEmpty()) {
                ddl.option(group.name(), DdlWriter.group(inside -> write(given, spec, inside)));
            }
        }
        List<Object> properties = new ArrayList<>();
        spec.properties().forEach((key, value) -> {
            if (CatalogProperties.isSecret(key, value) && !Credentials.isReference(value)) {
                ddl.withheld("A secret property");
            } else {
                properties.add(DdlWriter.sql(Spelling.string(key) + " = " + Spelling.string(value)));
            }
        });
        ddl.option("PROPERTIES", properties);
        ddl.option("ENABLED", spec.enabled())
                .option(INTERVAL, spec.refreshInterval().toSeconds());
    }

    private static Group groupOf(CatalogOption option, CatalogSpec spec) {
        return option == CatalogOption.SIGV4_EXTERNAL_ID
                        && CatalogOption.TYPE.in(spec).isEmpty()
                ? Group.NONE
                : option.group;
    }

    private static void write(List<CatalogOption> options, CatalogSpec spec, DdlWriter ddl) {
        for (CatalogOption option : options) {
            String value = option.in(spec).orElseThrow();
            if (option.isSecret()) {
                ddl.secret(option.name(), value);
            } else {
                ddl.option(option.name(), value);
            }
        }
    }
}
