package dev.firn.catalog.internal.integration;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Name;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.BadRequestException;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.NamespaceNotEmptyException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.NotAuthorizedException;
import org.apache.iceberg.exceptions.RESTException;

/** Explains what an outside catalog throws. The catalog's own words are kept, as only it knows why; secrets are not. */
final class Refusals {
    private static final int MAX_QUOTED = 300;

    private final Name integration;
    private final List<String> secrets;

    Refusals(Name integration, List<String> secrets) {
        this.integration = integration;
        this.secrets = secrets;
    }

    /** Tells whether signing in again may help. Servers answer an expired token with 401, 403 or 419. */
    static boolean isAboutSignIn(Throwable thrown) {
        return thrown instanceof NotAuthorizedException
                || thrown instanceof ForbiddenException
                || (thrown instanceof RESTException
                        && String.valueOf(thrown.getMessage()).contains("code: 419"));
    }

    /** Tells whether the catalog has turned a request down, so that it cannot take effect later. */
    static boolean isFinal(Throwable thrown) {
        return isAboutSignIn(thrown)
                || thrown instanceof BadRequestException
                || thrown instanceof IllegalArgumentException
                || thrown instanceof UnsupportedOperationException
                || thrown instanceof NoSuchNamespaceException;
    }

    FirnException explain(Throwable thrown) {
        if (thrown instanceof FirnException known) {
            return known;
        } else if (thrown.getCause() instanceof FirnException known) {
            return known;
        }
        ErrorCode code = code(thrown);
        String verb = code == ErrorCode.STORAGE_FAILURE && !isFinal(thrown) ? " failed: " : " refused: ";
        return code.error("The catalog of " + integration + verb + quoted(thrown))
                .on(integration)
                .withRemedy(isAboutSignIn(thrown) ? "Check the integration's credentials, and what they may do." : "")
                .causedBy(thrown);
    }

    private static ErrorCode code(Throwable thrown) {
        if (thrown instanceof NoSuchTableException || thrown instanceof NoSuchNamespaceException) {
            return ErrorCode.OBJECT_NOT_FOUND;
        } else if (thrown instanceof AlreadyExistsException) {
            return ErrorCode.OBJECT_EXISTS;
        } else if (thrown instanceof NamespaceNotEmptyException) {
            return ErrorCode.OBJECT_IN_USE;
        }
        return thrown instanceof UnsupportedOperationException ? ErrorCode.UNSUPPORTED : ErrorCode.STORAGE_FAILURE;
    }

    private String quoted(Throwable thrown) {
        String text = Objects.requireNonNullElse(
                thrown.getMessage(), thrown.getClass().getSimpleName());
        if (thrown.getCause() instanceof IOException cause && cause.getMessage() != null) {
            text += " (" + cause.getMessage() + ")";
        }
        for (String secret : secrets) {
            text = text.replace(secret, "***");
        }
        text = text.lines().findFirst().orElse("").replaceFirst("\\.$", "");
        return text.substring(0, Math.min(text.length(), MAX_QUOTED));
    }
}
