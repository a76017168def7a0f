package dev.firn.volume.spi.location;

import dev.firn.api.ErrorCode;
import org.jspecify.annotations.Nullable;

/**
 * An AWS role to act as. Its temporary keys come from STS, and renewed before they expire.
 *
 * @param arn the role's name, such as {@code arn:aws:iam::123456789012:role/lake}
 * @param externalId what the role's trust policy asks of callers, or null if it asks nothing
 */
public record AssumedRole(String arn, @Nullable String externalId) {
    /** Checks that the role's name is an ARN. */
    public AssumedRole {
        if (!arn.matches("arn:\\S+")) {
            throw ErrorCode.INVALID_OPTION
                    .error("The role is not named by an ARN")
                    .withRemedy("Write arn:aws:iam::ACCOUNT:role/NAME.");
        }
    }
}
