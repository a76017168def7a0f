package dev.firn.catalog.spi.staging;

/** A literal or an {@code env:NAME} reference, which is encrypted wherever it is stored and never printed. */
public record Secret(String value) {
    @Override
    public String toString() {
        return "Secret[hidden]";
    }
}
