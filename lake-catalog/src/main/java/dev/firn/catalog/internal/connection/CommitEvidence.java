package dev.firn.catalog.internal.connection;

import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/**
 * Works out from a table's state whether a proposal that may have been sent has landed. That the proposal's snapshot is not listed proves
 * nothing: snapshots expire, and Nessie lists the current one only.
 */
final class CommitEvidence {
    /** Whether the proposal has taken effect so far. */
    enum Verdict {
        LANDED,
        NOT_LANDED,
        /** The table was dropped or renamed, and took the proof with it. */
        TABLE_GONE,
        UNKNOWN
    }

    private final CatalogConnection connection;
    private final CommitProposal proposal;
    private final boolean marked;

    /** The last argument says whether every request for the proposal carries its marker. */
    CommitEvidence(CatalogConnection connection, CommitProposal proposal, boolean marked) {
        this.connection = connection;
        this.proposal = proposal;
        this.marked = marked;
    }

    /** Reads files only if the table's metadata does not tell. */
    Verdict weigh(Optional<CatalogConnection.Loaded> found) {
        if (found.filter(table -> shows(table.metadata())).isPresent()) {
            return Verdict.LANDED;
        } else if (proposal.base().isEmpty()) {
            // The marker of a creation is never removed.
            return Verdict.NOT_LANDED;
        }
        CommitProposal.Base base = proposal.base().get();
        Optional<CommitProposal.Base> now = found.map(table -> CommitProposal.Base.of(table.metadata()));
        if (now.filter(state -> state.uuid().equals(base.uuid())).isEmpty()) {
            return Verdict.TABLE_GONE;
        } else if (now.get().equals(base)) {
            return Verdict.NOT_LANDED;
        }
        CatalogConnection.Loaded table = found.get();
        return bySequenceNumber(table.metadata())
                .or(() -> ifReadable(() -> byManifests(table)))
                .or(() -> byMarker(table.metadata()))
                .or(() -> ifReadable(() -> byMetadataLog(table, base)))
                .orElse(Verdict.UNKNOWN);
    }

    private boolean shows(TableMetadata table) {
        return CommitMarkers.has(proposal.id(), table)
                || table.snapshots().stream()
                        .anyMatch(snapshot -> isOwn(snapshot.snapshotId()) || isOwn(snapshot.parentId()))
                || proposal.firstMetadata()
                        .map(TableMetadata::uuid)
                        .filter(uuid -> uuid.equals(table.uuid()))
                        .isPresent();
    }

    private boolean isOwn(@Nullable Long snapshot) {
        return snapshot != null && proposal.snapshots().contains(snapshot);
    }

    /** A sequence number is given once, so the proposal's must be still free, or another snapshot's. */
    private Optional<Verdict> bySequenceNumber(TableMetadata table) {
        return proposal.sequenceNumber()
                .filter(own -> table.lastSequenceNumber() < own
                        || table.snapshots().stream().anyMatch(snapshot -> snapshot.sequenceNumber() == own))
                .map(own -> Verdict.NOT_LANDED);
    }

    /** A live manifest names the snapshot that added it, and that snapshot's sequence number. */
    private Optional<Verdict> byManifests(CatalogConnection.Loaded table) {
        Snapshot current = table.metadata().currentSnapshot();
        if (current == null || proposal.snapshots().isEmpty()) {
            return Optional.empty();
        }
        List<ManifestFile> manifests =
                current.allManifests(connection.volume(table).io());
        if (manifests.stream().anyMatch(manifest -> isOwn(manifest.snapshotId()))) {
            return Optional.of(Verdict.LANDED);
        }
        return proposal.sequenceNumber()
                .filter(own -> manifests.stream().anyMatch(manifest -> manifest.sequenceNumber() == own))
                .map(own -> Verdict.NOT_LANDED);
    }

    private Optional<Verdict> byMarker(TableMetadata table) {
        return marked && CommitMarkers.wouldKeep(proposal.marker(), table)
                ? Optional.of(Verdict.NOT_LANDED)
                : Optional.empty();
    }

    /** If the log reaches back to the base, one of the states since then shows the proposal, or it has not landed. */
    private Optional<Verdict> byMetadataLog(CatalogConnection.Loaded table, CommitProposal.Base base) {
        List<String> log = table.metadata().previousFiles().stream()
                .map(TableMetadata.MetadataLogEntry::file)
                .toList();
        int start = log.indexOf(base.metadataLocation());
        if (start < 0) {
            return Optional.empty();
        }
        FileIO io = connection.volume(table).io();
        return Optional.of(
                log.stream().skip(start + 1L).anyMatch(file -> shows(TableMetadataParser.read(io, file)))
                        ? Verdict.LANDED
                        : Verdict.NOT_LANDED);
    }

    /** Another engine may have deleted old files. */
    private static Optional<Verdict> ifReadable(Supplier<Optional<Verdict>> proof) {
        try {
            return proof.get();
        } catch (RuntimeException e) {
            return Optional.empty();
        }
    }
}
