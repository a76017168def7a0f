package dev.firn.statement.spi.ddl;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Position;
import dev.firn.sql.spi.bind.Binder;
import dev.firn.sql.spi.parse.Parser;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.resolve.Resolver;
import dev.firn.sql.spi.syntax.ColumnDefinition;
import dev.firn.sql.spi.syntax.Fragment;
import dev.firn.sql.spi.syntax.Identifier;
import dev.firn.sql.spi.syntax.Node;
import dev.firn.sql.spi.syntax.Option;
import dev.firn.sql.spi.syntax.Query;
import dev.firn.sql.spi.syntax.SqlText;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.spi.StatementContext;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Ties a spec to the statement that it was read from, so that a service's errors point into that statement, and so that
 * nothing is parsed twice. A spec from Java has the map {@link #NONE}.
 */
public final class SourceMap {
    public static final SourceMap NONE = new SourceMap(Optional.empty());

    private final Optional<Statement.Create> statement;

    private SourceMap(Optional<Statement.Create> statement) {
        this.statement = statement;
    }

    public static SourceMap of(Statement.Create statement) {
        return new SourceMap(Optional.of(statement));
    }

    /** Returns the text of the whole statement. */
    public Optional<String> text() {
        return statement.map(Statement.Create::text);
    }

    /** Returns where the object is named. */
    public Position name() {
        return statement.map(create -> create.name().position()).orElse(Position.NONE);
    }

    /** Returns where the statement starts. */
    public Position start() {
        return statement.map(Statement.Create::position).orElse(Position.NONE);
    }

    /** Returns where the column at an index of the primary key is named. */
    public Position keyColumn(int index) {
        return statement
                .map(create -> create.primaryKey().get(index).position())
                .orElse(Position.NONE);
    }

    /** Returns where an option stands, also in the parentheses of another, or failing that where the statement starts. */
    public Position option(String name) {
        return options()
                .flatMap(option -> option.value() instanceof Option.Group group
                        ? Stream.concat(Stream.of(option), group.options().stream())
                        : Stream.of(option))
                .filter(option -> option.name().equals(name))
                .map(Option::position)
                .findFirst()
                .orElseGet(this::start);
    }

    /** Returns where a clause such as BACKFILL FROM names its object, or failing that where the new object is named. */
    public Position object(String clause) {
        return source(clause).map(source -> source.name().position()).orElseGet(this::name);
    }

    /** Evaluates the AT or BEFORE that follows the object in such a clause. It holds only for creating, so no spec has it. */
    public Optional<Resolver.Moment> moment(String clause, StatementContext context) {
        return source(clause)
                .flatMap(Option.Source::travel)
                .map(travel -> new Resolver.Moment(travel, context.binder().constant(travel.point())));
    }

    private Optional<Option.Source> source(String clause) {
        return options()
                .filter(option -> option.name().equals(clause) && option.value() instanceof Option.Source)
                .map(option -> (Option.Source) option.value())
                .findFirst();
    }

    /** Returns where one term of a clause such as PARTITION BY stands, counted from 0, or failing that where the clause does. */
    public Position term(String clause, int index) {
        return options()
                .flatMap(option -> option.name().equals(clause) && option.value() instanceof Option.Expressions terms
                        ? terms.expressions().stream()
                        : Stream.empty())
                .skip(index)
                .map(term -> term.syntax().position())
                .findFirst()
                .orElseGet(() -> option(clause));
    }

    /** Returns where a column is declared, or failing that where the object is named. */
    public Position column(String name) {
        return columns()
                .map(ColumnDefinition::name)
                .filter(column -> column.name().equals(name))
                .map(Identifier::position)
                .findFirst()
                .orElseGet(this::name);
    }

    /** Returns the error for an option's value, such as "Option TARGET_LAG must be at least a minute". */
    public FirnException invalid(String option, String problem) {
        return ErrorCode.INVALID_OPTION
                .error("Option " + option + " " + problem)
                .at(option(option));
    }

    /** Returns the syntax of a spec's query, with the statement's positions and the values of its bind parameters. */
    private Query query(String sql) {
        return parsed(statement.flatMap(Statement.Create::query).stream(), sql).orElseGet(() -> Parser.query(sql));
    }

    /** As {@link #query}, for a column's default or expression, or an expression in a clause. */
    public Node expression(String sql) {
        Stream<Fragment<Node>> inColumns =
                columns().flatMap(column -> Stream.concat(column.defaultValue().stream(), column.virtual().stream()));
        Stream<Fragment<Node>> inOptions = options()
                .flatMap(option -> option.value() instanceof Option.Expressions clause
                        ? clause.expressions().stream()
                        : Stream.empty());
        return parsed(Stream.concat(inColumns, inOptions), sql).orElseGet(() -> Parser.expression(sql));
    }

    /** Binds a spec's query. */
    public Plan bind(String sql, StatementContext context) {
        return bind(sql, context.binder());
    }

    /** As the other, with a binder that resolves names in a way of its own. */
    public Plan bind(String sql, Binder binder) {
        try {
            return binder.query(query(sql));
        } catch (FirnException e) {
            throw statement.isPresent() ? e : SqlText.of(sql).explain(e);
        }
    }

    /** Returns a query or an expression as it is stored: without the blanks, comments and semicolon around it. */
    public String stored(String sql) {
        return statement.isPresent() ? sql : trimmed(sql);
    }

    static String trimmed(String sql) {
        List<SqlText> pieces = Parser.split(sql);
        return pieces.size() == 1 ? pieces.get(0).text() : sql;
    }

    /** Tells whether two texts differ only in blanks, comments, and letter case that means nothing. */
    public static boolean isSameSql(String one, String other) {
        return Parser.sameTokens(one, other);
    }

    /** Refuses a query that is to be stored, if it only makes sense with the statement's parameters or variables. */
    public void requireStorable(String sql, String problem) {
        if (statement.isPresent()) {
            try {
                Parser.query(sql);
            } catch (FirnException e) {
                throw ErrorCode.INVALID_STATEMENT.error(problem).at(name()).causedBy(e);
            }
        }
    }

    private static <T> Optional<T> parsed(Stream<Fragment<T>> fragments, String sql) {
        return fragments
                .filter(each -> each.text().equals(sql))
                .map(Fragment::syntax)
                .findFirst();
    }

    private Stream<Option> options() {
        return statement.stream().flatMap(create -> create.options().stream());
    }

    private Stream<ColumnDefinition> columns() {
        return statement.stream().flatMap(create -> create.columns().stream());
    }
}
