package dev.firn.cli.internal.command;

import dev.firn.api.Field;
import dev.firn.api.FirnException;
import dev.firn.api.Name;
import dev.firn.api.Position;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.sql.spi.builtin.Functions;
import dev.firn.sql.spi.parse.Parser;
import dev.firn.sql.spi.resolve.Resolver;
import dev.firn.sql.spi.syntax.ObjectName;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.run.Interpreter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jline.reader.Candidate;
import org.jline.reader.Completer;
import org.jline.reader.LineReader;
import org.jline.reader.ParsedLine;

/**
 * Completes keywords, functions, what the current schema holds, and the columns of the tables that the statement names.
 * After a dot it offers what that database or schema holds.
 */
final class Completion implements Completer {
    private static final Pattern NAME = Pattern.compile("[A-Z_][\\w$]*+(?:\\.[A-Z_][\\w$]*+){0,2}");
    private static final Pattern QUALIFIER = Pattern.compile("(" + NAME + ")\\.$");

    private final Interpreter session;

    Completion(Interpreter session) {
        this.session = session;
    }

    @Override
    public void complete(LineReader reader, ParsedLine line, List<Candidate> candidates) {
        boolean lowerCase = !line.word().equals(line.word().toUpperCase(Locale.ROOT));
        for (String word : words(line.line(), line.cursor() - line.wordCursor())) {
            String spelled = lowerCase ? word.toLowerCase(Locale.ROOT) : word;
            candidates.add(new Candidate(spelled, spelled, null, null, null, null, false));
        }
    }

    /** Returns the unquoted words that may start at a place in a statement. */
    Set<String> words(String statement, int start) {
        Matcher qualifier = QUALIFIER.matcher(statement.substring(0, start).toUpperCase(Locale.ROOT));
        Optional<Name> before = qualifier.find() ? Optional.of(Name.parse(qualifier.group(1))) : Optional.empty();
        Set<String> words = new TreeSet<>(session.<List<String>>peek(context -> {
            List<String> inside = before.map(name -> contents(context, name)).orElse(List.of());
            return inside.isEmpty() ? inView(context, statement, before.isEmpty()) : inside;
        }));
        words.removeIf(word -> !word.matches("[A-Z_][A-Z0-9_$]*"));
        return words;
    }

    private static List<String> inView(StatementContext context, String statement, boolean bare) {
        List<String> words = new ArrayList<>();
        NAME.matcher(statement.toUpperCase(Locale.ROOT))
                .results()
                .map(MatchResult::group)
                .distinct()
                .forEach(name -> words.addAll(ifAny(() -> columns(context, Name.parse(name)))));
        if (bare) {
            words.addAll(Parser.keywords());
            words.addAll(Functions.names());
            context.objects()
                    .list(Kinds.DATABASE)
                    .forEach(database -> words.add(database.name().last()));
            List<String> path = context.session().path();
            for (int depth = 1; depth <= path.size(); depth++) {
                words.addAll(contents(context, new Name(path.subList(0, depth))));
            }
        }
        return words;
    }

    private static List<String> contents(StatementContext context, Name container) {
        return Stream.of(Kinds.DATABASE, Kinds.SCHEMA)
                .flatMap(kind -> ifAny(() -> context.objects().children(context.require(kind, container))).stream())
                .map(child -> child.name().last())
                .toList();
    }

    private static List<String> columns(StatementContext context, Name table) {
        if (context.objects()
                .findAny(Kinds.TABLE, context.session().qualify(Kinds.TABLE, table))
                .isEmpty()) {
            return List.of();
        }
        Resolver.Resolved found = context.resolver().table(new ObjectName(table, Position.NONE), Optional.empty());
        return found instanceof Resolver.Table stored
                ? stored.relation().fields().stream()
                        .limit(stored.relation().visibleFields())
                        .map(Field::name)
                        .toList()
                : ((Resolver.View) found).columns();
    }

    /** Most words of a half-typed statement name nothing. */
    private static <T> List<T> ifAny(Supplier<List<T>> lookUp) {
        try {
            return lookUp.get();
        } catch (FirnException e) {
            return List.of();
        }
    }
}
