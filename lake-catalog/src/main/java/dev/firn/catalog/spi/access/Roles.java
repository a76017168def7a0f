package dev.firn.catalog.spi.access;

import dev.firn.api.ErrorCode;
import dev.firn.api.spi.Lists;
import dev.firn.catalog.spi.Transaction;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.object.ObjectKind;
import dev.firn.catalog.spi.staging.Staging;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Which roles there are, and who holds them. All memberships are one value, so two racing grants cannot make a cycle. */
public final class Roles {
    public static final ObjectKind<Role> KIND =
            ObjectKind.of("ROLE", ObjectKind.Level.ACCOUNT, Role.class).listedAt(70);
    public static final String PUBLIC = "PUBLIC";
    static final String SECURITYADMIN = "SECURITYADMIN";
    static final String USERADMIN = "USERADMIN";

    /** The roles that every lakehouse has. They are not stored. */
    public static final List<String> BUILT_IN =
            List.of(Kinds.ACCOUNTADMIN, PUBLIC, SECURITYADMIN, Kinds.SYSADMIN, USERADMIN);

    private static final String KEY = "memberships";
    private static final List<Membership> BUILT_IN_MEMBERSHIPS = List.of(
            new Membership(Kinds.SYSADMIN, Holder.role(Kinds.ACCOUNTADMIN), "", Instant.EPOCH),
            new Membership(SECURITYADMIN, Holder.role(Kinds.ACCOUNTADMIN), "", Instant.EPOCH),
            new Membership(USERADMIN, Holder.role(SECURITYADMIN), "", Instant.EPOCH));

    private final Staging staging;

    /** A role is no more than its name. */
    public record Role() {}

    /** A role or a user. */
    public record Holder(Type type, String name) {
        /** The names are stored. */
        public enum Type {
            ROLE,
            USER
        }

        public static Holder role(String name) {
            return new Holder(Holder.Type.ROLE, name);
        }

        public static Holder user(String name) {
            return new Holder(Holder.Type.USER, name);
        }
    }

    /**
     * The grant of a role to a user or to another role.
     *
     * @param grantedBy empty if it is built in
     */
    public record Membership(String role, Holder holder, String grantedBy, Instant createdOn) {}

    private record Stored(List<Membership> all) {}

    private Roles(Staging staging) {
        this.staging = staging;
    }

    /** Returns the roles as a transaction sees them. */
    public static Roles of(Transaction transaction) {
        return new Roles(transaction.staging());
    }

    public List<Membership> memberships() {
        return Lists.concat(BUILT_IN_MEMBERSHIPS, stored());
    }

    private List<Membership> stored() {
        return staging.get(KEY, Stored.class).map(Stored::all).orElse(List.of());
    }

    /** Returns the roles among the holders, all that they hold at any depth, and PUBLIC. */
    public Set<String> below(List<Holder> holders) {
        List<Membership> all = memberships();
        Set<Holder> found = new HashSet<>();
        Deque<Holder> open = new ArrayDeque<>(holders);
        open.add(Holder.role(PUBLIC));
        while (!open.isEmpty()) {
            Holder holder = open.pop();
            if (found.add(holder)) {
                all.stream()
                        .filter(each -> each.holder().equals(holder))
                        .forEach(each -> open.add(Holder.role(each.role())));
            }
        }
        return found.stream()
                .filter(holder -> holder.type() == Holder.Type.ROLE)
                .map(Holder::name)
                .collect(Collectors.toSet());
    }

    /** Adds a membership, unless it is there. */
    public void grant(Membership added) {
        String role = added.role();
        if (role.equals(PUBLIC) || memberships().stream().anyMatch(is(role, added.holder()))) {
            return;
        }
        if (added.holder().type() == Holder.Type.ROLE
                && below(List.of(Holder.role(role))).contains(added.holder().name())) {
            throw ErrorCode.INVALID_STATEMENT.error(
                    "Granting role " + role + " to " + added.holder().name() + " would make a cycle");
        }
        store(Stream.concat(stored().stream(), Stream.of(added)));
    }

    public void revoke(String role, Holder holder) {
        if (role.equals(PUBLIC) || BUILT_IN_MEMBERSHIPS.stream().anyMatch(is(role, holder))) {
            throw ErrorCode.INVALID_STATEMENT.error(
                    "Role " + role + " is built into " + holder.name() + ", and cannot be revoked");
        }
        store(stored().stream().filter(is(role, holder).negate()));
    }

    /** Removes every membership that names a role or a user. */
    public void remove(Holder gone) {
        store(stored().stream()
                .filter(each ->
                        !each.holder().equals(gone) && !Holder.role(each.role()).equals(gone)));
    }

    private static Predicate<Membership> is(String role, Holder holder) {
        return each -> each.role().equals(role) && each.holder().equals(holder);
    }

    private void store(Stream<Membership> all) {
        staging.put(KEY, new Stored(all.toList()), "A grant of a role");
    }
}
