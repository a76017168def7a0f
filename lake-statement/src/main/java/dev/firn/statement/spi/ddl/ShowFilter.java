package dev.firn.statement.spi.ddl;

import dev.firn.api.ErrorCode;
import dev.firn.api.Name;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.DroppedObject;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.object.ObjectKind;
import dev.firn.sql.spi.syntax.ObjectName;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.spi.Listing;
import dev.firn.statement.spi.Result;
import dev.firn.statement.spi.StatementContext;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Picks the objects that a SHOW lists, by its IN, LIKE, STARTS WITH and LIMIT clauses. */
public final class ShowFilter {
    private ShowFilter() {}

    /** Returns the columns with which most listings start. */
    public static <T> Listing<CatalogObject<T>> listing() {
        return new Listing<CatalogObject<T>>()
                .instant("created_on", CatalogObject::createdOn)
                .text("name", object -> object.name().last());
    }

    /** As {@link #listing}, followed by the database and the schema. */
    public static <T> Listing<CatalogObject<T>> inSchema() {
        return inSchema(listing());
    }

    /** Adds the database and the schema to other columns. */
    public static <T> Listing<CatalogObject<T>> inSchema(Listing<CatalogObject<T>> first) {
        return first.text("database_name", object -> object.name().parts().get(0))
                .text("schema_name", object -> object.name().parts().get(1));
    }

    public static <T> List<CatalogObject<T>> objects(
            ObjectKind<T> kind, Statement.Show show, StatementContext context) {
        return objects(kind, show, context, object -> true);
    }

    /** Picks among the objects that pass a test, which comes before the LIMIT. */
    private static <T> List<CatalogObject<T>> objects(
            ObjectKind<T> kind, Statement.Show show, StatementContext context, Predicate<CatalogObject<T>> among) {
        if (show.history()) {
            throw ErrorCode.SYNTAX_ERROR
                    .error(show.command() + "S takes no HISTORY")
                    .at(show.position());
        }
        return picked(existing(kind, show, context).stream(), show, among);
    }

    /** Lists a kind that takes HISTORY, which adds what can be undropped, and the column {@code dropped_on}. */
    public static <T> Result withHistory(
            Listing<CatalogObject<T>> listing,
            ObjectKind<T> kind,
            Statement.Show show,
            StatementContext context,
            Predicate<CatalogObject<T>> among) {
        if (!show.history()) {
            return listing.result(objects(kind, show, context, among));
        }
        List<String> scope = scope(kind, show, context).map(Name::parts).orElse(List.of());
        Stream<CatalogObject<T>> dropped = context.transaction().tables().dropped().undroppable(kind).stream()
                .map(each -> context.objects().as(kind, each.object()))
                .filter(context.rights()::sees)
                .filter(object -> object.name().parts().subList(0, scope.size()).equals(scope));
        Stream<CatalogObject<T>> all = Stream.concat(existing(kind, show, context).stream(), dropped)
                .sorted(Comparator.comparing(object -> object.name().parts().toArray(String[]::new), Arrays::compare));
        return listing.instant(
                        "dropped_on",
                        object -> context.objects().dropped().byId(object.id()).map(DroppedObject::droppedOn))
                .result(picked(all, show, among));
    }

    private static <T> List<CatalogObject<T>> existing(
            ObjectKind<T> kind, Statement.Show show, StatementContext context) {
        return scope(kind, show, context)
                .map(container -> context.objects().list(kind, container))
                .orElseGet(() -> context.objects().list(kind));
    }

    private static <T> List<CatalogObject<T>> picked(
            Stream<CatalogObject<T>> objects, Statement.Show show, Predicate<CatalogObject<T>> among) {
        Predicate<String> wanted = names(show);
        return objects.filter(object ->
                        among.test(object) && wanted.test(object.name().last()))
                .limit(show.limit().orElse(Long.MAX_VALUE))
                .toList();
    }

    /** Returns the test of LIKE, STARTS WITH and FROM. */
    public static Predicate<String> names(Statement.Show show) {
        return like(show.like().orElse("%"), true)
                .and(name -> name.startsWith(show.startsWith().orElse("")))
                .and(name -> name.compareTo(show.from().orElse("")) > 0);
    }

    /** Returns the test of a pattern with {@code %}, {@code _} and backslash escapes. */
    public static Predicate<String> like(String pattern, boolean anyCase) {
        StringBuilder regex = new StringBuilder();
        boolean escaped = false;
        for (int letter : pattern.replaceAll("(?<!\\\\)%+", "%").codePoints().toArray()) {
            if (!escaped && (letter == '%' || letter == '_')) {
                regex.append(letter == '%' ? ".*" : ".");
            } else if (escaped || letter != '\\') {
                regex.append(Pattern.quote(Character.toString(letter)));
            }
            escaped = !escaped && letter == '\\';
        }
        int flags = anyCase ? Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE : 0;
        return Pattern.compile(regex.toString(), flags | Pattern.DOTALL).asMatchPredicate();
    }

    /** Returns the table or view that is named after IN. */
    public static CatalogObject<?> relation(Statement.Show show, StatementContext context) {
        ObjectName name = show.scope()
                .orElseThrow(() -> ErrorCode.SYNTAX_ERROR
                        .error("Syntax error: a name is missing after IN")
                        .at(show.position()));
        return name.position().locate(() -> context.requireAny(Kinds.TABLE, name));
    }

    /** Returns the database or schema to look in, or nothing for the whole account. */
    public static Optional<Name> scope(ObjectKind<?> kind, Statement.Show show, StatementContext context) {
        int deepest = kind.level().nameParts() - 1;
        List<String> path = context.session().path();
        if (show.scopeKind().isEmpty() && show.scope().isEmpty()) {
            return deepest == 0 || path.isEmpty() ? Optional.empty() : Optional.of(Name.of(path.get(0)));
        }
        String scopeKind = show.scopeKind().orElse(deepest == 2 ? "SCHEMA" : "DATABASE");
        int depth = List.of("ACCOUNT", "DATABASE", "SCHEMA").indexOf(scopeKind);
        if (depth < 0 || depth > deepest || (depth == 0 && show.scope().isPresent())) {
            throw ErrorCode.INVALID_STATEMENT
                    .error(show.command() + "S cannot list what is in that " + scopeKind)
                    .at(show.position());
        }
        if (depth == 0) {
            return Optional.empty();
        }
        if (show.scope().isEmpty() && path.size() < depth) {
            throw ErrorCode.INVALID_STATE
                    .error("The session has no current " + scopeKind)
                    .at(show.position())
                    .withRemedy("Name one after IN " + scopeKind + ".");
        }
        ObjectName name =
                show.scope().orElseGet(() -> new ObjectName(new Name(path.subList(0, depth)), show.position()));
        return Optional.of(
                seen(context, depth == 1 ? Kinds.DATABASE : Kinds.SCHEMA, name).name());
    }

    private static CatalogObject<?> seen(StatementContext context, ObjectKind<?> kind, ObjectName name) {
        return (context.rights().seesAll() ? context.unchecked() : context).require(kind, name);
    }

    public static String yesOrNo(boolean yes) {
        return yes ? "Y" : "N";
    }
}
