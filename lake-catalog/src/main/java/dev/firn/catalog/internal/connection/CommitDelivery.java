package dev.firn.catalog.internal.connection;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.catalog.spi.metastore.Metastore.Outcome;
import java.util.Objects;
import java.util.Optional;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/**
 * Sends a proposal until its outcome is known. No answer of the catalog but success is believed: a proxy may fail a
 * commit that landed, and a client's own retry may be refused because its first try got through. So after any failure
 * the table itself is asked for {@link CommitEvidence}.
 */
public final class CommitDelivery {
    private static final int MAX_FAILURES = 3;
    private static final int MAX_SENDS = 20;

    private final CatalogConnection connection;
    private final CommitProposal proposal;
    private final Senders senders;
    private boolean inFlight;
    private boolean onlyRefused = true;
    private int failures;
    private @Nullable RuntimeException last;

    /** Who else sends a proposal. One that is shared is refused only when nobody can land it. */
    public enum Senders {
        NOBODY,
        /** Other processes may have sent it, or may yet. */
        SHARED,
        /** As SHARED, and a request has had no clear answer. */
        UNANSWERED
    }

    public CommitDelivery(CatalogConnection connection, CommitProposal proposal, Senders senders) {
        this.connection = connection;
        this.proposal = proposal;
        this.senders = senders;
    }

    /**
     * Returns the outcome, which is final.
     *
     * @param seen the table, if it has just been loaded
     * @throws FirnException with COMMIT_UNKNOWN if a request may have landed, or may yet; with another code, none that
     *     this delivery made has
     */
    public Outcome run(Optional<CatalogConnection.Loaded> seen) {
        Optional<CatalogConnection.Loaded> table = seen.or(this::look);
        boolean shared = senders != Senders.NOBODY;
        // A marker is for a commit that may be looked for much later, or in a table that keeps no history.
        boolean marked = shared
                || proposal.snapshots().isEmpty()
                || table.filter(found -> found.metadata().previousFiles().isEmpty())
                        .isPresent();
        CommitEvidence evidence = new CommitEvidence(connection, proposal, marked);
        for (int sends = 0; ; sends++) {
            Optional<TableMetadata> metadata = table.map(CatalogConnection.Loaded::metadata);
            if (hasLanded(evidence.weigh(table))) {
                return Outcome.DONE;
            } else if (!((shared || inFlight) ? proposal.fits(metadata) : proposal.isBasedOn(metadata))) {
                return Outcome.REFUSED;
            } else if (failures >= MAX_FAILURES || sends == MAX_SENDS) {
                throw inFlight ? unknown(explained()) : explained();
            } else if (send(table, marked)) {
                return Outcome.DONE;
            }
            table = look();
        }
    }

    /** Tells whether the catalog has turned down each request of this delivery, of which there was at least one. */
    public boolean wasRefused() {
        return last != null && onlyRefused;
    }

    private boolean hasLanded(CommitEvidence.Verdict verdict) {
        if (verdict == CommitEvidence.Verdict.UNKNOWN && wasRefused()) {
            throw explained();
        } else if (verdict == CommitEvidence.Verdict.UNKNOWN
                || (verdict == CommitEvidence.Verdict.TABLE_GONE && (inFlight || senders == Senders.UNANSWERED))) {
            throw unknown(ErrorCode.COMMIT_UNKNOWN.error(
                    "The table has changed since, and has no history left that would tell"));
        }
        return verdict == CommitEvidence.Verdict.LANDED;
    }

    private boolean send(Optional<CatalogConnection.Loaded> table, boolean marked) {
        boolean sent = false;
        try {
            CatalogConnection.Loaded target = table.orElseGet(this::stage);
            TableMetadata next = proposal.applyTo(target.metadata(), marked);
            sent = true;
            target.operations()
                    .commit(table.map(CatalogConnection.Loaded::metadata).orElse(null), next);
            return true;
        } catch (RuntimeException e) {
            last = e;
            boolean conflict = CatalogErrors.isConflict(e);
            boolean refused = !conflict && CatalogErrors.isFinal(e);
            onlyRefused &= refused;
            inFlight |= sent && !conflict && !refused;
            if (!conflict) {
                // The same request would be refused again, unless it comes with a new token.
                failures += refused && !CatalogErrors.isAboutSignIn(e) ? MAX_FAILURES : 1;
            }
            return false;
        }
    }

    private CatalogConnection.Loaded stage() {
        TableMetadata first = proposal.firstMetadata().orElseThrow();
        return connection.stage(proposal.address().identifier(), first, Optional.of(first.location()));
    }

    private Optional<CatalogConnection.Loaded> look() {
        try {
            return connection.load(proposal.address().identifier());
        } catch (FirnException e) {
            throw onlyRefused ? e : unknown(e);
        }
    }

    private FirnException explained() {
        return connection.refusals().explain(Objects.requireNonNull(last));
    }

    private FirnException unknown(FirnException reason) {
        return ErrorCode.COMMIT_UNKNOWN
                .error("The catalog of " + connection.integration() + " failed during a commit to " + proposal.address()
                        + ", and cannot say whether it took effect. " + reason.problem())
                .withRemedy("No file was deleted. Look at the data before running the statement again.")
                .causedBy(reason);
    }
}
