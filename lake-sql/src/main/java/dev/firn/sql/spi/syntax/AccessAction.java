package dev.firn.sql.spi.syntax;

import dev.firn.api.Position;
import java.util.List;
import java.util.Optional;

/** What a statement about roles, grants or tokens says. Privileges and types of object are upper-case words. */
public sealed interface AccessAction {
    /** Whether a grant is on one object, or on all or future objects in a container. */
    enum Reach {
        ACCOUNT,
        ONE,
        ALL,
        FUTURE
    }

    /**
     * What stands after ON.
     *
     * @param type in the singular
     * @param name of the object, or of the container after IN
     * @param container SCHEMA or DATABASE, after IN
     */
    record On(Reach reach, String type, Optional<ObjectName> name, String container, Position position) {}

    /** {@code ROLE name} or {@code USER name}. */
    record Grantee(boolean user, ObjectName name) {}

    /** GRANT ROLE or REVOKE ROLE. */
    record Membership(List<ObjectName> roles, Grantee grantee) implements AccessAction {}

    /**
     * GRANT or REVOKE of privileges.
     *
     * @param option whether it has WITH GRANT OPTION, or GRANT OPTION FOR
     * @param ending COPY or REVOKE before CURRENT GRANTS; CASCADE or RESTRICT
     */
    record Privileges(List<Identifier> privileges, On on, ObjectName role, boolean option, Optional<String> ending)
            implements AccessAction {}

    /** SHOW GRANTS ON, or SHOW FUTURE GRANTS IN. */
    record GrantsOn(On on, boolean future) implements AccessAction {}

    /** SHOW [FUTURE] GRANTS TO; without a grantee, to the session's user. */
    record GrantsTo(Optional<Grantee> grantee, boolean future) implements AccessAction {}

    /** SHOW GRANTS OF ROLE. */
    record GrantsOf(ObjectName role) implements AccessAction {}

    /** USE SECONDARY ROLES. */
    record SecondaryRoles(boolean all) implements AccessAction {}

    /** A statement about the tokens of a user, by default the session's. Only SHOW has no token's name. */
    record Tokens(Optional<ObjectName> user, Optional<Identifier> token, List<Option> options)
            implements AccessAction {}
}
