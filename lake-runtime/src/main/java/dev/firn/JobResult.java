package dev.firn;

import dev.firn.api.FirnException;
import java.util.Optional;

/**
 * A job that {@link Lakehouse#runDue} or a {@link Scheduler} ran.
 *
 * @param name such as {@code upkeep/tables}
 */
public record JobResult(String name, Optional<FirnException> failure) {}
