package dev.firn.catalog.spi.access;

import dev.firn.catalog.spi.object.ObjectKind;
import dev.firn.catalog.spi.object.Privilege;
import java.time.Instant;
import java.util.Optional;

/**
 * A privilege of a role on one object, or on the account.
 *
 * @param future if present, the {@linkplain ObjectKind#grantName name of a kind}: the grant gives nothing on this container, and is
 *     copied to each new object of that kind in it
 * @param grantOption whether the role may pass it on
 * @param grantedBy the role on whose authority it was made; empty if it is built in
 */
public record Grant(
        Privilege privilege,
        String role,
        Optional<String> future,
        boolean grantOption,
        String grantedBy,
        Instant createdOn) {
    static Grant builtIn(Privilege privilege, String role) {
        return new Grant(privilege, role, Optional.empty(), false, "", Instant.EPOCH);
    }

    public boolean isBuiltIn() {
        return grantedBy.isEmpty();
    }

    public boolean is(Privilege other, String grantee, Optional<String> type) {
        return privilege.equals(other) && role.equals(grantee) && future.equals(type);
    }

    public Grant withGrantOption(boolean option) {
        return new Grant(privilege, role, future, option, grantedBy, createdOn);
    }
}
