package dev.firn.dynamic.internal.stream;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Name;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.object.ObjectKind;
import dev.firn.catalog.spi.upkeep.Pins;
import dev.firn.dynamic.StreamSpec;
import dev.firn.sql.spi.resolve.Resolver;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.ddl.Declaration;
import dev.firn.statement.spi.ddl.ObjectService;
import dev.firn.statement.spi.travel.TimeTravel;
import java.util.List;
import java.util.Optional;

/** Creates streams, and keeps the offset of one that is declared again. */
final class StreamService implements ObjectService<StreamDefinition, StreamSpec> {
    /** What may follow ON. Without the word ICEBERG, each is the label of a kind of object. */
    static final List<String> SOURCE_KINDS =
            List.of("DYNAMIC ICEBERG TABLE", "DYNAMIC TABLE", "EXTERNAL TABLE", "ICEBERG TABLE", "TABLE", "VIEW");

    @Override
    public ObjectKind<StreamDefinition> kind() {
        return StreamDefinition.KIND;
    }

    static FirnException noSource() {
        return ErrorCode.INVALID_STATEMENT.error(
                "A stream needs ON TABLE, ON VIEW, ON DYNAMIC TABLE or ON EXTERNAL TABLE");
    }

    @Override
    public void create(Declaration<StreamDefinition, StreamSpec> declaration) {
        StreamSpec spec = declaration.spec();
        StatementContext context = declaration.context();
        CatalogObject<?> object = source(declaration);
        StreamDefinition definition;
        try {
            TrackedSource source = new TrackedSource(object, context);
            Optional<Resolver.Moment> start = declaration
                    .source()
                    .moment(clause(spec), context)
                    .or(() -> spec.at().map(TimeTravel::at));
            StreamOffset offset = source.offset(start, spec.showInitialRows());
            source.check(spec.mode());
            definition = new StreamDefinition(
                    object.id(),
                    object.name(),
                    object.kind(),
                    spec.mode(),
                    offset,
                    offset,
                    context.now().plus(source.retention()));
        } catch (FirnException e) {
            throw e.at(declaration.source().object(clause(spec)));
        }
        OpenStream.pin(declaration.create(definition), context.transaction());
    }

    private static String clause(StreamSpec spec) {
        return "ON " + spec.sourceKind().orElse("TABLE");
    }

    private static CatalogObject<?> source(Declaration<StreamDefinition, StreamSpec> declaration) {
        StreamSpec spec = declaration.spec();
        StatementContext context = declaration.context();
        return declaration.source().object(clause(spec)).locate(() -> {
            Name name = context.session().qualify(Kinds.TABLE, spec.source().orElseThrow(StreamService::noSource));
            CatalogObject<?> object = context.objects().requireAny(Kinds.TABLE, name);
            boolean trackable = SOURCE_KINDS.contains(object.kind());
            if (!trackable
                    || !object.kind()
                            .equals(spec.sourceKind().orElse(object.kind()).replace("ICEBERG ", ""))) {
                throw object.error(
                                ErrorCode.WRONG_OBJECT_KIND,
                                "takes no stream"
                                        + spec.sourceKind()
                                                .map(kind -> " ON " + kind)
                                                .orElse(""))
                        .withRemedy(trackable ? "Write ON " + object.kind() + "." : "");
            }
            return object;
        });
    }

    /** An offset means nothing in another table, even one that has replaced the source under its name. */
    @Override
    public void alter(CatalogObject<StreamDefinition> stream, Declaration<StreamDefinition, StreamSpec> declaration) {
        if (!source(declaration).id().equals(stream.definition().source())) {
            throw declaration.cannotAlter("the source of");
        } else if (declaration.spec().mode() != stream.definition().mode()) {
            throw declaration.cannotAlter("the mode of");
        }
        declaration.update(stream, stream.definition());
    }

    @Override
    public StreamSpec describe(CatalogObject<StreamDefinition> stream, StatementContext context) {
        StreamDefinition definition = stream.definition();
        return StreamSpec.named(stream.name().toString())
                .on(definition.sourceKind(), sourceName(definition, context))
                .mode(definition.mode())
                .showInitialRows(definition.offset().initial());
    }

    /** Returns the present name of a stream's source or, if it is gone, the name that it had when the stream was created. */
    static Name sourceName(StreamDefinition stream, StatementContext context) {
        return context.objects()
                .byId(stream.source())
                .<Name>map(CatalogObject::name)
                .orElse(stream.sourceName());
    }

    @Override
    public void beforeDrop(CatalogObject<StreamDefinition> stream, StatementContext context) {
        stream.definition()
                .offset()
                .versions()
                .keySet()
                .forEach(table -> Pins.of(context.transaction()).release(stream.id(), table));
    }
}
