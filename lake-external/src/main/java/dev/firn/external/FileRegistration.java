package dev.firn.external;

/**
 * What happened to one file when the registry of an external table was changed.
 *
 * @param file its path from the bucket's root
 * @param status the outcome
 * @param description the outcome as a sentence, with the reason for a failure
 */
public record FileRegistration(String file, Status status, String description) {
    /** An outcome. */
    public enum Status {
        /** It was not in the registry, and now is. */
        REGISTERED_NEW,
        /** It had changed, and the registry has the new version. */
        REGISTERED_UPDATE,
        /** The registry had this version already, or PATTERN leaves the file out. */
        REGISTER_SKIPPED,
        /** It does not exist, or its path gives no partition. */
        REGISTER_FAILED,
        /** It was in the registry, and no longer is. */
        UNREGISTERED,
        /** It was not in the registry. */
        UNREGISTER_FAILED
    }
}
