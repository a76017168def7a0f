package dev.firn.runtime.internal.settings;

import dev.firn.api.ScalarFunction;
import java.time.Clock;
import java.util.List;

/**
 * Lets the public builder open a lakehouse without importing the implementation, which imports the public interfaces.
 */
public interface LakehouseOpener {
    /** Returns a {@code dev.firn.Lakehouse}, a type that this package cannot name without closing a cycle. */
    AutoCloseable open(String location, Settings settings, Clock clock, List<ScalarFunction> functions);

    /**
     * Returns the implementation. It is found by name in Firn's own class loader, so that neither a host's context class
     * loader nor a jar whose service files were not merged can hide it.
     */
    static LakehouseOpener load() {
        try {
            return Class.forName("dev.firn.runtime.internal.lake.OpenLakehouse$Opener")
                    .asSubclass(LakehouseOpener.class)
                    .getConstructor()
                    .newInstance();
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("A class of lake-runtime is missing", e);
        }
    }
}
