package dev.firn.external.internal.notification;

import java.util.Optional;
import dev.firn.volume.internal.QueueAddress;
import dev.firn.catalog.internal.object.ObjectKind;
/**
 * What CREATE NOTIFICATION INTEGRATION stores: one way by which a bucket's events reach the lakehouse.
 *
 * @param queue absent if they come by webhook
 * @param pollSeconds between looks at the queue
 */
public record NotificationIntegration(boolean enabled, Optional<QueueAddress> queue, int pollSeconds) {
    public static final ObjectKind<NotificationIntegration> KIND =
            ObjectKind.of("NOTIFICATION INTEGRATION", ObjectKind.Level.ACCOUNT, NotificationIntegration.class);

    /** Where events come from. */
    enum Provider { AWS_SQS, WEBHOOK }

    Provider provider() {
        return queue.isPresent() ? Provider.AWS_SQS : Provider.WEBHOOK;
    }
}
