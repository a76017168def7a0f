package dev.firn.volume.spi.location;

import dev.firn.api.ErrorCode;
import org.jspecify.annotations.Nullable;

/**
 * How an S3 server is asked to encrypt the files that Firn writes.
 *
 * @param type who keeps the key
 * @param kmsKeyId the key for {@link Type#AWS_SSE_KMS}, or null for the account's default one
 */
public record Encryption(Type type, @Nullable String kmsKeyId) {
    /** A kind of server-side encryption. */
    public enum Type {
        /** Under keys that the server keeps. */
        AWS_SSE_S3,
        /** Under a key of the key management service. */
        AWS_SSE_KMS
    }

    /** Refuses a key that the type has no use for. */
    public Encryption {
        if (kmsKeyId != null && (type != Type.AWS_SSE_KMS || !kmsKeyId.matches("\\p{Graph}+"))) {
            throw ErrorCode.INVALID_OPTION.error("KMS_KEY_ID must be the id or ARN of a key, and needs AWS_SSE_KMS");
        }
    }
}
