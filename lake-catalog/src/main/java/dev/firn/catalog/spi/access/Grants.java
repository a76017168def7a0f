package dev.firn.catalog.spi.access;

import dev.firn.catalog.spi.Participant;
import dev.firn.catalog.spi.Transaction;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.object.ObjectKind;
import dev.firn.catalog.spi.object.ObjectKinds;
import dev.firn.catalog.spi.object.Privilege;
import dev.firn.catalog.spi.staging.Staging;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The grants as one transaction sees them. They are kept by the id of their object, so they follow it through a rename,
 * a swap and an UNDROP, and a replacement starts without any.
 */
public final class Grants implements Participant {
    /** Stands for the account where an object's id would. */
    public static final String ACCOUNT = "account";

    private static final String PREFIX = "grants/";

    /** The built-in holders of privileges on the account. ACCOUNTADMIN holds all the others. */
    private static final Map<Privilege, String> ADMINISTRATORS = Map.of(
            Kinds.DATABASE.creation(),
            Kinds.SYSADMIN,
            Kinds.WAREHOUSE.creation(),
            Kinds.SYSADMIN,
            Privilege.MANAGE_GRANTS,
            Roles.SECURITYADMIN,
            Roles.KIND.creation(),
            Roles.USERADMIN,
            User.KIND.creation(),
            Roles.USERADMIN);

    private final Staging staging;
    private final ObjectKinds kinds;

    private record Stored(String id, List<Grant> grants) {}

    public Grants(Transaction transaction) {
        this.staging = transaction.staging();
        this.kinds = transaction.catalog().kinds();
    }

    /** Returns the grants as a transaction sees them. */
    public static Grants of(Transaction transaction) {
        return transaction.participant(Grants.class);
    }

    /** A dropped object keeps its grants for as long as it can be undropped. */
    @Override
    public void forgotten(CatalogObject<?> object) {
        set(object.id(), List.of());
    }

    public List<Grant> on(CatalogObject<?> object) {
        boolean forAll = (object.is(Kinds.WAREHOUSE) && object.name().equals(Kinds.DEFAULT_WAREHOUSE))
                || (object.is(Kinds.EXTERNAL_VOLUME) && object.name().equals(Kinds.DEFAULT_VOLUME));
        return with(forAll ? List.of(Grant.builtIn(Privilege.USAGE, Roles.PUBLIC)) : List.of(), object.id());
    }

    public List<Grant> onAccount() {
        return with(
                kinds.accountPrivileges().stream()
                        .map(privilege ->
                                Grant.builtIn(privilege, ADMINISTRATORS.getOrDefault(privilege, Kinds.ACCOUNTADMIN)))
                        .toList(),
                ACCOUNT);
    }

    private List<Grant> with(List<Grant> builtIn, String id) {
        return Stream.concat(
                        builtIn.stream(),
                        staging.get(PREFIX + id, Stored.class).stream().flatMap(stored -> stored.grants().stream()))
                .toList();
    }

    /** Replaces the grants on an object. Those that are built in need not be among them, and stay. */
    public void set(String id, List<Grant> grants) {
        List<Grant> made = grants.stream().filter(grant -> !grant.isBuiltIn()).toList();
        if (!made.isEmpty()) {
            staging.put(PREFIX + id, new Stored(id, made), "A grant");
        } else if (staging.get(PREFIX + id, Stored.class).isPresent()) {
            staging.delete(PREFIX + id, "A grant");
        }
    }

    /** Returns the ids of the objects, dropped ones too, on which a role has grants. */
    public List<String> idsGrantedTo(String role) {
        return staging.scan(PREFIX, Stored.class).stream()
                .filter(stored ->
                        stored.grants().stream().anyMatch(grant -> grant.role().equals(role)))
                .map(Stored::id)
                .toList();
    }

    /** Revokes all from a role, and makes the commit fail if any grant was made meanwhile. */
    public void revokeAll(String role) {
        staging.requireNothingNewer(PREFIX, "A grant");
        for (String id : idsGrantedTo(role)) {
            set(
                    id,
                    with(List.of(), id).stream()
                            .filter(grant -> !grant.role().equals(role))
                            .toList());
        }
    }

    /** Gives a new object the future grants of the nearest container that has any for its type. */
    void inherit(CatalogObject<?> created, List<CatalogObject<?>> nearestFirst) {
        Optional<String> type = kinds.of(created).map(ObjectKind::grantName);
        nearestFirst.stream()
                .map(container -> on(container).stream()
                        .filter(grant -> type.isPresent() && grant.future().equals(type))
                        .map(grant -> new Grant(
                                grant.privilege(),
                                grant.role(),
                                Optional.empty(),
                                grant.grantOption(),
                                created.owner(),
                                created.createdOn()))
                        .toList())
                .filter(grants -> !grants.isEmpty())
                .findFirst()
                .ifPresent(grants -> set(created.id(), grants));
    }
}
