package dev.firn.api;

import dev.firn.api.spi.annotation.Internal;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Every failure that Firn reports. The message says what went wrong, where, and what to do:
 *
 * <pre>Column REVENU not found (line 3, column 8). Did you mean REVENUE?</pre>
 */
public final class FirnException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final ErrorCode code;
    private final String problem;
    private Position position = Position.NONE;
    private @Nullable String object;
    private @Nullable String remedy;
    private @Nullable String excerpt;

    FirnException(ErrorCode code, String problem) {
        this.code = code;
        this.problem = problem;
    }

    /** Returns the stable code. */
    public ErrorCode code() {
        return code;
    }

    /** Returns the SQLSTATE of the code. */
    public String sqlState() {
        return code.sqlState();
    }

    /** Returns what went wrong, without position or remedy. */
    public String problem() {
        return problem;
    }

    /** Returns the place in the SQL text that is at fault. */
    public Optional<Position> position() {
        return position.equals(Position.NONE) ? Optional.empty() : Optional.of(position);
    }

    /** Returns the name of the object or file concerned. */
    public Optional<String> object() {
        return Optional.ofNullable(object);
    }

    /** Returns what the user can do about it. */
    public Optional<String> remedy() {
        return Optional.ofNullable(remedy);
    }

    /** Sets the position, unless one is set: each layer adds what it knows, and the innermost is the most exact. */
    @Internal
    public FirnException at(Position where) {
        if (position.equals(Position.NONE)) {
            position = where;
        }
        return this;
    }

    /** Sets the object's name, unless one is set. */
    @Internal
    public FirnException on(Object name) {
        if (object == null) {
            object = name.toString();
        }
        return this;
    }

    /** Sets the remedy, a whole sentence, unless one is set or the sentence is empty. */
    @Internal
    public FirnException withRemedy(String sentence) {
        if (remedy == null && !sentence.isEmpty()) {
            remedy = sentence;
        }
        return this;
    }

    /** Sets the lines that show the position in its text, unless they are set. */
    @Internal
    public FirnException withExcerpt(String lines) {
        if (excerpt == null) {
            excerpt = lines;
        }
        return this;
    }

    /** Sets the cause. It is for logs: its text is no part of the message. */
    @Internal
    public FirnException causedBy(Throwable cause) {
        initCause(cause);
        return this;
    }

    /** Returns an error with this one's code, position, object and excerpt, but other words and no cause. */
    @Internal
    public FirnException reworded(String otherProblem) {
        FirnException copy = new FirnException(code, otherProblem);
        copy.position = position;
        copy.object = object;
        copy.excerpt = excerpt;
        return copy;
    }

    /** Returns this error with a place, such as "row 3", after its problem. Callers add places from the inside out. */
    @Internal
    public FirnException in(String place) {
        FirnException copy = reworded(problem + ", in " + place);
        copy.remedy = remedy;
        return getCause() == null ? copy : copy.causedBy(getCause());
    }

    @Override
    public String getMessage() {
        return problem
                + position().map(where -> " (" + where + ").").orElse(".")
                + (remedy == null ? "" : " " + remedy)
                + (excerpt == null ? "" : "\n" + excerpt);
    }
}
