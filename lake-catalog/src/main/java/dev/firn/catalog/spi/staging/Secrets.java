package dev.firn.catalog.spi.staging;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.volume.spi.location.Credentials;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import javax.crypto.Cipher;
import javax.crypto.SecretKey;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.PBEKeySpec;
import javax.crypto.spec.SecretKeySpec;

/** Encrypts literal secrets for the metastore, with AES-GCM under a key derived from a passphrase. */
public final class Secrets {
    private static final String SEALED = "aes1:";
    private static final int SALT_BYTES = 16;
    private static final int NONCE_BYTES = 12;
    private static final int TAG_BITS = 128;
    private static final int ITERATIONS = 100_000;

    private final SecureRandom random = new SecureRandom();
    private final Map<String, SecretKey> keysBySalt = new HashMap<>();
    private final Passphrase passphrase;

    private interface Passphrase {
        String get(boolean mayCreate) throws IOException;
    }

    private Secrets(Passphrase passphrase) {
        this.passphrase = passphrase;
    }

    /** Uses a passphrase, such as the value of {@code FIRN_SECRET_KEY}. */
    public static Secrets withKey(String passphrase) {
        return new Secrets(mayCreate -> passphrase);
    }

    /** Has no key, and so takes references to environment variables only. */
    public static Secrets withoutKey() {
        return new Secrets(mayCreate -> {
            throw ErrorCode.INVALID_STATE
                    .error("A literal secret cannot be stored or read, as this lakehouse was opened without a key")
                    .withRemedy("Give every process the same FIRN_SECRET_KEY, or write the secret as 'env:NAME'.");
        });
    }

    /** Uses the passphrase in a file, which is made, for its owner's eyes only, when the first secret is stored. */
    public static Secrets withKeyFile(Path file) {
        return new Secrets(mayCreate -> {
            if (mayCreate && !Files.exists(file)) {
                createKeyFile(file.toAbsolutePath());
            }
            String passphrase = Files.readString(file).strip();
            if (passphrase.isEmpty()) {
                throw ErrorCode.INVALID_STATE
                        .error("The key file " + file + " is empty")
                        .withRemedy("Restore it from a backup. Or delete it, and give the stored secrets again.");
            }
            return passphrase;
        });
    }

    private static void createKeyFile(Path file) throws IOException {
        byte[] key = new byte[32];
        new SecureRandom().nextBytes(key);
        // A temporary file is private, and linking it is atomic: of two racing processes, both use the winner's key.
        Path draft = Files.createTempFile(file.resolveSibling("."), ".key", null);
        try {
            Files.writeString(draft, HexFormat.of().formatHex(key), StandardOpenOption.WRITE, StandardOpenOption.SYNC);
            Files.createLink(file, draft);
        } catch (FileAlreadyExistsException e) {
            if (!Files.isRegularFile(file)) {
                throw e;
            }
        } finally {
            Files.delete(draft);
        }
    }

    /** Returns a secret as it is stored. A reference to an environment variable stays as it is. */
    synchronized String seal(String secret) {
        if (Credentials.isReference(secret)) {
            return secret;
        }
        // Deriving a key is slow on purpose, so one that is at hand is used again.
        byte[] salt = keysBySalt.keySet().stream()
                .findFirst()
                .map(HexFormat.of()::parseHex)
                .orElseGet(() -> randomBytes(SALT_BYTES));
        byte[] nonce = randomBytes(NONCE_BYTES);
        try {
            byte[] body = cipher(Cipher.ENCRYPT_MODE, salt, nonce).doFinal(secret.getBytes(UTF_8));
            ByteBuffer sealed = ByteBuffer.allocate(SALT_BYTES + NONCE_BYTES + body.length);
            return SEALED
                    + Base64.getEncoder()
                            .encodeToString(
                                    sealed.put(salt).put(nonce).put(body).array());
        } catch (GeneralSecurityException | IOException e) {
            throw failure("A secret cannot be stored, as no key can be made for it", e);
        }
    }

    synchronized String unseal(String stored) {
        if (!stored.startsWith(SEALED)) {
            return stored;
        }
        ByteBuffer sealed = ByteBuffer.wrap(Base64.getDecoder().decode(stored.substring(SEALED.length())));
        byte[] salt = new byte[SALT_BYTES];
        byte[] nonce = new byte[NONCE_BYTES];
        byte[] body = new byte[sealed.get(salt).get(nonce).remaining()];
        sealed.get(body);
        try {
            return new String(cipher(Cipher.DECRYPT_MODE, salt, nonce).doFinal(body), UTF_8);
        } catch (GeneralSecurityException | IOException e) {
            throw failure("A stored secret cannot be decrypted, as its key is missing or different", e);
        }
    }

    private Cipher cipher(int mode, byte[] salt, byte[] nonce) throws GeneralSecurityException, IOException {
        String saltText = HexFormat.of().formatHex(salt);
        SecretKey key = keysBySalt.get(saltText);
        if (key == null) {
            char[] phrase = passphrase.get(mode == Cipher.ENCRYPT_MODE).toCharArray();
            SecretKey derived = SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256")
                    .generateSecret(new PBEKeySpec(phrase, salt, ITERATIONS, 256));
            key = new SecretKeySpec(derived.getEncoded(), "AES");
            keysBySalt.put(saltText, key);
        }
        Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
        cipher.init(mode, key, new GCMParameterSpec(TAG_BITS, nonce));
        return cipher;
    }

    private byte[] randomBytes(int count) {
        byte[] bytes = new byte[count];
        random.nextBytes(bytes);
        return bytes;
    }

    private static FirnException failure(String problem, Exception cause) {
        return ErrorCode.INVALID_STATE
                .error(problem)
                .withRemedy("Give every process of the lakehouse the same FIRN_SECRET_KEY, or the same key file.")
                .causedBy(cause);
    }
}
