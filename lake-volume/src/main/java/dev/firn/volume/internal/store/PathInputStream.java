package dev.firn.volume.internal.store;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import org.apache.iceberg.io.SeekableInputStream;

/** A buffered, seekable stream over a local file. Iceberg's own asks the system for every single byte. */
final class PathInputStream extends SeekableInputStream {
    private final FileChannel channel;
    private final ByteBuffer buffer = ByteBuffer.allocate(8192).limit(0);

    PathInputStream(Path file) throws IOException {
        this.channel = FileChannel.open(file);
    }

    @Override
    public long getPos() throws IOException {
        return channel.position() - buffer.remaining();
    }

    @Override
    public void seek(long position) throws IOException {
        buffer.limit(0);
        channel.position(position);
    }

    @Override
    public int read() throws IOException {
        return fill() ? buffer.get() & 0xff : -1;
    }

    @Override
    public int read(byte[] bytes, int offset, int count) throws IOException {
        if (count == 0) {
            return 0;
        } else if (!buffer.hasRemaining() && count >= buffer.capacity()) {
            return channel.read(ByteBuffer.wrap(bytes, offset, count));
        } else if (!fill()) {
            return -1;
        }
        int taken = Math.min(count, buffer.remaining());
        buffer.get(bytes, offset, taken);
        return taken;
    }

    private boolean fill() throws IOException {
        if (!buffer.hasRemaining()) {
            channel.read(buffer.clear());
            buffer.flip();
        }
        return buffer.hasRemaining();
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }
}
