package dev.firn.statement.spi.ddl;

import dev.firn.api.ErrorCode;
import dev.firn.sql.spi.syntax.Options;
import dev.firn.volume.spi.location.AssumedRole;
import dev.firn.volume.spi.location.Credentials;
import dev.firn.volume.spi.location.Encryption;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The options by which volumes and stages say how to reach their storage. */
public final class StorageOptions {
    public static final String ROLE = "STORAGE_AWS_ROLE_ARN";
    public static final String EXTERNAL_ID = "STORAGE_AWS_EXTERNAL_ID";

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

    /** Reads {@code STORAGE_AWS_ROLE_ARN = '...' [STORAGE_AWS_EXTERNAL_ID = '...']}. */
    public static Optional<AssumedRole> role(Options options) {
        return role(options, Optional.empty());
    }

    /** As the other, but what the options leave out is taken from an earlier role. */
    public static Optional<AssumedRole> role(Options options, Optional<AssumedRole> old) {
        Optional<String> arn = options.text(ROLE).or(() -> old.map(AssumedRole::arn));
        Optional<String> externalId = options.text(EXTERNAL_ID).or(() -> old.map(AssumedRole::externalId));
        if (arn.isEmpty() && externalId.isPresent()) {
            throw options.invalid(EXTERNAL_ID, "needs " + ROLE);
        }
        return arn.map(name -> new AssumedRole(name, externalId.orElse(null)));
    }

    /** Reads {@code ENCRYPTION = (TYPE = '...' [KMS_KEY_ID = '...'])}. The type NONE leaves it to the bucket. */
    public static Optional<Encryption> encryption(Options options) {
        return options.group("ENCRYPTION").flatMap(encryption -> {
            encryption.unsupported("MASTER_KEY");
            String type = encryption.keyword("TYPE").orElseThrow(() -> encryption.missing("TYPE"));
            Optional<Encryption> wanted = switch (type) {
                case "NONE" -> Optional.empty();
                case "AWS_SSE_S3", "AWS_SSE_KMS" ->
                    Optional.of(new Encryption(
                            Encryption.Type.valueOf(type),
                            encryption.text("KMS_KEY_ID").orElse(null)));
                case "AWS_CSE", "AZURE_CSE", "GCS_SSE_KMS" ->
                    throw ErrorCode.UNSUPPORTED
                            .error("Encryption of type " + type + " is not supported")
                            .at(encryption.position("TYPE"))
                            .withRemedy("Set default encryption on the bucket.");
                default -> throw encryption.invalid("TYPE", "must be 'AWS_SSE_S3', 'AWS_SSE_KMS' or 'NONE'");
            };
            encryption.finish();
            return wanted;
        });
    }

    /** Writes keys that only name variables, and says that any others are left out. */
    public static void write(@Nullable Credentials keys, DdlWriter ddl) {
        if (keys == null) {
            return;
        } else if (!Stream.of(keys.secretKey(), keys.token())
                .filter(Objects::nonNull)
                .allMatch(Credentials::isReference)) {
            ddl.withheld("CREDENTIALS");
            return;
        }
        ddl.option(
                "CREDENTIALS",
                DdlWriter.group(inside -> inside.option("AWS_KEY_ID", keys.keyId())
                        .option("AWS_SECRET_KEY", keys.secretKey())
                        .option("AWS_TOKEN", keys.token())));
    }

    public static void write(@Nullable AssumedRole role, DdlWriter ddl) {
        if (role != null) {
            ddl.option(ROLE, role.arn()).option(EXTERNAL_ID, role.externalId());
        }
    }

    public static void write(@Nullable Encryption encryption, DdlWriter ddl) {
        if (encryption != null) {
            ddl.option(
                    "ENCRYPTION",
                    DdlWriter.group(
                            inside -> inside.option("TYPE", encryption.type().name())
                                    .option("KMS_KEY_ID", encryption.kmsKeyId())));
        }
    }
}
