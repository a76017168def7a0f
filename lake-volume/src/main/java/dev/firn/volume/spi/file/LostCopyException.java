package dev.firn.volume.spi.file;

import java.io.IOException;

/** A local copy was deleted or changed while it was in use. The file itself is not in doubt, so work may start again. */
public final class LostCopyException extends IOException {
    private static final long serialVersionUID = 1;

    public LostCopyException() {
        super("its local copy was deleted or changed while it was in use");
    }
}
