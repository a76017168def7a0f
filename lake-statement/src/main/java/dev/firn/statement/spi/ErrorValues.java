package dev.firn.statement.spi;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.catalog.spi.Catalog;
import dev.firn.catalog.spi.Transaction;
import dev.firn.catalog.spi.access.Actor;
import dev.firn.catalog.spi.access.Rights;
import dev.firn.catalog.spi.access.ValueSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Removes a quoted value from an error if the user may not read the table or file that it came from. Every error of a statement passes
 * {@link #screen}, and every stored one {@link #shown}. Only the codes listed here may quote a value of a row or a file.
 */
public final class ErrorValues {
    private static final String WHY = "The value is shown only to a role that may read all that it can have come from";
    private static final Map<ErrorCode, String> WITHOUT_VALUE = Map.of(
            ErrorCode.INVALID_CAST, "A value cannot be converted to its type",
            ErrorCode.OUT_OF_RANGE, "A value is out of range for its type",
            ErrorCode.STRING_TOO_LONG, "A string is too long for its type",
            ErrorCode.INVALID_ARGUMENT, "A value is not valid where it is used",
            ErrorCode.MALFORMED_DATA, "A value or a record is malformed");

    private ErrorValues() {}

    /** Returns a statement's error as its session may see it. A cause is another library's text, and may quote anything. */
    public static FirnException screen(FirnException error, StatementReads reads, Actor reader, Catalog catalog) {
        boolean revealing = mayQuote(error.code())
                || (error.code() != ErrorCode.CANCELLED
                        && (error.getCause() != null || error.getSuppressed().length > 0));
        if (!revealing || mayRead(reads.behind(error), reader, catalog)) {
            return error;
        }
        return mayQuote(error.code())
                ? withoutValue(error).withRemedy(WHY + ".")
                : error.reworded(error.problem()).withRemedy(error.remedy().orElse(""));
    }

    public static boolean mayQuote(ErrorCode code) {
        return WITHOUT_VALUE.containsKey(code);
    }

    private static boolean mayRead(List<ValueSource> sources, Actor reader, Catalog catalog) {
        if (reader.equals(Actor.SYSTEM)
                || sources.stream().allMatch(source -> source.owner().equals(reader.role()))) {
            return true;
        }
        try (Transaction transaction = catalog.begin(reader.role())) {
            return Rights.of(transaction, reader).mayRead(Optional.of(sources));
        } catch (RuntimeException unknown) {
            return false;
        }
    }

    /** Returns an error that quotes no value. */
    public static FirnException withoutValue(FirnException error) {
        String problem = WITHOUT_VALUE.get(error.code());
        return problem == null ? error : error.reworded(problem);
    }

    /** Returns the message of a stored error as someone may see it. */
    public static String shown(ErrorCode code, String message, Optional<List<ValueSource>> sources, Rights reader) {
        return mayQuote(code) && !reader.mayRead(sources) ? withheld(code) : message;
    }

    /** Returns what stands for the message of an error whose value its reader may not see. */
    public static String withheld(ErrorCode code) {
        return WITHOUT_VALUE.get(code) + ". " + WHY;
    }
}
