package dev.firn.catalog.internal.table;

import dev.firn.api.ErrorCode;
import dev.firn.catalog.internal.object.CatalogObject;
import dev.firn.catalog.internal.staging.Staging;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.Optional;

/**
 * The ids of the batches that have been written to each table. An id commits with its rows, and is kept outside the
 * table's snapshots, so their expiry does not forget it.
 */
public final class Batches {
    private static final int MAX_ID_LENGTH = 256;

    private final Staging staging;

    private record Batch(String id, String operation) {}

    public Batches(Staging staging) {
        this.staging = staging;
    }

    public boolean contains(CatalogObject<?> table, String id) {
        return staging.get(key(table, id), Batch.class).isPresent();
    }

    /**
     * Records a batch, unless it has been written, and tells whether it is new. Of two transactions that record the same
     * one, the second to commit conflicts.
     *
     * @param operation the kind of write, which a repeat must share
     */
    public boolean claim(CatalogObject<?> table, String id, String operation) {
        String key = key(table, id);
        Optional<Batch> earlier = staging.get(key, Batch.class);
        if (earlier.isEmpty()) {
            staging.put(key, new Batch(id, operation), "Batch '" + id + "' of " + table.name());
        } else if (!earlier.get().operation().equals(operation)) {
            throw ErrorCode.INVALID_ARGUMENT
                    .error("Batch '" + id + "' of " + table.name() + " was written by "
                            + earlier.get().operation() + ", so this " + operation + " is no repeat of it")
                    .on(table.name())
                    .withRemedy("Give each write a batch id of its own.");
        }
        return earlier.isEmpty();
    }

    /** Forgets the batches of a table that is gone for good. */
    void forget(CatalogObject<?> table) {
        staging.scan(prefix(table), Batch.class)
                .forEach(batch -> staging.delete(key(table, batch.id()), table.title()));
    }

    private static String key(CatalogObject<?> table, String id) {
        // A lone surrogate is encoded as '?', so two such ids would be one.
        if (id.isBlank()
                || id.length() > MAX_ID_LENGTH
                || !StandardCharsets.UTF_8.newEncoder().canEncode(id)) {
            throw ErrorCode.INVALID_ARGUMENT.error(
                    "A batch id must be text of 1 to " + MAX_ID_LENGTH + " characters, and not blank");
        }
        return prefix(table) + URLEncoder.encode(id, StandardCharsets.UTF_8);
    }

    private static String prefix(CatalogObject<?> table) {
        return "batch/" + table.id() + "/";
    }
}
