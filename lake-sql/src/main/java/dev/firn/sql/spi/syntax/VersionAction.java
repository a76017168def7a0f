package dev.firn.sql.spi.syntax;

import dev.firn.api.spi.CreateMode;
import java.util.Optional;

/** What ALTER TABLE does to a table's versions. */
public sealed interface VersionAction {
    /** {@code CREATE [OR REPLACE] TAG [IF NOT EXISTS] 'name' [AT | BEFORE (...)]}. */
    record CreateTag(String name, CreateMode existing, Optional<Travel> travel) implements VersionAction {}

    /** {@code DROP TAG [IF EXISTS] 'name'}. */
    record DropTag(String name, boolean ifExists) implements VersionAction {}

    /** {@code ROLLBACK [TO] AT | BEFORE (...)}. */
    record RollBack(Travel travel) implements VersionAction {}
}
