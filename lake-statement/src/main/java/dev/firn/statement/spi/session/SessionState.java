package dev.firn.statement.spi.session;

import dev.firn.api.ErrorCode;
import dev.firn.api.Name;
import dev.firn.api.spi.Lists;
import dev.firn.catalog.spi.access.Actor;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.object.ObjectKind;
import dev.firn.sql.spi.function.Environment;
import dev.firn.sql.spi.plan.Expr;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** What a session remembers between statements. A statement works on a {@linkplain #copy copy}. */
public final class SessionState {
    private static final int QUERY_IDS_KEPT = 1000;

    private final String user;
    private final String id;
    private final RecentResults results;
    private Temporaries temporaries = Temporaries.SEEN;
    private final Map<SessionParameter, String> parameters = new EnumMap<>(SessionParameter.class);
    private final Map<String, Expr.Constant> variables = new HashMap<>();
    private List<String> queryIds = List.of();

    private Actor actor;
    private Actor caller;
    private boolean dryRun;
    private Optional<Name> warehouse = Optional.of(Kinds.DEFAULT_WAREHOUSE);
    private List<String> path = Kinds.MAIN.child(Kinds.PUBLIC).parts();

    /** How name lookup treats the session's temporary objects. */
    public enum Temporaries {
        SEEN,
        /** Lookup skips them, so that a stored definition means the same in every session. */
        HIDDEN,
        /** Finding one is an error, because the definition that names it is about to be stored. */
        REFUSED
    }

    public SessionState(Actor actor) {
        this(actor.name(), actor);
    }

    /** The user is only what CURRENT_USER shows. */
    public SessionState(String user, Actor actor) {
        this(user, actor, UUID.randomUUID().toString(), new RecentResults());
    }

    private SessionState(String user, Actor actor, String id, RecentResults results) {
        this.actor = actor;
        this.caller = actor;
        this.user = user;
        this.id = id;
        this.results = results;
    }

    public String id() {
        return id;
    }

    /** Returns the session's recent results, which all copies share. */
    public RecentResults results() {
        return results;
    }

    public Temporaries temporaries() {
        return temporaries;
    }

    /** Returns a copy that treats temporary objects in another way. */
    public SessionState with(Temporaries other) {
        SessionState copy = copy();
        copy.temporaries = other;
        return copy;
    }

    public boolean isDryRun() {
        return dryRun;
    }

    /** Returns a copy for statements that are checked and not run. */
    public SessionState forDryRun() {
        SessionState copy = copy();
        copy.dryRun = true;
        return copy;
    }

    public SessionState copy() {
        SessionState copy = new SessionState(user, actor, id, results);
        copy.temporaries = temporaries;
        copy.parameters.putAll(parameters);
        copy.variables.putAll(variables);
        copy.queryIds = queryIds;
        copy.caller = caller;
        copy.dryRun = dryRun;
        copy.warehouse = warehouse;
        copy.path = path;
        return copy;
    }

    /** Returns the state to bind an object's definition in: its schema is current, and no temporary object is seen. */
    public SessionState beside(Name object) {
        SessionState copy = with(temporaries == Temporaries.SEEN ? Temporaries.HIDDEN : temporaries);
        copy.use(object.parts().subList(0, 2));
        return copy;
    }

    public String role() {
        return caller.role();
    }

    /** Makes a role act on its own from now on, as the owner of a task or a pipe does. */
    public void useRole(String owner) {
        become(Actor.ofRole(owner));
    }

    /** Returns the user or role whose privileges are checked. */
    public Actor actor() {
        return actor;
    }

    public void become(Actor other) {
        actor = other;
        caller = other;
    }

    /** Returns the session's own user or role. Inside a view, the {@link #actor} is the view's owner instead. */
    public Actor caller() {
        return caller;
    }

    /** Returns a copy with another's rights, in which CURRENT_ROLE stays the caller's, as it does inside a view. */
    public SessionState withRightsOf(Actor other) {
        SessionState copy = copy();
        copy.actor = other;
        return copy;
    }

    public Optional<Name> warehouse() {
        return warehouse;
    }

    public void useWarehouse(Optional<Name> other) {
        warehouse = other;
    }

    /** Returns the current database and schema; only the database, or neither, when one has been dropped. */
    public List<String> path() {
        return path;
    }

    public void use(List<String> other) {
        path = List.copyOf(other);
    }

    public String parameter(SessionParameter parameter) {
        return parameters.getOrDefault(parameter, parameter.initial());
    }

    public boolean flag(SessionParameter parameter) {
        return Boolean.parseBoolean(parameter(parameter));
    }

    public void set(SessionParameter parameter, String value) {
        parameters.put(parameter, value);
    }

    public ZoneId zone() {
        return ZoneId.of(parameter(SessionParameter.TIMEZONE));
    }

    /** Returns the session variables, which the caller may change. */
    public Map<String, Expr.Constant> variables() {
        return variables;
    }

    /** Notes a statement that has run, for LAST_QUERY_ID. */
    public void ran(String queryId) {
        List<String> ids = new ArrayList<>(queryIds.subList(queryIds.size() < QUERY_IDS_KEPT ? 0 : 1, queryIds.size()));
        ids.add(queryId);
        queryIds = List.copyOf(ids);
    }

    /** Completes a name from the current database and schema. */
    public Name qualify(ObjectKind<?> kind, Name name) {
        int missing = kind.level().nameParts() - name.parts().size();
        if (missing < 0) {
            throw ErrorCode.SYNTAX_ERROR.error(kind.title() + " name " + name + " has too many parts");
        } else if (missing > path.size()) {
            throw ErrorCode.INVALID_STATE
                    .error("The session has no current " + (path.isEmpty() ? "database" : "schema"))
                    .withRemedy("Run USE, or write the name of " + name + " in full.");
        }
        return new Name(Lists.concat(path.subList(0, missing), name.parts()));
    }

    /** Returns what expressions see of this session, in a statement that starts now. */
    public Environment environment(Instant now) {
        Map<String, String> context = new HashMap<>(Map.of("CURRENT_USER", user, "CURRENT_ROLE", role()));
        warehouse.ifPresent(name -> context.put("CURRENT_WAREHOUSE", name.last()));
        for (int i = 0; i < path.size(); i++) {
            context.put(i == 0 ? "CURRENT_DATABASE" : "CURRENT_SCHEMA", path.get(i));
        }
        return new Environment(
                zone(), now, Integer.parseInt(parameter(SessionParameter.WEEK_START)), context, queryIds);
    }
}
