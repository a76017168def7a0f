package dev.firn.catalog.internal.manifest;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of the manifests and lists that one commit wrote, while they are few. Reading them back needs no check, and
 * no wait for their upload. Thread-safe.
 */
final class WrittenFiles {
    private static final long MOST_BYTES = 1 << 20;

    private final Map<String, byte[]> contents = new ConcurrentHashMap<>();
    private final AtomicLong total = new AtomicLong();

    Optional<byte[]> bytes(String location) {
        return Optional.ofNullable(contents.get(location));
    }

    /** Returns a file that is written as the given one is, and is also kept here. */
    OutputFile keeping(OutputFile file) {
        return new OutputFile() {
            @Override
            public PositionOutputStream create() {
                return new Copying(file.create(), location());
            }

            @Override
            public PositionOutputStream createOrOverwrite() {
                return new Copying(file.createOrOverwrite(), location());
            }

            @Override
            public String location() {
                return file.location();
            }

            @Override
            public InputFile toInputFile() {
                return file.toInputFile();
            }
        };
    }

    private final class Copying extends PositionOutputStream {
        private final PositionOutputStream out;
        private final String location;
        private @Nullable ByteArrayOutputStream copy = new ByteArrayOutputStream();

        Copying(PositionOutputStream out, String location) {
            this.out = out;
            this.location = location;
        }

        @Override
        public long getPos() throws IOException {
            return out.getPos();
        }

        @Override
        public void write(int value) throws IOException {
            write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int count) throws IOException {
            out.write(bytes, offset, count);
            if (total.addAndGet(count) > MOST_BYTES) {
                copy = null;
            } else if (copy != null) {
                copy.write(bytes, offset, count);
            }
        }

        @Override
        public void close() throws IOException {
            out.close();
            if (copy != null) {
                byte[] bytes = copy.toByteArray();
                contents.put(location, bytes);
                ManifestCheck.trust(location, bytes);
                copy = null;
            }
        }
    }
}
