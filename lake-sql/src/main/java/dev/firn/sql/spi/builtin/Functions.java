package dev.firn.sql.spi.builtin;

import dev.firn.api.ErrorCode;
import dev.firn.api.Position;
import dev.firn.api.SqlType;
import dev.firn.sql.internal.function.family.Aggregates;
import dev.firn.sql.internal.function.family.Arithmetic;
import dev.firn.sql.internal.function.family.ArrayBuilding;
import dev.firn.sql.internal.function.family.ArrayContents;
import dev.firn.sql.internal.function.family.Bits;
import dev.firn.sql.internal.function.family.Collecting;
import dev.firn.sql.internal.function.family.Comparisons;
import dev.firn.sql.internal.function.family.Conditionals;
import dev.firn.sql.internal.function.family.Context;
import dev.firn.sql.internal.function.family.Conversions;
import dev.firn.sql.internal.function.family.DateArithmetic;
import dev.firn.sql.internal.function.family.DateBounds;
import dev.firn.sql.internal.function.family.DateConstruction;
import dev.firn.sql.internal.function.family.DateFields;
import dev.firn.sql.internal.function.family.Documents;
import dev.firn.sql.internal.function.family.Encodings;
import dev.firn.sql.internal.function.family.Generators;
import dev.firn.sql.internal.function.family.Hashes;
import dev.firn.sql.internal.function.family.Lambdas;
import dev.firn.sql.internal.function.family.Maths;
import dev.firn.sql.internal.function.family.ObjectFunctions;
import dev.firn.sql.internal.function.family.Paths;
import dev.firn.sql.internal.function.family.Patterns;
import dev.firn.sql.internal.function.family.Rounding;
import dev.firn.sql.internal.function.family.Statistics;
import dev.firn.sql.internal.function.family.Strings;
import dev.firn.sql.internal.function.family.Substrings;
import dev.firn.sql.internal.function.family.Summaries;
import dev.firn.sql.internal.function.family.VariantTypes;
import dev.firn.sql.internal.function.family.Windows;
import dev.firn.sql.spi.function.CallSite;
import dev.firn.sql.spi.function.Environment;
import dev.firn.sql.spi.function.SqlFunction;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Operation;
import dev.firn.sql.spi.trino.TrinoTemplates;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** The built-in functions. Each is declared once, in the file of its family. */
public final class Functions {
    /** The families, in the order of the reference page. */
    public static final List<Family> FAMILIES = List.of(
            new Family("Comparison and logic", Comparisons.ALL),
            new Family("Conditional", Conditionals.ALL),
            new Family("Conversion", Conversions.ALL),
            new Family("Arithmetic", Arithmetic.ALL),
            new Family("Rounding", Rounding.ALL),
            new Family("Mathematics", Maths.ALL),
            new Family("Bits", Bits.ALL),
            new Family("Strings", Strings.ALL),
            new Family("Substrings", Substrings.ALL),
            new Family("Patterns", Patterns.ALL),
            new Family("Hashes", Hashes.ALL),
            new Family("Encodings", Encodings.ALL),
            new Family("Random values and sequences", Generators.ALL),
            new Family("Making dates and times", DateConstruction.ALL),
            new Family("Parts of dates and times", DateFields.ALL),
            new Family("Starts and ends of periods", DateBounds.ALL),
            new Family("Date arithmetic", DateArithmetic.ALL),
            new Family("Semi-structured documents", Documents.ALL),
            new Family("Paths", Paths.ALL),
            new Family("Types in a VARIANT", VariantTypes.ALL),
            new Family("Objects and maps", ObjectFunctions.ALL),
            new Family("Building arrays", ArrayBuilding.ALL),
            new Family("Contents of arrays", ArrayContents.ALL),
            new Family("Lambdas", Lambdas.ALL),
            new Family("Aggregates into arrays and objects", Collecting.ALL),
            new Family("Aggregates", Aggregates.ALL),
            new Family("Aggregates that pick or join", Summaries.ALL),
            new Family("Statistics", Statistics.ALL),
            new Family("Windows", Windows.ALL),
            new Family("Session and clock", Context.ALL));

    private static final Map<String, SqlFunction> BY_NAME = FAMILIES.stream()
            .flatMap(family -> family.functions().stream())
            .flatMap(function -> function.names().stream().map(name -> Map.entry(name, function)))
            .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue));

    private static final CallSite NOWHERE = new CallSite(Environment.NEUTRAL, Position.NONE);

    /** Functions that belong together. */
    public record Family(String title, List<SqlFunction> functions) {}

    private Functions() {}

    public static Optional<SqlFunction> find(String name) {
        return Optional.ofNullable(BY_NAME.get(name));
    }

    public static Set<String> names() {
        return BY_NAME.keySet();
    }

    /**
     * Calls a built-in function or operator, such as COALESCE, {@code +} or COUNT, in a plan that Firn builds itself.
     * COUNT, SUM, MIN, MAX and ANY_VALUE give a bare {@link Expr.Aggregate}; COUNT without arguments counts rows.
     */
    public static Expr call(String name, Expr... arguments) {
        return NOWHERE.call(name, arguments);
    }

    /** Converts a value as CAST does in UTC, in a plan that Firn builds itself. */
    public static Expr cast(Expr value, SqlType type) {
        return NOWHERE.cast(value, type);
    }

    /** Returns a key as GROUP BY compares it, in a plan that Firn builds itself. */
    public static Expr groupable(Expr key) {
        return NOWHERE.groupable(key);
    }

    /** Returns an expression that fails the statement when a row reaches it, with this text as the problem. */
    public static Expr fail(ErrorCode code, Expr problem, SqlType type) {
        Operation failure = Operation.java("FAIL " + code, a -> {
            throw code.error(String.valueOf(a.nullable(0)));
        });
        return NOWHERE.apply(
                failure.takingNull().onTrino("CAST(" + TrinoTemplates.fail(code, "coalesce(#1, 'null')") + " AS #T)"),
                type,
                problem);
    }
}
