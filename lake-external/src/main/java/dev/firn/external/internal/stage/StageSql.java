package dev.firn.external.internal.stage;

import dev.firn.api.FirnException;
import dev.firn.api.Name;
import dev.firn.external.StageSpec;
import dev.firn.external.internal.format.FormatChoice;
import dev.firn.sql.spi.syntax.Options;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.ddl.DdlWriter;
import dev.firn.statement.spi.ddl.SqlAdapter;
import dev.firn.volume.StorageSpec;
import java.util.List;
import java.util.Optional;

/** CREATE STAGE, read and written, and the options of ALTER STAGE. */
final class StageSql implements SqlAdapter<StageSpec> {
    /** Internal stages are encrypted as their volume is, under either name. */
    private enum InternalEncryption {
        SNOWFLAKE_FULL,
        SNOWFLAKE_SSE
    }

    @Override
    public StageSpec read(Statement.Create create, Options options, StatementContext context) {
        SqlAdapter.requireOptionsOnly(create);
        return set(StageSpec.named(create.name().name().toString()), options, context);
    }

    /** Returns a stage with the options that are given, and otherwise as it was. */
    static StageSpec set(StageSpec old, Options options, StatementContext context) {
        options.unsupported("COPY_OPTIONS", "AWS_ACCESS_POINT_ARN", "USE_PRIVATELINK_ENDPOINT");
        StageSpec spec = StageSpec.named(old.name().toString())
                .lifetime(old.lifetime())
                .comment(options.text("COMMENT").orElse(old.comment()));
        Optional<String> url = options.text("URL").or(() -> old.storage().map(StorageSpec::url));
        if (url.isPresent()) {
            try {
                spec = StageService.at(spec, StageAccess.read(url.get(), StageService.access(old), options));
            } catch (FirnException e) {
                throw e.at(options.position("URL"));
            }
        } else {
            readInternal(options);
        }
        spec = old.format().map(spec::format).orElse(spec);
        spec = old.formatName().map(Name::toString).map(spec::format).orElse(spec);
        StageSpec placed = spec.directory(directory(options).orElse(old.directory()));
        return FormatChoice.read(options, context)
                .map(choice -> choice.describe(placed::format, placed::format, context))
                .orElse(placed);
    }

    private static void readInternal(Options options) {
        options.group("ENCRYPTION").ifPresent(encryption -> {
            encryption.choice("TYPE", InternalEncryption.class);
            encryption.finish();
        });
        for (String name : List.of(StageAccess.INTEGRATION, "CREDENTIALS", "ENDPOINT")) {
            if (options.remaining().contains(name)) {
                throw options.invalid(name, "needs a URL");
            }
        }
    }

    /** A directory is listed whenever it is read, so it is current whatever its refresh options say. */
    private static Optional<Boolean> directory(Options options) {
        return options.group("DIRECTORY").map(directory -> {
            boolean enabled = directory.flag("ENABLE").orElseThrow(() -> directory.missing("ENABLE"));
            directory.flag("AUTO_REFRESH");
            directory.flag("REFRESH_ON_CREATE");
            directory.finish();
            return enabled;
        });
    }

    @Override
    public void write(StageSpec spec, DdlWriter ddl) {
        StageService.access(spec).ifPresent(access -> access.write("URL", ddl));
        ddl.option("DIRECTORY", spec.directory() ? DdlWriter.group(inside -> inside.option("ENABLE", true)) : null);
        FormatChoice.write(spec.format(), spec.formatName(), ddl);
    }
}
