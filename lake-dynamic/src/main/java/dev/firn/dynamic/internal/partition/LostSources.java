package dev.firn.dynamic.internal.partition;

import dev.firn.api.FirnException;
import dev.firn.api.Row;
import dev.firn.dynamic.internal.delta.DeltaDerivation;
import dev.firn.engine.spi.scan.LostFiles;
import dev.firn.engine.spi.scan.VersionedSource;
import dev.firn.engine.spi.warehouse.Workspace;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Operation;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

/** The sources of one refresh that have {@linkplain LostFiles lost files}. There are usually none. */
public final class LostSources {
    private final Map<String, LostFiles> lost = new HashMap<>();
    private final Set<String> names = new LinkedHashSet<>();
    private final Workspace workspace;

    /** The whole query must run. The message says why. */
    static final class Declined extends RuntimeException {
        private static final long serialVersionUID = 1;

        Declined(String why) {
            super(why);
        }
    }

    public LostSources(Workspace workspace) {
        this.workspace = workspace.embedded();
    }

    /**
     * Notes the files that a source has lost since a version, and returns its change as if they had never been there;
     * nothing if it cannot say which they are.
     */
    public Optional<DeltaDerivation.SourceChange> add(VersionedSource source, long since) {
        return source.lostSince(since, workspace).map(files -> {
            lost.put(source.objectId(), files);
            names.add(source.name());
            return new DeltaDerivation.SourceChange(files.kept(), files.changes());
        });
    }

    public boolean isEmpty() {
        return lost.isEmpty();
    }

    /** Does work that may use {@link AffectedPartitions}. If they are of no use, the reason goes to the alternative. */
    public <T> T attempt(Supplier<T> work, Function<String, T> otherwise) {
        String why;
        try {
            return work.get();
        } catch (Declined e) {
            why = e.getMessage();
        } catch (FirnException e) {
            if (lost.isEmpty() || !e.code().sqlState().startsWith("22")) {
                throw e;
            }
            // A key is also computed for rows that the query filters out first. If the error is the query's own, a
            // full run raises it again.
            why = "a key cannot be computed for every file or row";
        }
        return otherwise.apply("Files of " + String.join(" and ", names)
                + " were removed or overwritten, so their rows cannot be read, and " + why);
    }

    /** Tells whether a lost file passes the conditions of any scan in a plan. */
    public boolean affects(Plan plan) {
        return scans(plan).stream().anyMatch(scan -> !first(files(scan), 1).isEmpty());
    }

    /** Returns a plan's scans of these sources. */
    List<Plan.Scan> scans(Plan plan) {
        List<Plan.Scan> scans = new ArrayList<>();
        if (!lost.isEmpty()) {
            Plans.walk(plan, each -> {
                if (each instanceof Plan.Scan scan
                        && scan.relation() instanceof VersionedSource source
                        && lost.containsKey(source.objectId())) {
                    scans.add(scan);
                }
            });
        }
        return scans;
    }

    /** Returns the lost files that one of the {@link #scans} read, with those of its columns that hold for a whole file. */
    Plan files(Plan.Scan scan) {
        LostFiles files = Objects.requireNonNull(lost.get(((VersionedSource) scan.relation()).objectId()));
        List<Assignment> values = new ArrayList<>(List.of(Assignment.of("FILE", Exprs.TRUE)));
        for (int i = 0; i < scan.ordinals().size(); i++) {
            int index = files.ordinals().indexOf(scan.ordinals().get(i));
            if (index >= 0) {
                values.add(new Assignment(
                        scan.output().get(i), files.files().output().get(index).reference()));
            }
        }
        Plan rows = new Plan.Project(files.files(), values);
        return Plans.filter(
                rows,
                Exprs.and(scan.pruning().stream()
                        .filter(term -> follows(term, rows.output()))
                        .toList()));
    }

    /** Tells whether an expression always has the same value where these columns do. */
    static boolean follows(Expr value, List<Column> columns) {
        return columns.containsAll(Exprs.columns(value))
                && !Exprs.hasSubquery(value)
                && Exprs.determinism(value) == Operation.Determinism.IMMUTABLE;
    }

    List<Row> first(Plan rows, int count) {
        return workspace
                .query(new Plan.Sort(rows, List.of(), OptionalLong.of(count), 0))
                .toList();
    }
}
