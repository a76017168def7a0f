package dev.firn.catalog.spi.access;

import dev.firn.catalog.spi.object.Privilege;
import java.time.Instant;
import java.util.Optional;

/**
 * A privilege of a role on one object, or on the account.
 *
 * @param future if present, the grant gives nothing on this container, and is copied to each new object of the type in it
 * @param grantOption whether the role may pass it on
 * @param grantedBy the role on whose authority it was made; empty if it is built in
 */
public record Grant(
        Privilege privilege,
        String role,
        Optional<Securable> future,
        boolean grantOption,
        String grantedBy,
        Instant createdOn) {
    static Grant builtIn(Privilege privilege, String role) {
        return new Grant(privilege, role, Optional.empty(), false, "", Instant.EPOCH);
    }

    public boolean isBuiltIn() {
        return grantedBy.isEmpty();
    }

    public boolean is(Privilege other, String grantee, Optional<Securable> type) {
        return privilege == other && role.equals(grantee) && future.equals(type);
    }

    public Grant withGrantOption(boolean option) {
        return new Grant(privilege, role, future, option, grantedBy, createdOn);
    }
}
