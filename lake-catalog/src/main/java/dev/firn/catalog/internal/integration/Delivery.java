package dev.firn.catalog.internal.integration;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.catalog.internal.metastore.Metastore.Outcome;
import java.util.Objects;
import java.util.Optional;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.jspecify.annotations.Nullable;

/**
 * Sends a proposal until its outcome is known. No answer of the catalog but success is believed: a proxy may fail a
 * commit that landed, and a client's own retry may be refused because its first try got through. So after any failure
 * the table itself is asked.
 */
public final class Delivery {
    private static final int MAX_FAILURES = 3;
    private static final int MAX_SENDS = 20;

    private final Connection connection;
    private final Proposal proposal;
    private final boolean shared;
    private boolean inFlight;
    private int failures;
    private @Nullable RuntimeException last;

    /** A proposal is shared if other processes may send it too. It is then refused only when none of them can land it. */
    public Delivery(Connection connection, Proposal proposal, boolean shared) {
        this.connection = connection;
        this.proposal = proposal;
        this.shared = shared;
    }

    /**
     * Returns the outcome, which is final.
     *
     * @param seen the table, if it has just been loaded
     * @throws FirnException with COMMIT_UNKNOWN if a request may have landed, or may yet; with another code, none has
     */
    public Outcome run(Optional<Connection.Loaded> seen) {
        Optional<Connection.Loaded> table = seen.or(this::look);
        for (int sends = 0; ; sends++) {
            Optional<TableMetadata> metadata = table.map(Connection.Loaded::metadata);
            if (metadata.filter(proposal::hasLandedIn).isPresent()) {
                return Outcome.DONE;
            } else if (inFlight && metadata.isEmpty() && proposal.base().isPresent()) {
                throw unknown(Objects.requireNonNull(last));
            } else if (!((shared || inFlight) ? proposal.fits(metadata) : proposal.isBasedOn(metadata))) {
                return Outcome.REFUSED;
            } else if (last != null && (failures == MAX_FAILURES || sends == MAX_SENDS)) {
                throw inFlight ? unknown(last) : connection.refusals().explain(last);
            } else if (send(table)) {
                return Outcome.DONE;
            }
            table = look();
        }
    }

    private boolean send(Optional<Connection.Loaded> table) {
        boolean sent = false;
        try {
            Connection.Loaded target = table.orElseGet(this::stage);
            TableMetadata next = proposal.applyTo(target.metadata(), shared);
            sent = true;
            target.operations().commit(table.map(Connection.Loaded::metadata).orElse(null), next);
            return true;
        } catch (CommitFailedException | AlreadyExistsException e) {
            last = e;
        } catch (RuntimeException e) {
            inFlight |= sent && !Refusals.isFinal(e);
            failures++;
            last = e;
        }
        return false;
    }

    private Connection.Loaded stage() {
        TableMetadata first = TableMetadataParser.fromJson(proposal.created().orElseThrow());
        return connection.stage(proposal.address().identifier(), first, Optional.of(first.location()));
    }

    private Optional<Connection.Loaded> look() {
        try {
            return connection.load(proposal.address().identifier());
        } catch (FirnException e) {
            throw inFlight || (last != null && !Refusals.isFinal(last)) ? unknown(e) : e;
        }
    }

    private FirnException unknown(RuntimeException cause) {
        return ErrorCode.COMMIT_UNKNOWN
                .error("The catalog of " + connection.integration() + " failed during a commit to " + proposal.address()
                        + ", and cannot say whether it took effect")
                .withRemedy("No file was deleted. Look at the data before running the statement again.")
                .causedBy(cause);
    }
}
