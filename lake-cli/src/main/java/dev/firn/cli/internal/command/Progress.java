package dev.firn.cli.internal.command;

import java.io.PrintWriter;
import java.time.Duration;
import java.util.Locale;
import java.util.Timer;
import java.util.TimerTask;

/** Times a statement and, on a terminal, shows how long it has been running. */
final class Progress implements AutoCloseable {
    private static final long TICK_MILLIS = 1000;
    private static final String ERASE_LINE = "\r\033[K";

    private final PrintWriter err;
    private final long start = System.nanoTime();
    private final Timer timer = new Timer("firn-progress", true);
    private boolean shown;
    private boolean closed;

    Progress(PrintWriter err, boolean visible) {
        this.err = err;
        if (visible) {
            TimerTask tick = new TimerTask() {
                @Override
                public void run() {
                    show();
                }
            };
            timer.scheduleAtFixedRate(tick, TICK_MILLIS, TICK_MILLIS);
        }
    }

    String elapsed() {
        return String.format(Locale.ROOT, "%.3f s", (System.nanoTime() - start) / 1e9);
    }

    private synchronized void show() {
        if (!closed) {
            err.print(ERASE_LINE + "Running for "
                    + Duration.ofNanos(System.nanoTime() - start).toSeconds() + " s. Ctrl-C cancels.");
            err.flush();
            shown = true;
        }
    }

    /** Keeps the line free while something else prints. */
    synchronized void hideDuring(Runnable printing) {
        if (shown) {
            err.print(ERASE_LINE);
            err.flush();
            shown = false;
        }
        printing.run();
    }

    @Override
    public void close() {
        timer.cancel();
        hideDuring(() -> closed = true);
    }
}
