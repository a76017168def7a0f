package dev.firn.peers;

import org.apache.iceberg.rest.RESTCompatibilityKitCatalogTests;
import org.junit.platform.console.ConsoleLauncher;

/** The kit's catalog tests, with those switched on for which it has no setting. The arguments are JUnit's. */
public class Kit extends RESTCompatibilityKitCatalogTests {
    public static void main(String[] arguments) {
        Thread.currentThread().setContextClassLoader(Kit.class.getClassLoader());
        ConsoleLauncher.main(arguments);
    }

    @Override
    protected boolean supportsVariant() {
        return true;
    }

    @Override
    protected boolean supportsNamesWithSlashes() {
        return true;
    }
}
