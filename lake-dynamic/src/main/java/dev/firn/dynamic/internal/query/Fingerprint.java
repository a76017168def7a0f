package dev.firn.dynamic.internal.query;

import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.engine.spi.scan.VersionedSource;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.PlanEncoding;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * Digests what a plan means: which fields of which objects it reads, and what it does with them. Replacing a view, or
 * dropping a column and adding it again, makes no snapshot, but shows here.
 */
public final class Fingerprint {
    /**
     * Begins every fingerprint. Raise it when a release gives the same query another plan. The tables whose plan changed
     * are then computed again, once.
     */
    private static final String VERSION = "3:";

    /**
     * The versions whose digests mean what this one's do. Leave only the present one when the encoding changes, or an answer
     * that no one function owns: every table is then computed again.
     */
    private static final List<String> COMPARABLE = List.of("2:", VERSION);

    /** Ends the fingerprint of a query that {@linkplain BoundQuery#ordersSums orders its sums}. */
    private static final String ORDERED_SUMS = ":ordered-sums";

    private Fingerprint() {}

    public static String of(BoundQuery query, IcebergTable target) {
        return of(query, target, Map.of());
    }

    /**
     * Digests a query as if it read other objects in place of some, given by id. What the rows hold also depends on the
     * fields that they are written to, and on the state that they carry.
     */
    static String of(BoundQuery query, IcebergTable target, Map<String, String> aliases) {
        StringBuilder text = new StringBuilder(PlanEncoding.of(query.plan(), scan -> source(scan, aliases)));
        text.append(query.isIncremental() ? "incremental" : "full");
        target.metadata().schema().columns().forEach(field -> text.append(' ').append(field.fieldId()));
        query.groups().stream()
                .flatMap(groups -> groups.hiddenColumns().stream())
                .forEach(hidden -> text.append(" hidden ").append(PlanEncoding.of(hidden.type())));
        return VERSION
                + UUID.nameUUIDFromBytes(text.toString().getBytes(StandardCharsets.UTF_8))
                + (query.ordersSums() ? ORDERED_SUMS : "");
    }

    private static List<String> source(Plan.Scan scan, Map<String, String> aliases) {
        VersionedSource source = (VersionedSource) scan.relation();
        return Stream.concat(
                        Stream.of(aliases.getOrDefault(source.objectId(), source.objectId())),
                        scan.ordinals().isEmpty()
                                ? source.rowCountIdentity().stream()
                                : scan.ordinals().stream().map(source::identity))
                .toList();
    }

    /** Tells whether a stored fingerprint stands for the same plan as one that this version made. */
    public static boolean matches(String stored, String current) {
        String digest = current.substring(VERSION.length()).replace(ORDERED_SUMS, "");
        return COMPARABLE.stream()
                .anyMatch(version -> stored.replace(ORDERED_SUMS, "").equals(version + digest));
    }

    /** Tells whether a table with this fingerprint may hold floating-point sums that were added in order. */
    static boolean mayOrderSums(String stored) {
        return stored.matches("(2:)?[^:]+") || stored.endsWith(ORDERED_SUMS);
    }

    /** Tells whether a fingerprint is of another version, so that a mismatch need not mean that the query has changed. */
    public static boolean isOutdated(String fingerprint) {
        return !fingerprint.isEmpty() && !fingerprint.startsWith(VERSION);
    }
}
