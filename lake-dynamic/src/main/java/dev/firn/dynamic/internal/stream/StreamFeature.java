package dev.firn.dynamic.internal.stream;

import dev.firn.api.ErrorCode;
import dev.firn.api.Name;
import dev.firn.api.SqlType;
import dev.firn.catalog.spi.history.HistoryPoint;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.ObjectKind;
import dev.firn.catalog.spi.session.StreamConsumption;
import dev.firn.dynamic.StreamMode;
import dev.firn.dynamic.Streams;
import dev.firn.sql.spi.function.SqlFunction;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Relation;
import dev.firn.sql.spi.resolve.Resolver;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.spi.ChangeTracking;
import dev.firn.statement.spi.Feature;
import dev.firn.statement.spi.Listing;
import dev.firn.statement.spi.Registry;
import dev.firn.statement.spi.Result;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.ddl.AlterStatements;
import dev.firn.statement.spi.ddl.ObjectType;
import dev.firn.statement.spi.ddl.ShowFilter;
import dev.firn.statement.spi.travel.Clones;
import dev.firn.statement.spi.travel.TimeTravel;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Installs streams, with their statements and typed API, and the CHANGES clause. */
public final class StreamFeature implements Feature, ChangeTracking {
    private static final String HAS_DATA = "SYSTEM$STREAM_HAS_DATA";
    private static final ObjectKind<StreamDefinition> KIND = StreamDefinition.KIND;

    @Override
    public void install(Registry registry) {
        ObjectType.of(new StreamService(), new StreamSql())
                .alter(StreamFeature::alter)
                .show((show, context) -> listing(show.terse(), context).result(ShowFilter.objects(KIND, show, context)))
                .describe((describe, context) ->
                        listing(false, context).result(List.of(context.require(KIND, describe.name()))))
                .queriedBy(StreamFeature::open)
                .clonedBy(new StreamClones())
                .api(Streams.class, SessionStreams::new)
                .install(registry);
        Clones.install(registry, KIND, StreamClones::pinIfReadable);
        registry.changes(this);
        registry.function(
                HAS_DATA,
                context -> SqlFunction.scalar(
                        HAS_DATA + "(stream_name)",
                        "Tells from metadata whether a stream may have changes.",
                        call -> Exprs.of(
                                OpenStream.named(Name.parse(call.constant(0, SqlType.VARCHAR, String.class)), context)
                                        .hasData())));
    }

    private static Relation open(CatalogObject<?> object, Optional<Resolver.Moment> moment, StatementContext context) {
        if (moment.isPresent()) {
            throw ErrorCode.WRONG_OBJECT_KIND
                    .error(object.title() + " has no Time Travel")
                    .at(moment.get().clause().position());
        }
        OpenStream stream = new OpenStream(context.objects().as(KIND, object), context);
        StreamConsumption.of(context.transaction()).offer(object.id(), () -> stream.advance(stream.to()));
        return stream.rows();
    }

    @Override
    public Relation changes(CatalogObject<?> object, Resolver.Period period, StatementContext context) {
        TrackedSource source = new TrackedSource(object, context);
        StreamMode mode = period.appendOnly() ? StreamMode.APPEND_ONLY : StreamMode.DEFAULT;
        source.check(mode);
        TimeTravel moments = new TimeTravel(context);
        Optional<HistoryPoint> start = moments.pointIfAny(period.start());
        if (start.isPresent()
                && period.end()
                        .flatMap(moments::pointIfAny)
                        .filter(end -> end.isBefore(start.get()))
                        .isPresent()) {
            throw ErrorCode.INVALID_ARGUMENT.error("The END of CHANGES lies before its start");
        }
        ChangeRange range = new ChangeRange(
                mode,
                source.versions(table -> moments.snapshot(table, period.start())),
                source.versions(table ->
                        period.end().map(end -> moments.snapshot(table, end)).orElse(table.version())),
                false);
        return new ChangeRows("the changes of " + object.name(), source, range);
    }

    @Override
    public Standing standing(Name name, StatementContext context) {
        StreamOffset offset = OpenStream.named(name, context).from();
        return new Standing(offset.point(), offset.versions());
    }

    private static Result alter(Statement.Alter alter, StatementContext context) {
        return AlterStatements.alter(
                KIND, alter, context, stream -> AlterStatements.plain(KIND, stream, List.of(), alter, context));
    }

    private static Listing<CatalogObject<StreamDefinition>> listing(boolean terse, StatementContext context) {
        Function<CatalogObject<StreamDefinition>, Name> source =
                stream -> StreamService.sourceName(stream.definition(), context);
        Listing<CatalogObject<StreamDefinition>> named = terse
                ? ShowFilter.inSchema(ShowFilter.<StreamDefinition>listing().text("kind", stream -> "DELTA"))
                : ShowFilter.inSchema();
        return terse
                ? named.text("tableOn", source::apply)
                : named.text("owner", CatalogObject::owner)
                        .text("comment", CatalogObject::comment)
                        .text("table_name", source::apply)
                        .text(
                                "source_type",
                                stream -> sourceType(stream.definition().sourceKind()))
                        .text(
                                "base_tables",
                                stream -> stream.definition().offset().versions().keySet().stream()
                                        .flatMap(id -> context.objects().byId(id).stream())
                                        .map(table -> table.name().toString())
                                        .sorted()
                                        .collect(Collectors.joining(", ")))
                        .text("type", stream -> "DELTA")
                        .text(
                                "stale",
                                stream -> OpenStream.problem(stream.definition(), context)
                                        .isPresent())
                        .text("mode", stream -> stream.definition().mode())
                        .instant("stale_after", stream -> stream.definition().staleAfter())
                        .text(
                                "invalid_reason",
                                stream -> OpenStream.problem(stream.definition(), context)
                                        .orElse("N/A"))
                        .text("owner_role_type", stream -> "ROLE");
    }

    private static String sourceType(String kind) {
        return Stream.of(kind.split(" "))
                .map(word -> word.charAt(0) + word.substring(1).toLowerCase(Locale.ROOT))
                .collect(Collectors.joining(" "));
    }
}
