package dev.firn.statement.internal.function;

import static dev.firn.statement.spi.StatementHandler.Effect.DEFINE;
import static dev.firn.statement.spi.StatementHandler.Effect.READ;

import dev.firn.api.ErrorCode;
import dev.firn.api.Field;
import dev.firn.api.Lifetime;
import dev.firn.api.Name;
import dev.firn.api.SqlType;
import dev.firn.api.spi.CreateMode;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.ObjectKind;
import dev.firn.catalog.spi.object.Privilege;
import dev.firn.sql.spi.parse.Parser;
import dev.firn.sql.spi.resolve.Routine;
import dev.firn.sql.spi.syntax.Bindings;
import dev.firn.sql.spi.syntax.Node;
import dev.firn.sql.spi.syntax.Options;
import dev.firn.sql.spi.syntax.SqlText;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.sql.spi.text.Spelling;
import dev.firn.statement.spi.Listing;
import dev.firn.statement.spi.Registry;
import dev.firn.statement.spi.Result;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.ddl.DdlWriter;
import dev.firn.statement.spi.ddl.ObjectType;
import dev.firn.statement.spi.ddl.ShowFilter;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** CREATE, DROP, SHOW and DESCRIBE, for functions written in SQL. All overloads of a name are one catalog object. */
public final class SqlFunctions {
    public static final ObjectKind<Overloads> KIND = ObjectKind.of("FUNCTION", ObjectKind.Level.SCHEMA, Overloads.class)
            .granting(Privilege.USAGE)
            .listedAt(120);

    /** What the catalog stores. */
    public record Overloads(List<Overload> all) {}

    /** One definition. */
    public record Overload(List<Field> parameters, SqlType returns, String body, String comment, Instant createdOn) {
        String signature() {
            return Routine.signature(parameters.stream().map(Field::type).toList());
        }

        boolean isSameAs(Overload other) {
            return Parser.sameTokens(body, other.body)
                    && other.equals(new Overload(parameters, returns, other.body, comment, other.createdOn));
        }

        Overload madeOn(Instant time) {
            return new Overload(parameters, returns, body, comment, time);
        }

        Routine routine(Name name, StatementContext context) {
            return new Routine(
                    name,
                    parameters,
                    returns,
                    body,
                    context.with(context.session().beside(name)).resolver());
        }
    }

    private SqlFunctions() {}

    public static void install(Registry registry) {
        ObjectType.of(
                        KIND,
                        (function, qualified, context) ->
                                ddl(function.name(), function.definition().all(), qualified))
                .on("CREATE", Statement.CreateFunction.class, DEFINE, SqlFunctions::create)
                .on("DROP", Statement.OnObject.class, DEFINE, SqlFunctions::drop)
                .describe(SqlFunctions::describe)
                .show(SqlFunctions::show)
                .install(registry);
        registry.routines(SqlFunctions::find);
        registry.statement(Statement.Show.class, READ, SqlFunctions::show, "SHOW USER FUNCTION");
    }

    /** Answers GET_DDL for one overload, {@code name(types)}, or for all those of a bare name. */
    public static String ddl(String text, boolean qualified, StatementContext context) {
        if (!(Parser.statement(SqlText.of("DESCRIBE FUNCTION " + text), Bindings.NONE)
                instanceof Statement.OnObject named)) {
            throw ErrorCode.SYNTAX_ERROR.error("GET_DDL takes the name of a function, and the types of its parameters");
        }
        CatalogObject<Overloads> function = context.require(KIND, named.name().name());
        List<Overload> meant = named.signature().isEmpty()
                ? function.definition().all()
                : named(named, function.name(), context).stream().toList();
        return ddl(function.name(), meant, qualified);
    }

    private static String ddl(Name name, List<Overload> overloads, boolean qualified) {
        return overloads.stream()
                .map(overload -> new DdlWriter()
                        .signature(overload.parameters().stream()
                                .map(each -> Spelling.name(each.name()) + " " + Spelling.type(each.type()))
                                .collect(Collectors.joining(", ", "(", ")")))
                        .clause("RETURNS " + Spelling.type(overload.returns()))
                        .comment(overload.comment())
                        .as(Spelling.string(overload.body()))
                        .text(KIND.label(), name, qualified))
                .collect(Collectors.joining("\n\n"));
    }

    /** Returns the overloads that a name in a query stands for. */
    private static List<Routine> find(Name written, StatementContext context) {
        int missing = KIND.level().nameParts() - written.parts().size();
        if (missing < 0 || missing > context.session().path().size()) {
            return List.of();
        }
        Name name = context.session().qualify(KIND, written);
        Optional<CatalogObject<Overloads>> found =
                context.objects().find(KIND, name).filter(context.rights()::sees);
        found.ifPresent(function -> context.rights().require(function, Privilege.USAGE));
        return found.stream()
                .flatMap(function -> function.definition().all().stream()
                        .map(each -> each.routine(name, context.asOwnerOf(function))))
                .toList();
    }

    private static List<Overload> overloads(Name name, StatementContext context) {
        return context.objects()
                .find(KIND, name)
                .map(found -> found.definition().all())
                .orElse(List.of());
    }

    private static void store(Name name, List<Overload> all, StatementContext context) {
        Optional<CatalogObject<Overloads>> old = context.objects().find(KIND, name);
        if (old.isEmpty()) {
            context.objects().create(KIND, name, new Overloads(all));
        } else if (all.isEmpty()) {
            context.objects().drop(old.get());
        } else {
            context.objects().update(old.get().withDefinition(new Overloads(all)));
        }
    }

    private static Result create(Statement.CreateFunction create, StatementContext context) {
        Name name = context.qualify(KIND, create.name());
        Overload overload = read(create, context.now());
        List<Overload> all = new ArrayList<>(overloads(name, context));
        Optional<Overload> old = all.stream()
                .filter(other -> other.signature().equals(overload.signature()))
                .findFirst();
        boolean taken = old.isPresent();
        boolean altering = taken && create.existing() == CreateMode.ALTER;
        if (altering && old.get().isSameAs(overload)) {
            return Result.status("Function " + name.last() + " is unchanged.");
        }
        if (taken && create.existing() == CreateMode.KEEP) {
            return Result.status(name.last() + " already exists, statement succeeded.");
        } else if (taken && create.existing() == CreateMode.FAIL) {
            throw ErrorCode.OBJECT_EXISTS
                    .error("Function " + name + overload.signature() + " already exists")
                    .on(name)
                    .at(create.name().position());
        }
        old.ifPresent(all::remove);
        all.add(altering ? overload.madeOn(old.get().createdOn()) : overload);
        store(name, all, context);
        // It is checked once it is stored, so that a body which leads back to it is found out.
        context.binder().check(overload.routine(name, context), create.name().position());
        return Result.status(
                "Function " + name.last() + (altering ? " successfully altered." : " successfully created."));
    }

    private static Overload read(Statement.CreateFunction create, Instant now) {
        if (create.lifetime() != Lifetime.PERMANENT) {
            throw ErrorCode.UNSUPPORTED.error("A function cannot be temporary").at(create.position());
        } else if (create.parameters().stream()
                        .map(Node.Parameter::name)
                        .distinct()
                        .count()
                < create.parameters().size()) {
            throw ErrorCode.INVALID_STATEMENT
                    .error("Two parameters have the same name")
                    .at(create.name().position());
        }
        Options options = new Options(create.options(), create.position());
        options.unsupported("COPY GRANTS");
        String comment = options.text("COMMENT").orElse("");
        options.finish();
        List<Field> parameters = create.parameters().stream()
                .map(each -> new Field(each.name(), each.type()))
                .toList();
        return new Overload(parameters, create.returns(), create.body(), comment, now);
    }

    private static Optional<Overload> named(Statement.OnObject statement, Name name, StatementContext context) {
        String signature = Routine.signature(statement
                .signature()
                .orElseThrow(() -> ErrorCode.INVALID_STATEMENT
                        .error("The types of the function's parameters must follow its name")
                        .at(statement.name().position())));
        Optional<Overload> found = overloads(name, context).stream()
                .filter(each -> each.signature().equals(signature))
                .findFirst();
        if (found.isEmpty() && !(statement.ifExists() && statement.verb().equals("DROP"))) {
            throw ErrorCode.OBJECT_NOT_FOUND
                    .error("Function " + name + signature + " does not exist")
                    .on(name)
                    .at(statement.name().position());
        }
        return found;
    }

    private static Result drop(Statement.OnObject drop, StatementContext context) {
        Name name = context.qualify(KIND, drop.name());
        Optional<Overload> found = named(drop, name, context);
        if (found.isEmpty()) {
            return Result.status("Drop statement executed successfully (" + name.last() + " already dropped).");
        }
        store(
                name,
                overloads(name, context).stream()
                        .filter(each -> !each.equals(found.get()))
                        .toList(),
                context);
        return Result.status(name.last() + " successfully dropped.");
    }

    private static Result describe(Statement.OnObject describe, StatementContext context) {
        Overload overload =
                named(describe, context.qualify(KIND, describe.name()), context).orElseThrow();
        String signature = overload.parameters().stream()
                .map(each -> Name.quote(each.name()) + " " + Routine.family(each.type()))
                .collect(Collectors.joining(", ", "(", ")"));
        return new Listing<Map.Entry<String, String>>()
                .text("property", Map.Entry::getKey)
                .text("value", Map.Entry::getValue)
                .result(List.of(
                        Map.entry("signature", signature),
                        Map.entry("returns", overload.returns().toString()),
                        Map.entry("language", "SQL"),
                        Map.entry("body", overload.body())));
    }

    private static Result show(Statement.Show show, StatementContext context) {
        record Line(List<String> name, Overload overload) {}
        return new Listing<Line>()
                .instant("created_on", line -> line.overload().createdOn())
                .text("name", line -> line.name().get(2))
                .text("schema_name", line -> line.name().get(1))
                .text("is_builtin", line -> "N")
                .text("is_aggregate", line -> "N")
                .number(
                        "min_num_arguments",
                        line -> line.overload().parameters().size())
                .number(
                        "max_num_arguments",
                        line -> line.overload().parameters().size())
                .text(
                        "arguments",
                        line -> line.name().get(2) + line.overload().signature() + " RETURN "
                                + Routine.family(line.overload().returns()))
                .text(
                        "description",
                        line -> line.overload().comment().isEmpty()
                                ? "user-defined function"
                                : line.overload().comment())
                .text("catalog_name", line -> line.name().get(0))
                .text("is_table_function", line -> "N")
                .text("language", line -> "SQL")
                .result(ShowFilter.objects(KIND, show, context).stream()
                        .flatMap(object -> object.definition().all().stream()
                                .map(each -> new Line(object.name().parts(), each)))
                        .toList());
    }
}
