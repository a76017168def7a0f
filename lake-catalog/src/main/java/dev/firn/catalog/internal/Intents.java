package dev.firn.catalog.internal;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.catalog.internal.integration.Connection;
import dev.firn.catalog.internal.integration.Delivery;
import dev.firn.catalog.internal.integration.Integration;
import dev.firn.catalog.internal.integration.Proposal;
import dev.firn.catalog.internal.metastore.Change;
import dev.firn.catalog.internal.metastore.Condition;
import dev.firn.catalog.internal.metastore.Metastore.Outcome;
import dev.firn.catalog.internal.staging.Staging;
import dev.firn.catalog.internal.table.OutsideTables;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * Makes a commit to an outside catalog and one to the metastore, such as a dynamic table's rows and its frontier, take
 * effect both or neither.
 *
 * <p>The metastore first gets an intent that holds both, under the transaction's conditions. Then the catalog decides,
 * and the intent is carried out or withdrawn. Until then no other commit may depend on its keys. One that would, settles
 * the intent itself, by sending the same proposal; so a process that dies midway blocks nobody, and no clock is trusted.
 */
public final class Intents {
    private static final String PREFIX = "intent/";

    /** How many attempts at a commit wait for an intent that only its own process can finish. */
    private static final int PATIENCE = 40;

    private static final System.Logger LOG = System.getLogger(Intents.class.getName());

    private final Transaction transaction;
    private final Staging staging;

    /** Without a proposal, the catalog's part is a change of names, which the metastore only mirrors. */
    private record Intent(
            String id,
            Instant madeOn,
            boolean takenUp,
            Optional<Proposal> proposal,
            List<Change.Put> puts,
            List<Change.Delete> deletes,
            List<Change.Append> events) {
        static Intent of(Instant now, Optional<Proposal> proposal, List<Change> changes) {
            return new Intent(
                    UUID.randomUUID().toString(),
                    now,
                    false,
                    proposal,
                    only(Change.Put.class, changes),
                    only(Change.Delete.class, changes),
                    only(Change.Append.class, changes));
        }

        private static <T> List<T> only(Class<T> kind, List<Change> changes) {
            return changes.stream().filter(kind::isInstance).map(kind::cast).toList();
        }

        String key() {
            return PREFIX + id;
        }

        boolean bearsOn(Condition condition) {
            return Stream.concat(
                            puts.stream().map(Change.Put::key), deletes.stream().map(Change.Delete::key))
                    .anyMatch(condition::covers);
        }
    }

    Intents(Transaction transaction, Staging staging) {
        this.transaction = transaction;
        this.staging = staging;
    }

    /**
     * Makes one attempt at a commit, in the view that its conditions were worked out in.
     *
     * @param changes what must commit
     * @param records what only tells of the commit, and is not worth an intent
     */
    Outcome commit(
            List<Condition> conditions,
            List<Change> changes,
            List<? extends Change> records,
            int attempt,
            Instant now) {
        Optional<OutsideTables.Prepared> prepared = transaction.outside().prepare();
        Optional<Proposal> proposal = prepared.map(OutsideTables.Prepared::proposal);
        List<Runnable> errands = transaction.links().errands();
        if (settleBefore(conditions, proposal, attempt)) {
            return Outcome.REFUSED;
        }
        conditions.add(new Condition.NothingNewer(PREFIX, staging.view().version()));
        List<Change> all = Stream.concat(changes.stream(), records.stream()).toList();
        staging.releaseView();
        if (prepared.isEmpty() && errands.isEmpty()) {
            return staging.send(conditions, all);
        } else if (changes.isEmpty() && prepared.isPresent()) {
            Outcome outcome = deliver(prepared.get(), false);
            if (outcome == Outcome.DONE) {
                afterLanding(() -> staging.send(List.of(), all));
            }
            return outcome;
        }
        Intent intent = Intent.of(now, proposal, all);
        if (staging.send(
                        conditions,
                        List.of(new Change.Put(intent.key(), staging.json().write(intent))))
                == Outcome.REFUSED) {
            return Outcome.REFUSED;
        }
        return carryOut(intent, prepared, errands);
    }

    private Outcome carryOut(Intent intent, Optional<OutsideTables.Prepared> prepared, List<Runnable> errands) {
        Outcome outcome;
        try {
            errands.forEach(Runnable::run);
            outcome = prepared.map(commit -> deliver(commit, true)).orElse(Outcome.DONE);
        } catch (FirnException e) {
            if (e.code() == ErrorCode.COMMIT_UNKNOWN || withdrawUnlessTakenUp(intent)) {
                throw e;
            }
            throw ErrorCode.COMMIT_UNKNOWN
                    .error("The commit failed here, but another process has taken it up")
                    .withRemedy("Look at the data before running the statement again.")
                    .causedBy(e);
        }
        Outcome known = outcome;
        afterLanding(() -> finish(intent, known));
        return outcome;
    }

    private static Outcome deliver(OutsideTables.Prepared commit, boolean shared) {
        return new Delivery(commit.connection(), commit.proposal(), shared).run(commit.seen());
    }

    /** The catalog has decided, so nothing may be reported as failed. The intent stays for the next commit to settle. */
    private static void afterLanding(Runnable step) {
        try {
            step.run();
        } catch (FirnException e) {
            LOG.log(System.Logger.Level.WARNING, "A commit to an outside catalog is not recorded yet", e);
        }
    }

    private void finish(Intent intent, Outcome outcome) {
        List<Change> changes = new ArrayList<>(List.of(new Change.Delete(intent.key())));
        if (outcome == Outcome.DONE) {
            changes.addAll(intent.puts());
            changes.addAll(intent.deletes());
            changes.addAll(intent.events());
        }
        staging.send(List.of(new Condition.Present(intent.key())), changes);
    }

    private boolean withdrawUnlessTakenUp(Intent intent) {
        Optional<Staging.Versioned<Intent>> stored = staging.versioned(intent.key(), Intent.class);
        staging.releaseView();
        if (stored.isEmpty()) {
            return intent.proposal().isEmpty();
        }
        List<Condition> unchanged =
                List.of(new Condition.AtVersion(intent.key(), stored.get().version()));
        return !stored.get().value().takenUp()
                && staging.send(unchanged, List.of(new Change.Delete(intent.key()))) == Outcome.DONE;
    }

    /** Settles the intents that are in a commit's way, and tells whether there were any. */
    private boolean settleBefore(List<Condition> conditions, Optional<Proposal> proposal, int attempt) {
        List<Intent> blocking = staging.scan(PREFIX, Intent.class).stream()
                .filter(intent -> conditions.stream().anyMatch(intent::bearsOn)
                        || (proposal.isPresent()
                                && proposal.map(Proposal::address)
                                        .equals(intent.proposal().map(Proposal::address))))
                .toList();
        blocking.stream()
                .filter(intent -> intent.proposal().isPresent() || attempt > PATIENCE)
                .forEach(this::settle);
        return !blocking.isEmpty();
    }

    /** Settles the intents that were made before a time. */
    public void settleOlderThan(Instant time) {
        staging.scan(PREFIX, Intent.class).stream()
                .filter(intent -> intent.madeOn().isBefore(time))
                .forEach(this::settle);
    }

    /** Tells whether any commit waits to be settled. */
    public boolean any() {
        return !staging.view().scan(PREFIX).isEmpty();
    }

    private void settle(Intent intent) {
        Optional<Proposal> proposal = intent.proposal()
                .filter(sent -> transaction
                        .objects()
                        .find(Integration.KIND, sent.address().integration())
                        .isPresent());
        Optional<Connection> connection =
                proposal.map(sent -> transaction.outside().connect(sent.address()));
        staging.releaseView();
        if (proposal.isEmpty()) {
            finish(intent, Outcome.REFUSED);
            return;
        }
        // Marked as taken up first, after which its own process can no longer withdraw it.
        Intent takenUp = new Intent(
                intent.id(), intent.madeOn(), true, proposal, intent.puts(), intent.deletes(), intent.events());
        Change mark = new Change.Put(intent.key(), staging.json().write(takenUp));
        if (staging.send(List.of(new Condition.Present(intent.key())), List.of(mark)) == Outcome.DONE) {
            try {
                finish(intent, new Delivery(connection.orElseThrow(), proposal.get(), true).run(Optional.empty()));
            } catch (FirnException e) {
                throw ErrorCode.STORAGE_FAILURE
                        .error("An earlier commit to " + proposal.get().address()
                                + " must be settled first, and cannot be: " + e.problem())
                        .withRemedy("Nothing else was committed. Try again when the catalog works.")
                        .causedBy(e);
            }
        }
    }
}
