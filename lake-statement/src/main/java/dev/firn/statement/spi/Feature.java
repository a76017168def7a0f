package dev.firn.statement.spi;

/** What one module adds to the language. The runtime installs each feature once for a lakehouse. */
public interface Feature {
    void install(Registry registry);
}
