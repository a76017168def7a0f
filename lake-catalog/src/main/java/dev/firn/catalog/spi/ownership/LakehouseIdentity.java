package dev.firn.catalog.spi.ownership;

import dev.firn.api.ErrorCode;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.staging.Staging;
import dev.firn.volume.spi.DeletionProof;
import java.util.List;
import java.util.Optional;

/**
 * What tells a lakehouse from its copies. Each folder records the id of its owner, which alone deletes there. A
 * metastore that is opened at another place gets a new id, and so leaves the inherited files to the original.
 *
 * @param id twelve hexadecimal digits
 * @param inherited the ids of the integrations and stages that it came with, whose catalogs, queues and incoming files
 *     are the original's
 */
public record LakehouseIdentity(String id, Place place, List<String> inherited) {
    /** The remedy for every error that says a file or an integration belongs to another identity. */
    public static final String REMEDY =
            "If this lakehouse has taken the original's place, and no other copy is in use, run SELECT SYSTEM$CLAIM_FILES().";

    /** The reason for keeping a file that may belong to another identity. */
    public static final String NOT_OWNED = "it may belong to the lakehouse that this one was copied or restored from";

    private static final String KEY = "identity";
    private static final String SUBJECT = "The lakehouse";

    /**
     * Where the metastore physically was when it got this identity.
     *
     * @param address how it was reached, which one site may have several of
     * @param fingerprint what the storage gives each metastore anew, and copying does not carry over
     */
    public record Place(String address, String fingerprint) {}

    public static LakehouseIdentity of(Staging staging) {
        return find(staging).orElseThrow();
    }

    public static Optional<LakehouseIdentity> find(Staging staging) {
        return staging.get(KEY, LakehouseIdentity.class);
    }

    /** Returns the proof for the files in a folder with this recorded owner. */
    public DeletionProof ownership(Optional<String> owner) {
        return DeletionProof.that(any -> owner.equals(Optional.of(id)), NOT_OWNED);
    }

    /** Returns the proof that the original does not wait for the files of an external stage. */
    public DeletionProof ownershipOfStage(String stageId) {
        return DeletionProof.that(any -> !inherited.contains(stageId), NOT_OWNED);
    }

    /** Fails if an integration leads to a catalog or a queue that the original may still use. */
    public void requireOwn(CatalogObject<?> integration) {
        if (inherited.contains(integration.id())) {
            throw integration
                    .error(
                            ErrorCode.INVALID_STATE,
                            "is left to the lakehouse that this one was copied or restored from")
                    .withRemedy(REMEDY);
        }
    }

    /** Stages that the integrations and stages that it came with are this lakehouse's own. */
    public void claimInherited(Staging staging) {
        new LakehouseIdentity(id, place, List.of()).store(staging);
    }

    /** Stages this as the lakehouse's identity. */
    public void store(Staging staging) {
        staging.put(KEY, this, SUBJECT);
    }
}
