package dev.firn.statement.internal.container;

import dev.firn.sql.spi.syntax.Options;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.DatabaseSpec;
import dev.firn.statement.internal.catalog.PollInterval;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.ddl.DdlWriter;
import dev.firn.statement.spi.ddl.SqlAdapter;
import java.util.Optional;

/** CREATE DATABASE, with the options that link it to a catalog. */
final class DatabaseSql implements SqlAdapter<DatabaseSpec> {
    static final String LINK = "LINKED_CATALOG";
    static final String DELIMITER = "NAMESPACE_FLATTEN_DELIMITER";
    private static final String SENSITIVITY = "CATALOG_CASE_SENSITIVITY";

    private enum Writes {
        ALL,
        NONE
    }

    private enum Nesting {
        IGNORE_NESTED_NAMESPACE,
        FLATTEN_NESTED_NAMESPACE
    }

    private enum Sensitivity {
        CASE_INSENSITIVE,
        CASE_SENSITIVE
    }

    @Override
    public DatabaseSpec read(Statement.Create create, Options options, StatementContext context) {
        SqlAdapter.requireOptionsOnly(create);
        options.unsupported("DEFAULT_DDL_COLLATION", "STORAGE_SERIALIZATION_POLICY");
        DatabaseSpec spec = DatabaseSpec.named(create.name().name().toString());
        return options.group(LINK).map(link -> linked(spec, link, options)).orElse(spec);
    }

    private static DatabaseSpec linked(DatabaseSpec plain, Options link, Options database) {
        DatabaseSpec spec = plain.linkedTo(link.name("CATALOG")
                        .orElseThrow(() -> link.missing("CATALOG"))
                        .name()
                        .toString())
                .caseSensitive(database.choice(SENSITIVITY, Sensitivity.class)
                        .equals(Optional.of(Sensitivity.CASE_SENSITIVE)));
        Optional<String> delimiter = link.text(DELIMITER).filter(mark -> !mark.isEmpty());
        boolean flatten =
                link.choice("NAMESPACE_MODE", Nesting.class).equals(Optional.of(Nesting.FLATTEN_NESTED_NAMESPACE));
        if (flatten != delimiter.isPresent()) {
            throw link.invalid(DELIMITER, "and NAMESPACE_MODE = FLATTEN_NESTED_NAMESPACE go together");
        }
        return updated(delimiter.map(spec::flattenDelimiter).orElse(spec), link);
    }

    /** Returns a spec with what UPDATE LINKED_CATALOG may set, and refuses any other option. */
    static DatabaseSpec updated(DatabaseSpec spec, Options link) {
        DatabaseSpec changed = spec.allowedNamespaces(
                        link.texts("ALLOWED_NAMESPACES").orElse(spec.allowedNamespaces()))
                .blockedNamespaces(link.texts("BLOCKED_NAMESPACES").orElse(spec.blockedNamespaces()))
                .allowWrites(link.choice("ALLOWED_WRITE_OPERATIONS", Writes.class)
                        .map(Writes.ALL::equals)
                        .orElse(spec.allowWrites()))
                .syncInterval(PollInterval.read(link, "SYNC_INTERVAL_SECONDS").orElse(spec.syncInterval()));
        link.finish();
        return changed;
    }

    @Override
    public void write(DatabaseSpec spec, DdlWriter ddl) {
        spec.linkedTo()
                .ifPresent(catalog -> ddl.option(
                                LINK,
                                DdlWriter.group(link -> link.option("CATALOG", catalog)
                                        .option("ALLOWED_NAMESPACES", spec.allowedNamespaces())
                                        .option("BLOCKED_NAMESPACES", spec.blockedNamespaces())
                                        .option("ALLOWED_WRITE_OPERATIONS", spec.allowWrites() ? null : Writes.NONE)
                                        .option(
                                                "NAMESPACE_MODE",
                                                spec.flattenDelimiter().map(mark -> Nesting.FLATTEN_NESTED_NAMESPACE))
                                        .option(DELIMITER, spec.flattenDelimiter())
                                        .option(
                                                "SYNC_INTERVAL_SECONDS",
                                                spec.syncInterval().toSeconds())))
                        .option(SENSITIVITY, spec.caseSensitive() ? Sensitivity.CASE_SENSITIVE : null));
    }
}
