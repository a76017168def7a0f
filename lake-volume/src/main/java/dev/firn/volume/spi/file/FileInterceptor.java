package dev.firn.volume.spi.file;

import java.io.IOException;

/**
 * Sees every file operation of a lakehouse, from any thread, and may fail it by throwing. Tests count operations and
 * inject faults with it.
 */
@FunctionalInterface
public interface FileInterceptor {
    /** Lets everything pass. */
    FileInterceptor NONE = operation -> {};

    /** Called before the operation. If this throws, the operation does not happen. */
    void before(FileOperation operation) throws IOException;

    /** Called once the operation has taken effect. If this throws, the caller still sees a failure. */
    default void after(FileOperation operation) throws IOException {}
}
