package dev.firn.catalog.spi.access;

import dev.firn.catalog.spi.object.Kinds;
import java.util.Locale;

/**
 * On whose authority work is done. It holds only names: what they allow is looked up for each statement.
 *
 * @param name of the user, or of the role that stands for itself
 * @param role the primary role, which authorises CREATE and owns what is made
 * @param secondary whether all the other roles that the actor holds count too, for anything but CREATE
 */
public record Actor(Source source, String name, String role, boolean secondary) {
    /** Firn's own jobs, which no check applies to. What they run for an object, they run as its owner. */
    public static final Actor SYSTEM = new Actor(Source.SYSTEM, "SYSTEM", Kinds.ACCOUNTADMIN, false);

    /** Where an actor's roles come from. */
    public enum Source {
        /** Whoever opened the lakehouse has its storage, and so holds ACCOUNTADMIN. */
        OPENER,
        USER,
        ROLE,
        SYSTEM
    }

    public static Actor opener() {
        return new Actor(
                Source.OPENER,
                System.getProperty("user.name", "FIRN").toUpperCase(Locale.ROOT),
                Kinds.ACCOUNTADMIN,
                false);
    }

    /** Returns a role on its own, as the owner of a view, a task or a dynamic table acts. */
    public static Actor ofRole(String role) {
        return new Actor(Source.ROLE, role, role, false);
    }

    public Actor withRole(String other) {
        return new Actor(source, name, other, secondary);
    }

    public Actor withSecondary(boolean all) {
        return new Actor(source, name, role, all);
    }

    public boolean isUser(String user) {
        return (source == Source.OPENER || source == Source.USER) && name.equals(user);
    }
}
