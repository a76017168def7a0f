package dev.firn.external;

import dev.firn.api.ErrorCode;

/**
 * What a bad record does to a load or a query: the option ON_ERROR.
 *
 * @param limit for SKIP_FILE the number of errors at which a file is left out; for SKIP_PERCENT the share above which it is
 */
public record OnError(Action action, long limit) {
    /** The statement fails. */
    public static final OnError ABORT = new OnError(Action.ABORT_STATEMENT, 1);
    /** The record is left out. */
    public static final OnError CONTINUE = new OnError(Action.CONTINUE, 0);
    /** The record's whole file is left out. */
    public static final OnError SKIP_FILE = skipFileAt(1);

    /** What becomes of a file with a bad record. */
    public enum Action {
        ABORT_STATEMENT,
        CONTINUE,
        SKIP_FILE,
        SKIP_PERCENT
    }

    /** Checks that the limit suits the action. */
    public OnError {
        boolean valid = switch (action) {
            case ABORT_STATEMENT -> limit == 1;
            case CONTINUE -> limit == 0;
            case SKIP_FILE -> limit >= 1 && limit < 1_000_000_000_000_000_000L;
            case SKIP_PERCENT -> limit >= 0 && limit <= 100;
        };
        if (!valid) {
            throw ErrorCode.INVALID_ARGUMENT
                    .error("The limit of " + action + " cannot be " + limit)
                    .withRemedy("Give a number of errors from 1, or a percentage from 0 to 100.");
        }
    }

    /** Leaves out bad records, and the whole of a file that has this many or more. */
    public static OnError skipFileAt(long errors) {
        return new OnError(Action.SKIP_FILE, errors);
    }

    /** Leaves out bad records, and the whole of a file in which they are more than this share. */
    public static OnError skipFileAbovePercent(int percent) {
        return new OnError(Action.SKIP_PERCENT, percent);
    }

    /** Returns the option's value in SQL. */
    @Override
    public String toString() {
        return switch (action) {
            case ABORT_STATEMENT, CONTINUE -> action.name();
            case SKIP_FILE -> "SKIP_FILE_" + limit;
            case SKIP_PERCENT -> "SKIP_FILE_" + limit + "%";
        };
    }
}
