package dev.firn.server.internal.http;

import dev.firn.api.FirnException;
import java.util.Map;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.NamespaceNotEmptyException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.UnprocessableEntityException;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.rest.responses.ErrorResponse;

/**
 * Failures as the REST protocol words them. A client deletes the files of a commit that was answered with a status
 * below 500, so whatever may have committed must have 500.
 */
public final class RestErrors {
    private static final Map<Class<?>, Integer> STATUS = Map.ofEntries(
            Map.entry(IllegalArgumentException.class, 400),
            Map.entry(NumberFormatException.class, 400),
            Map.entry(UnsupportedOperationException.class, 400),
            Map.entry(ValidationException.class, 400),
            Map.entry(ForbiddenException.class, 403),
            Map.entry(NoSuchNamespaceException.class, 404),
            Map.entry(NoSuchTableException.class, 404),
            Map.entry(AlreadyExistsException.class, 409),
            Map.entry(CommitFailedException.class, 409),
            Map.entry(NamespaceNotEmptyException.class, 409),
            Map.entry(UnprocessableEntityException.class, 422));

    private RestErrors() {}

    public static ErrorResponse of(RuntimeException failure) {
        if (failure instanceof FirnException firn) {
            return of(firn);
        }
        // Iceberg has no exception of its own for a type that the table's format version lacks.
        if (failure instanceof IllegalStateException
                && String.valueOf(failure.getMessage()).startsWith("Invalid schema for v")) {
            return error(400, "BadRequestException", String.valueOf(failure.getMessage()));
        }
        Integer status = STATUS.get(failure.getClass());
        return status == null
                ? error(500, "InternalServerErrorException", "Firn failed; see the server's log.")
                : error(status, failure.getClass().getSimpleName(), String.valueOf(failure.getMessage()));
    }

    private static ErrorResponse of(FirnException failure) {
        String message = failure.getMessage();
        return switch (failure.code()) {
            case OBJECT_NOT_FOUND -> error(404, "NoSuchWarehouseException", message);
            case NOT_AUTHORIZED -> error(403, "ForbiddenException", message);
            case OBJECT_EXISTS -> error(409, "AlreadyExistsException", message);
            case CONFLICT -> error(409, "CommitFailedException", message);
            case COMMIT_UNKNOWN -> error(500, "CommitStateUnknownException", message);
            case STORAGE_FAILURE, OUT_OF_RESOURCES, CANCELLED, INTERNAL ->
                error(500, "InternalServerErrorException", message);
            default -> error(400, "BadRequestException", message);
        };
    }

    private static ErrorResponse error(int status, String type, String message) {
        return ErrorResponse.builder()
                .responseCode(status)
                .withType(type)
                .withMessage(message)
                .build();
    }
}
