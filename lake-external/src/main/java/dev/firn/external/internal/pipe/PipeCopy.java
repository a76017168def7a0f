package dev.firn.external.internal.pipe;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Name;
import dev.firn.external.OnError;
import dev.firn.external.internal.load.ErrorLimits;
import dev.firn.external.internal.load.TableCopy;
import dev.firn.external.internal.stage.StagedPath;
import dev.firn.sql.spi.parse.Parser;
import dev.firn.sql.spi.syntax.Bindings;
import dev.firn.sql.spi.syntax.Options;
import dev.firn.sql.spi.syntax.Place;
import dev.firn.sql.spi.syntax.SqlText;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.session.SessionState;
import java.util.List;
import java.util.Optional;

/** The COPY statement of a pipe, as it is written. */
record PipeCopy(String text, Statement syntax) {
    /** The options that suit only an interactive COPY, or that would load a file twice. */
    private static final List<String> NOT_FOR_PIPES = List.of(
            "FILES", "SIZE_LIMIT", "PURGE", "FORCE", "RETURN_FAILED_ONLY", "VALIDATION_MODE", "LOAD_UNCERTAIN_FILES");

    static PipeCopy parse(String text) {
        return new PipeCopy(text, Parser.statement(SqlText.of(text), Bindings.NONE));
    }

    /** Checks that the statement suits the pipe of this name, and returns the files that it loads. */
    StagedPath check(Name pipe, StatementContext context) {
        if (!(syntax instanceof Statement.CopyIntoTable statement)) {
            throw invalid("must be a COPY INTO a table");
        } else if (statement.from().filter(Place.Url.class::isInstance).isPresent()) {
            // The text is stored and shown, and a URL comes with its keys.
            throw invalid("must load from a stage");
        }
        Options written = new Options(statement.options(), statement.position());
        NOT_FOR_PIPES.stream().filter(written.remaining()::contains).findFirst().ifPresent(option -> {
            throw written.invalid(option, "is not allowed in a pipe");
        });
        if (ErrorLimits.read(written).equals(Optional.of(OnError.ABORT))) {
            throw written.invalid("ON_ERROR", "cannot be ABORT_STATEMENT in a pipe")
                    .withRemedy("Use SKIP_FILE or CONTINUE.");
        }
        SessionState beside =
                context.session().with(SessionState.Temporaries.HIDDEN).beside(pipe);
        StagedPath source = new TableCopy(statement, context.with(beside)).source();
        try {
            parse(text);
        } catch (FirnException e) {
            throw invalid("cannot hold bind parameters or session variables").causedBy(e);
        }
        return source;
    }

    /** Tells whether another text is this statement, laid out otherwise. */
    boolean isSameAs(String other) {
        return Parser.sameTokens(text, other);
    }

    private FirnException invalid(String complaint) {
        return ErrorCode.INVALID_STATEMENT
                .error("The statement of a pipe " + complaint)
                .at(syntax.position());
    }
}
