package dev.firn.catalog.internal.connection;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Name;
import dev.firn.api.spi.Causes;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystemException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.BadRequestException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.NamespaceNotEmptyException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.NotAuthorizedException;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.exceptions.RESTException;
import org.apache.iceberg.exceptions.UnprocessableEntityException;
import org.apache.iceberg.exceptions.ValidationException;
import software.amazon.awssdk.awscore.exception.AwsServiceException;

/** Explains what an external catalog throws. The catalog's own words are kept, as only it knows why; secrets are not. */
final class CatalogErrors {
    private static final int MAX_QUOTED = 500;

    /** How Iceberg's REST client words a status that it has no exception for. */
    private static final Pattern REST_STATUS = Pattern.compile("Unable to process \\(code: (\\d{3})");

    /** How the AWS SDK words the answer to an attempt before its last. */
    private static final Pattern AWS_STATUS = Pattern.compile("Status Code: (\\d{3})");

    /** A server may repeat a request's Authorization header, whose token Firn did not store. */
    private static final Pattern AUTHORIZATION =
            Pattern.compile("(?i)\\b(Bearer |Basic |Signature=)[\\w.~+/=-]*[\\d.=_-][\\w.~+/=-]*");

    private static final List<Class<?>> REFUSALS = List.of(
            BadRequestException.class,
            IllegalArgumentException.class,
            UnsupportedOperationException.class,
            UnprocessableEntityException.class,
            ValidationException.class,
            NotFoundException.class,
            NoSuchTableException.class,
            NoSuchNamespaceException.class,
            NamespaceNotEmptyException.class);

    private final Name integration;
    private final List<String> secrets;

    CatalogErrors(Name integration, List<String> secrets) {
        this.integration = integration;
        this.secrets = secrets.stream()
                .filter(secret -> !secret.isEmpty())
                .flatMap(secret -> Stream.of(secret, URLEncoder.encode(secret, StandardCharsets.UTF_8)))
                .toList();
    }

    /** Tells whether signing in again may help. Servers answer an expired token with 401, 403 or 419. */
    static boolean isAboutSignIn(Throwable thrown) {
        return thrown instanceof NotAuthorizedException
                || thrown instanceof ForbiddenException
                || (thrown instanceof RESTException
                        && String.valueOf(thrown.getMessage()).contains("code: 419"));
    }

    /** Tells whether the catalog says that another commit came first. Iceberg says so of a failure of Glue's too. */
    static boolean isConflict(Throwable thrown) {
        return (thrown instanceof CommitFailedException || thrown instanceof AlreadyExistsException)
                && Causes.find(thrown, AwsServiceException.class)
                        .map(aws -> isRefusal(aws.statusCode()))
                        .orElse(true);
    }

    /** Tells whether the catalog has turned a request down, so that it cannot take effect later. */
    static boolean isFinal(Throwable thrown) {
        Optional<AwsServiceException> aws = Causes.find(thrown, AwsServiceException.class);
        if (aws.isPresent()) {
            // The SDK tries again by itself, and the last answer says nothing of the attempts before it.
            return isRefusal(aws.get().statusCode())
                    && Stream.of(aws.get().getSuppressed()).allMatch(attempt -> tellsOfRefusal(AWS_STATUS, attempt));
        } else if (thrown instanceof FirnException known) {
            return known.getCause() == null
                    ? known.code() != ErrorCode.STORAGE_FAILURE && known.code() != ErrorCode.COMMIT_UNKNOWN
                    : known.getCause() instanceof FileSystemException || isFinal(known.getCause());
        }
        return isAboutSignIn(thrown)
                || REFUSALS.stream().anyMatch(type -> type.isInstance(thrown))
                || (thrown instanceof RESTException && tellsOfRefusal(REST_STATUS, thrown));
    }

    private static boolean tellsOfRefusal(Pattern status, Throwable thrown) {
        Matcher found = status.matcher(String.valueOf(thrown.getMessage()));
        return found.find() && isRefusal(Integer.parseInt(found.group(1)));
    }

    /** With 408 and 499 a proxy gives up waiting, perhaps after it has passed the request on. */
    private static boolean isRefusal(int status) {
        return status / 100 == 4 && status != 408 && status != 499;
    }

    FirnException explain(Throwable thrown) {
        if (thrown instanceof FirnException known) {
            return known;
        } else if (thrown.getCause() instanceof FirnException known) {
            return known;
        }
        ErrorCode code = code(thrown);
        boolean refused = code != ErrorCode.STORAGE_FAILURE || isFinal(thrown);
        FirnException error = code.error(
                        "The catalog of " + integration + (refused ? " refused: " : " failed: ") + quoted(thrown))
                .on(integration)
                .withRemedy(isAboutSignIn(thrown) ? "Check the integration's credentials, and what they may do." : "");
        // A log prints the causes too.
        boolean secret = Causes.of(thrown)
                .map(cause -> String.valueOf(cause.getMessage()))
                .anyMatch(text -> !masked(text).equals(text));
        if (!secret) {
            return error.causedBy(thrown);
        }
        return error.causedBy(
                refused ? new BadRequestException("%s", quoted(thrown)) : new RESTException("%s", quoted(thrown)));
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

    /** Iceberg's own words for what Glue answers leave the reason out. */
    private String quoted(Throwable thrown) {
        Throwable source = Causes.find(thrown, AwsServiceException.class)
                .map(Throwable.class::cast)
                .orElse(thrown);
        String text = Objects.requireNonNullElse(
                source.getMessage(), source.getClass().getSimpleName());
        if (source.getCause() instanceof IOException cause && cause.getMessage() != null) {
            text += " (" + cause.getMessage() + ")";
        }
        text = masked(text).lines().findFirst().orElse("").replaceFirst("\\.$", "");
        // Glue repeats a long value before it says what is wrong with it.
        return text.length() <= MAX_QUOTED
                ? text
                : text.substring(0, MAX_QUOTED / 3) + " ... " + text.substring(text.length() - 2 * MAX_QUOTED / 3);
    }

    private String masked(String text) {
        for (String secret : secrets) {
            text = text.replace(secret, "***");
        }
        return AUTHORIZATION.matcher(text).replaceAll("$1***");
    }
}
