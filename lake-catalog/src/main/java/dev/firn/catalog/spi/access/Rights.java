package dev.firn.catalog.spi.access;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Name;
import dev.firn.catalog.spi.Transaction;
import dev.firn.catalog.spi.access.Roles.Holder;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Guard;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.object.ObjectKind;
import dev.firn.catalog.spi.object.Privilege;
import dev.firn.catalog.spi.object.UncheckedObjects;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What an actor may do, as one transaction sees the grants. It is the one check behind SQL, the typed API and the REST
 * catalog. It remembers the roles and containers that it has looked up, so it serves one step of one statement.
 */
public final class Rights implements Guard {

    private final Actor actor;
    private final UncheckedObjects objects;
    private final Grants grants;
    private final Roles roles;
    private final Map<List<String>, Optional<CatalogObject<?>>> containers = new HashMap<>();
    private final Map<Boolean, Set<String>> active = new HashMap<>();
    private @Nullable Boolean seesAll;

    private Rights(Transaction transaction, Actor actor) {
        this.actor = actor;
        this.objects = transaction.objects();
        this.grants = Grants.of(transaction);
        this.roles = Roles.of(transaction);
    }

    /** Returns what an actor may do, by the grants that a transaction sees. */
    public static Rights of(Transaction transaction, Actor actor) {
        return new Rights(transaction, actor);
    }

    @Override
    public String role() {
        return actor.role();
    }

    /** Returns the roles that the actor may switch to. */
    public Set<String> available() {
        return switch (actor.source()) {
            case OPENER, SYSTEM -> roles.below(List.of(Holder.role(Kinds.ACCOUNTADMIN), Holder.user(actor.name())));
            case ROLE -> roles.below(List.of(Holder.role(actor.name())));
            case USER ->
                objects.find(User.KIND, Name.of(actor.name()))
                        .filter(user -> !user.definition().disabled())
                        .map(user -> roles.below(List.of(Holder.user(actor.name()))))
                        .orElse(Set.of());
        };
    }

    /** Returns the roles whose privileges count. */
    public Set<String> active() {
        return active(actor.secondary());
    }

    /** A primary role that has been revoked or dropped since it was chosen gives nothing. */
    private Set<String> active(boolean secondary) {
        return active.computeIfAbsent(secondary, all -> {
            Set<String> held = new HashSet<>(available());
            if (!all) {
                held.retainAll(
                        roles.below(held.contains(actor.role()) ? List.of(Holder.role(actor.role())) : List.of()));
            }
            return held;
        });
    }

    /** Tells whether the actor has a privilege on an object, and some privilege on its schema and its database. */
    public boolean has(CatalogObject<?> object, Privilege privilege) {
        return closedContainer(object.name()).isEmpty() && holds(object, active(), held -> held.covers(privilege));
    }

    public void require(CatalogObject<?> object, Privilege privilege) {
        if (!has(object, privilege)) {
            throw refusal(object, privilege.toString());
        }
    }

    public boolean hasOnAccount(Privilege privilege) {
        return isSystem()
                || isOpenersOwn(privilege)
                || granted(grants.onAccount(), active(), held -> held.covers(privilege));
    }

    /** Whoever opened the lakehouse keeps the process's files and keys while acting as SYSADMIN. Other users do not get them. */
    private boolean isOpenersOwn(Privilege privilege) {
        return (privilege.equals(Privilege.USE_LOCAL_FILES) || privilege.equals(Privilege.USE_PROCESS_CREDENTIALS))
                && actor.source() == Actor.Source.OPENER
                && active().contains(Kinds.SYSADMIN);
    }

    public ProcessAccess process() {
        return new ProcessAccess(this);
    }

    public void requireOnAccount(Privilege privilege) {
        if (!hasOnAccount(privilege)) {
            throw insufficient("the account", privilege.toString());
        }
    }

    /** Tells whether the actor may read all of these. An error from format 1 names none, and is for ACCOUNTADMIN alone. */
    public boolean mayRead(Optional<List<ValueSource>> sources) {
        return isSystem()
                || sources.map(all -> all.stream().allMatch(this::mayRead))
                        .orElseGet(() -> active().contains(Kinds.ACCOUNTADMIN));
    }

    private boolean mayRead(ValueSource source) {
        return active().contains(source.owner())
                || objects.byId(source.id())
                        .filter(object -> has(object, Privilege.SELECT) || has(object, Privilege.READ))
                        .isPresent();
    }

    /** Fails unless ACCOUNTADMIN is active. This guards whatever affects the whole lakehouse or has no privilege of its own. */
    public void requireAccountAdmin() {
        if (!isSystem() && !active().contains(Kinds.ACCOUNTADMIN)) {
            throw insufficient("the account", "the role " + Kinds.ACCOUNTADMIN);
        }
    }

    /** Fails unless the primary role may make an object with this name. A container that is missing is no concern here. */
    public void requireCreate(ObjectKind<?> kind, Name name, boolean temporary) {
        Privilege needed = kind.creation();
        if (name.parts().size() == 1 && !isSystem() && !granted(grants.onAccount(), active(false), needed::equals)) {
            throw insufficient("the account", needed.toString());
        }
        container(name).ifPresent(container -> {
            checkUse(container);
            if (!(temporary && kind.has(ObjectKind.Flag.FREE_IF_TEMPORARY))
                    && !holds(container, active(false), needed::equals)) {
                throw refusal(container, needed.toString());
            }
        });
    }

    /** Checks the CREATE privilege for a kind as a statement spells it: ICEBERG TABLE has a CREATE privilege of its own. */
    public void requireCreate(ObjectKind<?> kind, String spelling, Name name, boolean temporary) {
        requireCreate(
                objects.kinds()
                        .named(spelling)
                        .filter(named -> named.label().equals(kind.label()))
                        .orElse(kind),
                name,
                temporary);
    }

    /** Checks the CREATE privilege for an existing object that is to get a new name. */
    private void requireCreate(CatalogObject<?> object, Name name) {
        objects.kinds()
                .of(object)
                .ifPresentOrElse(type -> requireCreate(type, name, object.isTemporary()), this::requireAccountAdmin);
    }

    /** Tells whether the actor may make a copy of an object. Its owner would have the definition, with any keys in it. */
    public boolean mayClone(CatalogObject<?> object) {
        return has(object, cloning(object));
    }

    public void requireClone(CatalogObject<?> object) {
        require(object, cloning(object));
    }

    private Privilege cloning(CatalogObject<?> object) {
        if (object.name().parts().size() < 3) {
            return Privilege.USAGE;
        }
        boolean readable = objects.kinds()
                .of(object)
                .filter(type -> type.rules().privileges().contains(Privilege.SELECT))
                .isPresent();
        return readable ? Privilege.SELECT : Privilege.OWNERSHIP;
    }

    @Override
    public boolean seesAll() {
        if (seesAll == null) {
            seesAll = hasOnAccount(Privilege.MANAGE_GRANTS);
        }
        return seesAll;
    }

    @Override
    public boolean sees(CatalogObject<?> object) {
        return seesAll() || mayUse(object) || isOwnName(object);
    }

    private boolean isOwnName(CatalogObject<?> object) {
        String name = object.name().last();
        return object.is(Roles.KIND) ? available().contains(name) : object.is(User.KIND) && actor.isUser(name);
    }

    private boolean mayUse(CatalogObject<?> object) {
        return closedContainer(object.name()).isEmpty() && holds(object, active(), any -> true);
    }

    @Override
    public void checkUse(CatalogObject<?> object) {
        if (!mayUse(object)) {
            throw refusal(object, "a privilege on it");
        }
    }

    @Override
    public void checkDrop(CatalogObject<?> object) {
        require(object, Privilege.OWNERSHIP);
    }

    @Override
    public void checkMove(CatalogObject<?> object, Name to) {
        require(object, Privilege.OWNERSHIP);
        if (!parent(object.name()).equals(parent(to))) {
            requireCreate(object, to);
        }
    }

    @Override
    public void admit(CatalogObject<?> created) {
        containers.clear();
        requireCreate(created, created.name());
        if (!created.isTemporary()) {
            grants.inherit(created, around(created.name()));
        }
    }

    /** Returns the error for a missing privilege. An object that the actor may not see is reported as not found. */
    public FirnException refusal(CatalogObject<?> object, String lacking) {
        Optional<CatalogObject<?>> closed = closedContainer(object.name());
        CatalogObject<?> obstacle = closed.orElse(object);
        if (!sees(obstacle)) {
            return notFound(obstacle.title(), obstacle.name());
        }
        return insufficient(
                        obstacle.kind().toLowerCase(Locale.ROOT) + " " + obstacle.name(),
                        closed.isPresent() ? "USAGE" : lacking)
                .on(obstacle.name());
    }

    public FirnException insufficient(String subject, String lacking) {
        return ErrorCode.NOT_AUTHORIZED
                .error("Insufficient privileges to operate on " + subject + ": role " + Name.quote(actor.role())
                        + " lacks " + lacking)
                .withRemedy("Have it granted, or use another role.");
    }

    /** Returns the outermost container on which the actor has nothing. */
    private Optional<CatalogObject<?>> closedContainer(Name name) {
        return isSystem()
                ? Optional.empty()
                : around(name).stream()
                        .filter(container -> !holds(container, active(), any -> true))
                        .reduce((inner, outer) -> outer);
    }

    /** Returns the containers of a name, the nearest first. */
    private List<CatalogObject<?>> around(Name name) {
        List<CatalogObject<?>> found = new ArrayList<>();
        for (Optional<CatalogObject<?>> next = container(name);
                next.isPresent();
                next = container(next.get().name())) {
            found.add(next.get());
        }
        return found;
    }

    private Optional<CatalogObject<?>> container(Name name) {
        return containers.computeIfAbsent(parent(name), path -> objects.containerOf(name));
    }

    private static List<String> parent(Name name) {
        return name.parts().subList(0, name.parts().size() - 1);
    }

    private boolean holds(CatalogObject<?> object, Set<String> among, Predicate<Privilege> enough) {
        return isSystem() || among.contains(object.owner()) || granted(grants.on(object), among, enough);
    }

    private static boolean granted(List<Grant> all, Set<String> among, Predicate<Privilege> enough) {
        return all.stream()
                .anyMatch(grant ->
                        grant.future().isEmpty() && among.contains(grant.role()) && enough.test(grant.privilege()));
    }

    private boolean isSystem() {
        return actor.source() == Actor.Source.SYSTEM;
    }
}
