package dev.firn.runtime.spi;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Objects;

/** The version of Firn, which the build writes into a resource. */
public final class Version {
    public static final String TEXT = read();
    public static final int MAJOR = part(0);
    public static final int MINOR = part(1);

    private Version() {}

    private static String read() {
        try (InputStream in =
                Objects.requireNonNull(Version.class.getResourceAsStream("/dev/firn/runtime/internal/version.txt"))) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8).strip();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static int part(int index) {
        return Integer.parseInt(TEXT.split("\\.", -1)[index]);
    }
}
