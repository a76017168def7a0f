package dev.firn.engine.internal.statement.catalog;

import dev.firn.api.ErrorCode;
import dev.firn.sql.internal.syntax.Options;
import dev.firn.volume.Credentials;
import java.util.Optional;

/** The options by which volumes and stages say how to reach their storage. */
public final class StorageOptions {
    private StorageOptions() {}

    /** Reads {@code CREDENTIALS = (AWS_KEY_ID = '...' AWS_SECRET_KEY = '...' [AWS_TOKEN = '...'])}. */
    public static Optional<Credentials> credentials(Options options) {
        return options.group("CREDENTIALS").map(keys -> {
            keys.unsupported("AWS_ROLE", "AZURE_SAS_TOKEN");
            Optional<String> id = keys.text("AWS_KEY_ID");
            Optional<String> secret = keys.text("AWS_SECRET_KEY");
            Optional<String> token = keys.text("AWS_TOKEN");
            keys.finish();
            return new Credentials(
                    id.orElseThrow(() -> keys.missing("AWS_KEY_ID")),
                    secret.orElseThrow(() -> keys.missing("AWS_SECRET_KEY")),
                    token.orElse(null));
        });
    }

    /** Takes {@code ENCRYPTION = (TYPE = 'NONE')}, and refuses any other. */
    public static void refuseEncryption(Options options) {
        options.group("ENCRYPTION").ifPresent(encryption -> {
            if (!encryption.keyword("TYPE").equals(Optional.of("NONE"))) {
                throw ErrorCode.UNSUPPORTED
                        .error("ENCRYPTION is not supported")
                        .at(options.position("ENCRYPTION"))
                        .withRemedy("Set default encryption on the bucket.");
            }
            encryption.finish();
        });
    }
}
