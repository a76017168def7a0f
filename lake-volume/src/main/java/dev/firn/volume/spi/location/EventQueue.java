package dev.firn.volume.spi.location;

import java.util.List;

/**
 * The receiving end of a queue on which a bucket announces changes to its files. A message that is not deleted is
 * delivered again. Safe for use by several threads.
 */
public interface EventQueue {
    /** One delivery of a message. The receipt identifies it to {@link #delete}. */
    record Delivery(String body, String receipt) {}

    /** Returns some of the waiting messages. The result is empty only if no message waits. */
    List<Delivery> receive();

    /** Deletes messages that one call of {@link #receive} returned. */
    void delete(List<Delivery> deliveries);
}
