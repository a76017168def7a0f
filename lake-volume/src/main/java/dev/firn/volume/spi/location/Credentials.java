package dev.firn.volume.spi.location;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Name;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Keys for S3. Each is a literal, or {@code env:NAME} for the value that an environment variable has when the keys
 * are used.
 *
 * @param keyId the access key id
 * @param secretKey the secret access key
 * @param token the session token of temporary keys, else null
 */
public record Credentials(
        String keyId, String secretKey, @Nullable String token) {
    private static final String REFERENCE = "env:";

    /** Refuses an empty key. */
    public Credentials {
        if (keyId.isBlank() || secretKey.isBlank()) {
            throw ErrorCode.INVALID_OPTION
                    .error("Credentials need both AWS_KEY_ID and AWS_SECRET_KEY")
                    .withRemedy("Give both, or leave CREDENTIALS out to use the AWS default chain.");
        }
    }

    /** Returns keys without a session token. */
    public static Credentials of(String keyId, String secretKey) {
        return new Credentials(keyId, secretKey, null);
    }

    /** Tells whether a secret is written {@code env:NAME}. */
    public static boolean isReference(String secret) {
        return secret.startsWith(REFERENCE);
    }

    /** Tells whether any of the keys is written {@code env:NAME}. */
    public boolean readsEnvironment() {
        return isReference(keyId) || isReference(secretKey) || (token != null && isReference(token));
    }

    /** Returns these keys with each {@code env:NAME} replaced by that variable's value. */
    public Credentials resolve(Map<String, String> environment) {
        return map(value -> resolve(
                value,
                environment,
                variable -> ErrorCode.STORAGE_FAILURE.error(
                        "Environment variable " + variable + ", which the credentials name, is not set")));
    }

    /** Returns a secret of an object, such as an integration, with {@code env:NAME} replaced by that variable's value. */
    public static String resolve(String secret, Map<String, String> environment, Name owner) {
        return resolve(
                secret,
                environment,
                variable -> ErrorCode.INVALID_STATE
                        .error("Environment variable " + variable + ", which " + owner + " names, is not set")
                        .on(owner));
    }

    private static String resolve(
            String secret, Map<String, String> environment, Function<String, FirnException> unset) {
        if (!isReference(secret)) {
            return secret;
        }
        String variable = secret.substring(REFERENCE.length());
        String value = environment.getOrDefault(variable, "");
        if (value.isBlank()) {
            throw unset.apply(variable).withRemedy("Set it for this process.");
        }
        return value;
    }

    /** Returns these keys with a function, such as encryption, applied to each. */
    public Credentials map(UnaryOperator<String> function) {
        return new Credentials(
                function.apply(keyId), function.apply(secretKey), token == null ? null : function.apply(token));
    }

    @Override
    public String toString() {
        return "Credentials[hidden]";
    }
}
