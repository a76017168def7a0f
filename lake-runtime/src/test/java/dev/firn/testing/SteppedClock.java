package dev.firn.testing;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;

/** A clock that starts at the present, and moves only when it is told to. */
public final class SteppedClock extends Clock {
    private volatile Instant now = Instant.now();
    private volatile Duration step = Duration.ZERO;

    /** Makes the clock move on by a step whenever it is read. */
    public void tick(Duration each) {
        step = each;
    }

    public void advance(Duration by) {
        now = now.plus(by);
    }

    @Override
    public Instant instant() {
        if (!step.isZero()) {
            advance(step);
        }
        return now;
    }

    @Override
    public ZoneId getZone() {
        return ZoneOffset.UTC;
    }

    @Override
    public Clock withZone(ZoneId zone) {
        throw new UnsupportedOperationException();
    }
}
