package dev.firn.dynamic.internal.stream;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.dynamic.StreamMode;
import dev.firn.sql.spi.resolve.Resolver;
import dev.firn.sql.spi.syntax.Option;
import dev.firn.sql.spi.syntax.Options;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.sql.spi.syntax.Travel;
import dev.firn.statement.spi.Result;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.ddl.Definitions;
import dev.firn.statement.spi.travel.Moments;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** CREATE STREAM. */
final class CreateStream {
    /** The kinds of object that each spelling after ON takes. */
    private static final Map<String, String> KINDS = new TreeMap<>(Map.of(
            "TABLE",
            "TABLE",
            "ICEBERG TABLE",
            "TABLE",
            "VIEW",
            "VIEW",
            "DYNAMIC TABLE",
            "DYNAMIC TABLE",
            "DYNAMIC ICEBERG TABLE",
            "DYNAMIC TABLE",
            "EXTERNAL TABLE",
            "EXTERNAL TABLE"));

    private CreateStream() {}

    static Result execute(Statement.Create create, StatementContext context) {
        Options options = Definitions.optionsOnly(create);
        options.unsupported("ON STAGE");
        String spelling = KINDS.keySet().stream()
                .filter(kind -> options.remaining().contains("ON " + kind))
                .findFirst()
                .orElseThrow(() -> ErrorCode.INVALID_STATEMENT
                        .error("A stream needs ON TABLE, ON VIEW, ON DYNAMIC TABLE or ON EXTERNAL TABLE")
                        .at(create.name().position()));
        Option.Source on = options.source("ON " + spelling).orElseThrow();
        StreamDefinition definition;
        try {
            CatalogObject<?> object =
                    context.objects().requireAny(Kinds.TABLE, context.qualify(Kinds.TABLE, on.name()));
            if (!object.kind().equals(KINDS.get(spelling))) {
                throw ErrorCode.WRONG_OBJECT_KIND
                        .error(object.title() + " takes no stream ON " + spelling)
                        .on(object.name())
                        .withRemedy(KINDS.containsKey(object.kind()) ? "Write ON " + object.kind() + "." : "");
            }
            TrackedSource source = new TrackedSource(object, context);
            StreamOffset offset = offset(
                    source, on.travel(), options.flag("SHOW_INITIAL_ROWS").orElse(false), context);
            definition = new StreamDefinition(
                    object.id(),
                    object.name(),
                    object.kind(),
                    mode(options, source),
                    offset,
                    offset,
                    context.now().plus(source.patience()));
        } catch (FirnException e) {
            throw e.at(on.name().position());
        }
        return Definitions.create(
                StreamDefinition.KIND,
                create,
                options,
                definition,
                context,
                stream -> OpenStream.pin(stream, context.transaction()));
    }

    private static StreamOffset offset(
            TrackedSource source, Optional<Travel> travel, boolean initial, StatementContext context) {
        Moments moments = new Moments(context);
        Optional<Resolver.Moment> moment = travel.map(moments::evaluate);
        return new StreamOffset(
                moment.flatMap(moments::pointIfAny).orElse(context.transaction().start()),
                source.versions(table ->
                        moment.map(past -> moments.snapshot(table, past)).orElse(table.version())),
                initial);
    }

    private static StreamMode mode(Options options, TrackedSource source) {
        boolean appendOnly = options.flag("APPEND_ONLY").orElse(false);
        boolean insertOnly = options.flag("INSERT_ONLY").orElse(false);
        if (appendOnly && insertOnly) {
            throw options.invalid("INSERT_ONLY", "cannot be combined with APPEND_ONLY");
        }
        StreamMode mode =
                appendOnly ? StreamMode.APPEND_ONLY : insertOnly ? StreamMode.INSERT_ONLY : StreamMode.DEFAULT;
        source.check(mode);
        return mode;
    }
}
