package dev.firn.it.peer;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.ToLongFunction;
import java.util.regex.Pattern;

/** A proxy on loopback in front of MinIO or another server, which counts requests and bytes, and can hold each round trip back. */
public final class Meter implements AutoCloseable {
    private static final Pattern REQUEST = Pattern.compile("(GET|PUT|HEAD|POST|DELETE) /.*", Pattern.DOTALL);

    private final ServerSocket server = new ServerSocket(0, 100, InetAddress.getLoopbackAddress());
    private final AtomicLong requests = new AtomicLong();
    private final AtomicLong bytes = new AtomicLong();
    private volatile URI target;
    private final Set<Socket> clients = ConcurrentHashMap.newKeySet();
    private volatile long delayMillis;

    /** What went to and from the bucket. */
    public record Traffic(long requests, long bytes) {
        @Override
        public String toString() {
            return String.format(Locale.ROOT, "%d requests, %.2f MB", requests, bytes / 1e6);
        }
    }

    private interface Transfer {
        void run() throws IOException, InterruptedException;
    }

    public Meter() throws IOException {
        this(Minio.endpoint());
    }

    public Meter(URI target) throws IOException {
        this.target = target;
        inBackground(server, () -> {
            while (true) {
                connect(server.accept());
            }
        });
    }

    public String endpoint() {
        return "http://127.0.0.1:" + server.getLocalPort();
    }

    public Traffic measure(Runnable work) {
        reset();
        work.run();
        return traffic();
    }

    public void reset() {
        requests.set(0);
        bytes.set(0);
    }

    /** Returns what has passed since the last reset. */
    public Traffic traffic() {
        return new Traffic(requests.get(), bytes.get());
    }

    public void delay(long millis) {
        delayMillis = millis;
    }

    private void connect(Socket client) throws IOException {
        Socket minio = new Socket(target.getHost(), target.getPort());
        clients.add(client);
        client.setTcpNoDelay(true);
        minio.setTcpNoDelay(true);
        AtomicBoolean answered = new AtomicBoolean(true);
        inBackground(
                minio,
                () -> copy(client, minio, start -> {
                    if (!answered.getAndSet(false)) {
                        return 0;
                    } else if (REQUEST.matcher(start).matches()) {
                        requests.incrementAndGet();
                    }
                    return delayMillis;
                }));
        inBackground(
                client,
                () -> copy(minio, client, start -> {
                    answered.set(true);
                    return 0;
                }));
    }

    /** The function sees the start of each piece, and says for how many milliseconds to hold it. */
    private void copy(Socket from, Socket to, ToLongFunction<String> pause) throws IOException, InterruptedException {
        byte[] buffer = new byte[1 << 16];
        InputStream in = from.getInputStream();
        for (int count = in.read(buffer); count > 0; count = in.read(buffer)) {
            Thread.sleep(pause.applyAsLong(new String(buffer, 0, Math.min(count, 16), StandardCharsets.ISO_8859_1)));
            bytes.addAndGet(count);
            to.getOutputStream().write(buffer, 0, count);
        }
    }

    private static void inBackground(Closeable socket, Transfer transfer) {
        Thread thread = new Thread(() -> {
            try (socket) {
                transfer.run();
            } catch (IOException | InterruptedException e) {
                // One side has hung up, and closing tells the other.
            }
        });
        thread.setDaemon(true);
        thread.start();
    }

    /** Cuts every connection, and leads the next ones to another server. */
    public void redirect(URI other) throws IOException {
        target = other;
        for (Socket client : clients) {
            client.close();
        }
    }

    @Override
    public void close() throws IOException {
        server.close();
    }
}
