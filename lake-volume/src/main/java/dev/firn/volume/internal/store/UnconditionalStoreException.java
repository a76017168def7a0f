package dev.firn.volume.internal.store;

import java.io.IOException;

/** A store cannot make a file on the condition that there is none, so it cannot settle a race between two writers. */
public final class UnconditionalStoreException extends IOException {
    private static final long serialVersionUID = 1;

    /** The reason completes the sentence "Cannot commit to X: ...". */
    public UnconditionalStoreException(String reason) {
        super(reason);
    }
}
