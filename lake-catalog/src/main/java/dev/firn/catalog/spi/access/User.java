package dev.firn.catalog.spi.access;

import dev.firn.api.ErrorCode;
import dev.firn.catalog.spi.Transaction;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.ObjectKind;
import dev.firn.catalog.spi.object.Privilege;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A user, as stored.
 *
 * @param secondary whether all the user's roles are active from the start
 */
public record User(Optional<String> defaultRole, boolean secondary, boolean disabled, List<Token> tokens) {
    public static final ObjectKind<User> KIND = ObjectKind.of("USER", ObjectKind.Level.ACCOUNT, User.class)
            .granting(Privilege.MONITOR)
            .listedAt(80);
    public static final User NEW = new User(Optional.empty(), true, false, List.of());

    private static final Pattern SECRET = Pattern.compile("firn_([0-9a-f-]{36})_[0-9a-f]{64}");
    private static final SecureRandom RANDOM = new SecureRandom();

    /**
     * A bearer token. Its secret has 256 random bits, so a plain hash is as good as a slow one.
     *
     * @param role the only one that it gives, if it is restricted
     */
    public record Token(
            String name, String hash, Optional<String> role, Instant createdOn, Instant expiresAt, String comment) {}

    public User withTokens(List<Token> others) {
        return new User(defaultRole, secondary, disabled, others);
    }

    /** Returns a new secret, which says whose it is. */
    public static String newSecret(CatalogObject<User> user) {
        byte[] random = new byte[32];
        RANDOM.nextBytes(random);
        return "firn_" + user.id() + "_" + HexFormat.of().formatHex(random);
    }

    /** Tells whether a text has the form of a user's token, valid or not. */
    public static boolean isSecret(String text) {
        return SECRET.matcher(text).matches();
    }

    public static String hash(String secret) {
        try {
            return HexFormat.of()
                    .formatHex(MessageDigest.getInstance("SHA-256").digest(secret.getBytes(StandardCharsets.UTF_8)));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Returns the actor that a user starts as: in the default role if that is held, and else in PUBLIC. */
    public static Actor signIn(CatalogObject<User> user, Transaction transaction) {
        if (user.definition().disabled()) {
            throw user.error(ErrorCode.NOT_AUTHORIZED, "is disabled");
        }
        Actor actor = new Actor(
                Actor.Source.USER,
                user.name().last(),
                Roles.PUBLIC,
                user.definition().secondary());
        return user.definition()
                .defaultRole()
                .filter(Rights.of(transaction, actor).available()::contains)
                .map(actor::withRole)
                .orElse(actor);
    }

    /** Returns whom a token stands for, if it is valid now. */
    public static Optional<Actor> authenticate(String secret, Transaction transaction, Instant now) {
        Matcher parts = SECRET.matcher(secret);
        Optional<CatalogObject<User>> found =
                parts.matches() ? transaction.objects().byId(KIND, parts.group(1)) : Optional.empty();
        String hash = hash(secret);
        return found.filter(user -> !user.definition().disabled())
                .flatMap(user -> user.definition().tokens().stream()
                        .filter(token -> token.hash().equals(hash) && now.isBefore(token.expiresAt()))
                        .findFirst()
                        .flatMap(token -> restrict(signIn(user, transaction), token, transaction)));
    }

    private static Optional<Actor> restrict(Actor user, Token token, Transaction transaction) {
        return token.role().isEmpty()
                ? Optional.of(user)
                : token.role()
                        .filter(Rights.of(transaction, user).available()::contains)
                        .map(Actor::ofRole);
    }
}
