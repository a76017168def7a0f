package dev.firn.external.internal.notification;

import dev.firn.catalog.spi.object.ObjectKind;
import dev.firn.volume.spi.location.QueueAddress;
import java.util.Optional;

/**
 * What CREATE NOTIFICATION INTEGRATION stores: one way by which a bucket's events reach the lakehouse.
 *
 * @param queue absent if they come by webhook
 * @param pollSeconds between looks at the queue
 */
public record NotificationIntegration(boolean enabled, Optional<QueueAddress> queue, int pollSeconds) {
    public static final ObjectKind<NotificationIntegration> KIND = ObjectKind.integration(
                    "NOTIFICATION INTEGRATION", NotificationIntegration.class)
            .listedAt(60);

    String provider() {
        return queue.isPresent() ? "AWS_SQS" : "WEBHOOK";
    }
}
