package dev.firn.sql.spi.resolve;

import dev.firn.api.ErrorCode;
import dev.firn.api.Name;
import dev.firn.api.Row;
import dev.firn.sql.spi.function.Environment;
import dev.firn.sql.spi.function.SqlFunction;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Relation;
import dev.firn.sql.spi.syntax.ObjectName;
import dev.firn.sql.spi.syntax.Option;
import dev.firn.sql.spi.syntax.StageReference;
import dev.firn.sql.spi.syntax.Travel;
import java.util.List;
import java.util.Optional;

/** Looks up for the binder what a statement refers to: tables, views, stages and functions. */
public interface Resolver {
    /** Returns what a name in FROM stands for, or throws. */
    Resolved table(ObjectName name, Optional<Moment> moment);

    /** As {@link #table}, inside DYNAMIC_TABLE_REFRESH_BOUNDARY, which means something only to a dynamic table. */
    default Resolved boundary(ObjectName name) {
        return table(name, Optional.empty());
    }

    /** Returns the changes of a table or view, as CHANGES gives them. Only the catalog's own resolver has any. */
    default Table changes(ObjectName name, Period period) {
        throw ErrorCode.INVALID_STATEMENT.error("CHANGES cannot be used in this definition");
    }

    /** Returns the files of a stage as a relation. */
    Relation staged(StageReference location, List<Option> options);

    /** Returns the rows of a table function that the binder does not know itself, or throws. */
    Plan tableFunction(ObjectName name, TableArguments arguments);

    /** Returns a function that is not built in: the application's, or a feature's. */
    Optional<SqlFunction> function(Name name);

    /** Returns the overloads of a function that a user wrote in SQL; none if there is no such function. */
    List<Routine> routines(Name name);

    /** Runs a plan whose rows decide the shape of the statement, as those of {@code PIVOT ... IN (ANY)} do. */
    List<Row> evaluate(Plan plan);

    Environment environment();

    /** A relation or a view. */
    sealed interface Resolved {
        /** Returns the qualified name, any tail of which may qualify a column. */
        Name name();
    }

    /** Something to scan. */
    record Table(Name name, Relation relation) implements Resolved {}

    /**
     * A stored query.
     *
     * @param columns the declared names; none to take the query's
     * @param resolver resolves the query's names, from the view's own schema
     */
    record View(Name name, String query, List<String> columns, Resolver resolver) implements Resolved {}

    /** An AT or BEFORE clause, with the value of its point. */
    record Moment(Travel clause, Expr.Constant point) {}

    /** What a CHANGES clause asks for. Without an end it reaches the present. */
    record Period(boolean appendOnly, Moment start, Optional<Moment> end) {}
}
