package dev.firn.statement.internal.travel;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Name;
import dev.firn.api.spi.Lists;
import dev.firn.catalog.spi.access.Grants;
import dev.firn.catalog.spi.external.LinkedDatabases;
import dev.firn.catalog.spi.history.HistoryPoint;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.CatalogObjects;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.object.ObjectKind;
import dev.firn.catalog.spi.object.PastNames;
import dev.firn.catalog.spi.object.Traits;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.engine.spi.table.TableSource;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.spi.Cloner;
import dev.firn.statement.spi.Cloner.Original;
import dev.firn.statement.spi.Result;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.ddl.ObjectService;
import dev.firn.statement.spi.ddl.ObjectTypes;
import dev.firn.statement.spi.travel.Clones;
import dev.firn.statement.spi.travel.TimeTravel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** Clones a schema or a database with what it holds, or held at a point, in one commit. */
public final class ContainerClone {
    private static final String IGNORE = "IGNORE TABLES WITH INSUFFICIENT DATA RETENTION";

    private final StatementContext context;
    private final TimeTravel moments;
    private final Optional<HistoryPoint> point;
    private final boolean ignoreMissing;
    private final List<Member> members = new ArrayList<>();

    /** Something inside the container, and its name below that. */
    private record Member(Original original, String nameSpace, List<String> path) {}

    private ContainerClone(Clones clones, StatementContext context) {
        this.context = context;
        this.moments = new TimeTravel(context);
        this.point = clones.source().travel().map(moments::evaluate).map(moments::point);
        this.ignoreMissing = clones.options().flag(IGNORE).orElse(false);
    }

    /** The last argument runs on the clone's name, unless IF NOT EXISTS found that taken. */
    public static Result execute(
            ObjectService<Kinds.Container, ?> service,
            Statement.Create create,
            StatementContext context,
            Consumer<Name> onCreated) {
        Clones clones = new Clones(create, context);
        CatalogObject<Kinds.Container> original =
                context.require(service.kind(), clones.source().name());
        ContainerClone contents = new ContainerClone(clones, context);
        try {
            LinkedDatabases.of(context.transaction()).refuse(original.name().child(Kinds.PUBLIC), "CLONE");
            contents.requireExisted(original);
            contents.collect(original, List.of());
        } catch (FirnException e) {
            throw e.at(clones.source().name().position());
        }
        return clones.create(service, original, original.definition(), clone -> {
            contents.copy(original.name(), clone.name());
            onCreated.accept(clone.name());
        });
    }

    private void requireExisted(CatalogObject<?> container) {
        point.filter(past -> past.time().isBefore(moments.horizon(container))
                        || !context.transaction().objects().pastNames().existed(container, past))
                .ifPresent(past -> {
                    throw moments.unavailable(container, past);
                });
    }

    /** Lists each schema before what is in it. */
    private void collect(CatalogObject<?> container, List<String> above) {
        CatalogObjects objects = context.objects();
        for (PastNames.Child child : context.transaction().objects().pastNames().children(container.id(), point)) {
            List<String> path = Lists.append(above, child.name());
            Optional<CatalogObject<?>> object = objects.liveOrDropped(child.id());
            if (object.isEmpty()) {
                missing(container.name().child(child.name()));
            } else if (context.rights().mayClone(object.get())
                    && cloner(object.get()).isCloned(object.get(), context)) {
                original(object.get())
                        .ifPresent(original -> members.add(new Member(original, child.nameSpace(), path)));
                if (object.get().is(Kinds.SCHEMA)) {
                    collect(object.get(), path);
                }
            }
        }
    }

    private Optional<Original> original(CatalogObject<?> object) {
        Optional<IcebergTable> table = context.transaction().tables().dropped().tableOf(object);
        if (table.isEmpty() || point.isEmpty()) {
            return Optional.of(new Original(object, table.map(TableSource::of)));
        }
        Optional<TableSource> rows = moments.toClone(table.get(), point.get(), moments.horizon(object));
        if (rows.isEmpty()) {
            missing(object.name());
        }
        return rows.map(found -> new Original(object, rows));
    }

    private void missing(Name table) {
        if (!ignoreMissing) {
            throw ErrorCode.INVALID_STATE
                    .error("Time travel data is not available for table " + table)
                    .on(table)
                    .withRemedy("Its retention does not reach that point. Add " + IGNORE + " to leave it out.");
        }
    }

    private void copy(Name from, Name to) {
        Map<String, Set<Long>> needed = new HashMap<>();
        for (Member member : members) {
            cloner(member.original().object())
                    .needs(member.original(), context)
                    .forEach((table, snapshot) -> needed.computeIfAbsent(table, unused -> new HashSet<>())
                            .add(snapshot));
        }
        Map<String, String> ids = new HashMap<>();
        List<CatalogObject<?>> copies = new ArrayList<>();
        for (Member member : members) {
            String id = member.original().object().id();
            CatalogObject<?> copy = copy(member, to);
            member.original()
                    .rows()
                    .ifPresent(rows -> Clones.share(copy, rows, needed.getOrDefault(id, Set.of()), context));
            ids.put(id, copy.id());
            Grants grants = Grants.of(context.transaction());
            grants.set(copy.id(), grants.on(member.original().object()));
            copies.add(copy);
        }
        Cloner.Cloned all = new Cloner.Cloned(from, to, ids);
        for (int i = 0; i < members.size(); i++) {
            cloner(copies.get(i)).finish(members.get(i).original(), copies.get(i), all, context);
        }
    }

    /** The definition is copied unread, so this needs to know no kind. */
    private CatalogObject<?> copy(Member member, Name container) {
        CatalogObject<?> original = member.original().object();
        Name name = new Name(Lists.concat(container.parts(), member.path()));
        ObjectKind.Level level = original.is(Kinds.SCHEMA) ? ObjectKind.Level.DATABASE : ObjectKind.Level.SCHEMA;
        ObjectKind<Object> kind = new ObjectKind<>(original.kind(), level, member.nameSpace(), Object.class);
        Traits traits = Traits.PLAIN.withLifetime(original.traits().lifetime());
        CatalogObject<Object> copy = context.objects().create(kind, name, original.definition(), "", traits, false);
        Clones.inherit(copy.withDefinition(original.definition()), original, context);
        return context.objects().byId(copy.id()).orElseThrow();
    }

    private Cloner cloner(CatalogObject<?> object) {
        return ObjectTypes.of(context).cloner(object);
    }
}
