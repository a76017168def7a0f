package dev.firn.catalog.spi.external;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.spi.Lists;
import dev.firn.catalog.internal.connection.CatalogConnection;
import dev.firn.catalog.internal.connection.CommitDelivery;
import dev.firn.catalog.internal.connection.CommitDelivery.Senders;
import dev.firn.catalog.internal.connection.CommitProposal;
import dev.firn.catalog.internal.connection.NameChange;
import dev.firn.catalog.spi.CommitAttempt;
import dev.firn.catalog.spi.Participant;
import dev.firn.catalog.spi.Transaction;
import dev.firn.catalog.spi.integration.CatalogIntegration;
import dev.firn.catalog.spi.integration.TableAddress;
import dev.firn.catalog.spi.metastore.Change;
import dev.firn.catalog.spi.metastore.Condition;
import dev.firn.catalog.spi.metastore.Metastore.Outcome;
import dev.firn.catalog.spi.ownership.LakehouseIdentity;
import dev.firn.catalog.spi.staging.Staging;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes a commit to an external catalog and one to the metastore, such as a dynamic table's rows and its frontier, take
 * effect both or neither.
 *
 * <p>The metastore first gets an intent that holds both, under the transaction's conditions. Then the catalog decides,
 * and the intent is carried out or withdrawn. Until then no other commit may depend on the intent's keys. A commit that
 * needs them settles the intent itself, by sending the same proposal; so a process that dies midway blocks nobody, and no clock is trusted.
 */
public final class CommitIntents implements Participant, CommitAttempt.Sender {
    /** The name of the procedure that calls {@link #decide}. */
    public static final String PROCEDURE = "SYSTEM$SETTLE_CATALOG_COMMIT";

    private static final String PREFIX = "intent/";

    /** How many attempts at a commit wait for an intent that only its own process can finish. */
    private static final int PATIENCE = 40;

    private static final Logger LOG = LoggerFactory.getLogger(CommitIntents.class);

    private final Transaction transaction;
    private final Staging staging;

    /**
     * The catalog's part is a proposal, or changes of names, which the metastore only mirrors.
     *
     * @param senders how many have set out to send the proposal, less those who know that their requests took no effect
     */
    private record Intent(
            String id,
            Instant madeOn,
            int senders,
            Optional<CommitProposal> proposal,
            List<NameChange> names,
            List<Change.Put> puts,
            List<Change.Delete> deletes,
            List<Change.Append> events) {

        static Intent of(Instant now, Optional<CommitProposal> proposal, List<NameChange> names, List<Change> changes) {
            return new Intent(
                    UUID.randomUUID().toString(),
                    now,
                    1,
                    proposal,
                    names,
                    only(Change.Put.class, changes),
                    only(Change.Delete.class, changes),
                    only(Change.Append.class, changes));
        }

        Intent withSenders(int count) {
            return new Intent(id, madeOn, count, proposal, names, puts, deletes, events);
        }

        Optional<TableAddress> address() {
            return proposal.map(CommitProposal::address)
                    .or(() -> names.stream().map(NameChange::address).findFirst());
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

    /** A commit whose outcome is not recorded. */
    public record Unsettled(String id, TableAddress address, Instant madeOn) {}

    public CommitIntents(Transaction transaction) {
        this.transaction = transaction;
        this.staging = transaction.staging();
    }

    /** Returns the intents as a transaction sees them. */
    public static CommitIntents of(Transaction transaction) {
        return transaction.participant(CommitIntents.class);
    }

    /** Sends an attempt, in the view that its conditions were worked out in. Its records alone are not worth an intent. */
    @Override
    public Outcome send(CommitAttempt attempt) {
        List<Condition> conditions = attempt.conditions();
        List<Change> changes = attempt.changes();
        Optional<ExternallyManagedTables.Prepared> prepared =
                ExternallyManagedTables.of(transaction).prepare();
        Optional<CommitProposal> proposal = prepared.map(ExternallyManagedTables.Prepared::proposal);
        List<NameChange> names = LinkedDatabases.of(transaction).nameChanges();
        List<Runnable> nameRequests = new ArrayList<>();
        for (NameChange change : names) {
            CatalogConnection connection =
                    ExternallyManagedTables.of(transaction).connect(change.address());
            nameRequests.add(() -> change.send(connection));
        }
        List<TableAddress> addresses = Stream.concat(
                        proposal.map(CommitProposal::address).stream(),
                        names.stream().map(NameChange::address))
                .toList();
        if (settleBefore(conditions, addresses, attempt.number())) {
            return Outcome.REFUSED;
        }
        conditions.add(new Condition.NothingNewer(PREFIX, staging.view().version()));
        List<Change> all = Lists.concat(changes, attempt.records());
        staging.releaseView();
        if (prepared.isEmpty() && nameRequests.isEmpty()) {
            return staging.send(conditions, all);
        } else if (changes.isEmpty() && prepared.isPresent()) {
            Outcome outcome = deliver(prepared.get(), Senders.NOBODY);
            if (outcome == Outcome.DONE) {
                afterLanding(() -> staging.send(List.of(), all));
            }
            return outcome;
        }
        Intent intent = Intent.of(attempt.time(), proposal, names, all);
        if (staging.send(
                        conditions,
                        List.of(new Change.Put(intent.key(), staging.json().write(intent))))
                == Outcome.REFUSED) {
            return Outcome.REFUSED;
        }
        return carryOut(intent, prepared, nameRequests);
    }

    private Outcome carryOut(
            Intent intent, Optional<ExternallyManagedTables.Prepared> prepared, List<Runnable> nameRequests) {
        Outcome outcome;
        try {
            nameRequests.forEach(Runnable::run);
            outcome = prepared.map(commit -> deliver(commit, Senders.SHARED)).orElse(Outcome.DONE);
        } catch (FirnException e) {
            if (e.code() == ErrorCode.COMMIT_UNKNOWN || leave(intent, true)) {
                throw e;
            }
            throw ErrorCode.COMMIT_UNKNOWN
                    .error(e.problem() + ". But another process has taken the commit up")
                    .withRemedy("Look at the data before running the statement again.")
                    .causedBy(e);
        }
        Outcome known = outcome;
        afterLanding(() -> finish(intent, known));
        return outcome;
    }

    private static Outcome deliver(ExternallyManagedTables.Prepared commit, Senders senders) {
        return new CommitDelivery(commit.connection(), commit.proposal(), senders).run(commit.seen());
    }

    /** The catalog has decided, so nothing may be reported as failed. The intent stays for the next commit to settle. */
    private static void afterLanding(Runnable step) {
        try {
            step.run();
        } catch (FirnException e) {
            LOG.warn("A commit to an external catalog is not recorded yet", e);
        }
    }

    private Outcome finish(Intent intent, Outcome outcome) {
        List<Change> changes = new ArrayList<>(List.of(new Change.Delete(intent.key())));
        if (outcome == Outcome.DONE) {
            changes.addAll(intent.puts());
            changes.addAll(intent.deletes());
            changes.addAll(intent.events());
        }
        return staging.send(List.of(new Condition.Present(intent.key())), changes);
    }

    /**
     * Records that none of this process's requests took effect, and tells whether that was the end of the intent.
     *
     * @param withdraw whether the intent is to go, if no other sender is left
     */
    private boolean leave(Intent intent, boolean withdraw) {
        return count(intent, -1, withdraw)
                .map(before -> withdraw && before == 1)
                .orElse(intent.proposal().isEmpty());
    }

    /** Changes the number of an intent's senders, and returns what it was; nothing if the intent has been settled. */
    private Optional<Integer> count(Intent intent, int step, boolean withdrawIfNone) {
        while (true) {
            Optional<Staging.Versioned<Intent>> stored = staging.versioned(intent.key(), Intent.class);
            staging.releaseView();
            if (stored.isEmpty()) {
                return Optional.empty();
            }
            int before = stored.get().value().senders();
            Change change = withdrawIfNone && before + step == 0
                    ? new Change.Delete(intent.key())
                    : new Change.Put(intent.key(), staging.json().write(intent.withSenders(before + step)));
            Condition unchanged =
                    new Condition.AtVersion(intent.key(), stored.get().version());
            if (staging.send(List.of(unchanged), List.of(change)) == Outcome.DONE) {
                return Optional.of(before);
            }
        }
    }

    /** Settles the intents that are in a commit's way, and tells whether there were any. */
    private boolean settleBefore(List<Condition> conditions, List<TableAddress> addresses, int attempt) {
        List<Intent> blocking = staging.scan(PREFIX, Intent.class).stream()
                .filter(intent -> conditions.stream().anyMatch(intent::bearsOn)
                        || intent.address().filter(addresses::contains).isPresent())
                .toList();

        blocking.stream()
                .filter(intent -> intent.proposal().isPresent() || attempt > PATIENCE)
                .forEach(this::settle);
        return !blocking.isEmpty();
    }

    /** Settles the intents that were made before a time, and throws the first failure once all were tried. */
    public void settleOlderThan(Instant time) {
        List<FirnException> failures = new ArrayList<>();
        for (Intent intent : staging.scan(PREFIX, Intent.class)) {
            try {
                if (intent.madeOn().isBefore(time)) {
                    settle(intent);
                }
            } catch (FirnException e) {
                failures.add(e);
            }
        }
        if (!failures.isEmpty()) {
            throw failures.get(0);
        }
    }

    public List<Unsettled> unsettled() {
        return staging.scan(PREFIX, Intent.class).stream()
                .flatMap(intent ->
                        intent.address().map(address -> new Unsettled(intent.id(), address, intent.madeOn())).stream())
                .toList();
    }

    /** Takes a user's word for whether an intent's commit took effect, and records that at once. */
    public void decide(String id, boolean landed) {
        Optional<Intent> intent = staging.get(PREFIX + id, Intent.class);
        staging.releaseView();
        if (intent.isEmpty() || finish(intent.get(), landed ? Outcome.DONE : Outcome.REFUSED) == Outcome.REFUSED) {
            throw ErrorCode.OBJECT_NOT_FOUND
                    .error("No commit " + id + " waits to be settled")
                    .withRemedy("DESCRIBE CATALOG INTEGRATION lists those that do.");
        }
    }

    /** Tells whether any commit waits to be settled. */
    public boolean any() {
        return !staging.view().scan(PREFIX).isEmpty();
    }

    private void settle(Intent intent) {
        Optional<TableAddress> address = intent.address()
                .filter(found -> transaction
                        .objects()
                        .find(CatalogIntegration.KIND, found.integration())
                        .isPresent());
        try {
            // A copy of the lakehouse must not send an inherited intent, which the original may have withdrawn.
            address.ifPresent(found -> LakehouseIdentity.of(staging)
                    .requireOwn(transaction.objects().require(CatalogIntegration.KIND, found.integration())));
            Optional<CatalogConnection> connection = address.map(ExternallyManagedTables.of(transaction)::connect);
            staging.releaseView();
            if (connection.isEmpty()) {
                finish(intent, Outcome.REFUSED);
            } else if (intent.proposal().isPresent()) {
                takeUp(intent, intent.proposal().get(), connection.get());
            } else {
                // If the request lands later, the mirror follows it as it does another engine's.
                boolean landed = intent.names().stream().allMatch(change -> change.showsIn(connection.get()));
                finish(intent, landed ? Outcome.DONE : Outcome.REFUSED);
            }
        } catch (FirnException e) {
            throw (e.code() == ErrorCode.INVALID_STATE ? e.code() : ErrorCode.STORAGE_FAILURE)
                    .error("An earlier commit"
                            + address.map(found -> " to " + found).orElse("")
                            + " must be settled first, and cannot be: " + e.problem())
                    .withRemedy(
                            "Nothing else was committed. Try again when the catalog works. Or see whether the table "
                                    + "has that commit, and say so: SELECT " + PROCEDURE + "('" + intent.id()
                                    + "', TRUE or FALSE).")
                    .causedBy(e);
        }
    }

    /** Sends another process's proposal. It counts itself as a sender first, so the intent cannot be withdrawn meanwhile. */
    private void takeUp(Intent intent, CommitProposal proposal, CatalogConnection connection) {
        count(intent, 1, false).ifPresent(others -> {
            CommitDelivery delivery =
                    new CommitDelivery(connection, proposal, others > 0 ? Senders.UNANSWERED : Senders.SHARED);
            Outcome outcome;
            try {
                outcome = delivery.run(Optional.empty());
            } catch (FirnException e) {
                // A refusal of this request says nothing of those that others made.
                if (e.code() == ErrorCode.COMMIT_UNKNOWN || !leave(intent, delivery.wasRefused())) {
                    throw e;
                }
                return;
            }
            finish(intent, outcome);
        });
    }
}
