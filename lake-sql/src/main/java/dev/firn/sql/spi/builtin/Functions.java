package dev.firn.sql.spi.builtin;

import dev.firn.api.ErrorCode;
import dev.firn.api.Position;
import dev.firn.api.SqlType;
import dev.firn.sql.internal.function.aggregate.BasicAggregates;
import dev.firn.sql.internal.function.aggregate.CombiningAggregates;
import dev.firn.sql.internal.function.aggregate.StatisticalAggregates;
import dev.firn.sql.internal.function.aggregate.WindowFunctions;
import dev.firn.sql.internal.function.conversion.ConversionFunctions;
import dev.firn.sql.internal.function.conversion.EncodingFunctions;
import dev.firn.sql.internal.function.datetime.DateArithmetic;
import dev.firn.sql.internal.function.datetime.DateConstruction;
import dev.firn.sql.internal.function.datetime.DateExtraction;
import dev.firn.sql.internal.function.datetime.DateTruncation;
import dev.firn.sql.internal.function.general.ComparisonFunctions;
import dev.firn.sql.internal.function.general.ConditionalFunctions;
import dev.firn.sql.internal.function.general.ContextFunctions;
import dev.firn.sql.internal.function.general.RandomFunctions;
import dev.firn.sql.internal.function.numeric.Arithmetic;
import dev.firn.sql.internal.function.numeric.BitwiseFunctions;
import dev.firn.sql.internal.function.numeric.MathFunctions;
import dev.firn.sql.internal.function.numeric.RoundingFunctions;
import dev.firn.sql.internal.function.semistructured.ArrayBuilding;
import dev.firn.sql.internal.function.semistructured.ArrayContents;
import dev.firn.sql.internal.function.semistructured.CollectionAggregates;
import dev.firn.sql.internal.function.semistructured.DocumentFunctions;
import dev.firn.sql.internal.function.semistructured.LambdaFunctions;
import dev.firn.sql.internal.function.semistructured.ObjectFunctions;
import dev.firn.sql.internal.function.semistructured.PathFunctions;
import dev.firn.sql.internal.function.semistructured.VariantTypeFunctions;
import dev.firn.sql.internal.function.string.HashFunctions;
import dev.firn.sql.internal.function.string.PatternFunctions;
import dev.firn.sql.internal.function.string.StringFunctions;
import dev.firn.sql.internal.function.string.SubstringFunctions;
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
    private static final CallSite.Builtins BUILTINS = new StandardBuiltins();
    private static final CallSite NOWHERE = site(Environment.NEUTRAL, Position.NONE);

    /** Functions that belong together. */
    public record Family(String title, List<SqlFunction> functions) {}

    /** A class of its own, so that the families are loaded only when a function is first looked up. */
    private static final class Declared {
        static final List<Family> FAMILIES = List.of(
                new Family("Comparison and logic", ComparisonFunctions.ALL),
                new Family("Conditional", ConditionalFunctions.ALL),
                new Family("Conversion", ConversionFunctions.ALL),
                new Family("Arithmetic", Arithmetic.ALL),
                new Family("Rounding", RoundingFunctions.ALL),
                new Family("Mathematics", MathFunctions.ALL),
                new Family("Bits", BitwiseFunctions.ALL),
                new Family("Strings", StringFunctions.ALL),
                new Family("Substrings", SubstringFunctions.ALL),
                new Family("Patterns", PatternFunctions.ALL),
                new Family("Hashes", HashFunctions.ALL),
                new Family("Encodings", EncodingFunctions.ALL),
                new Family("Random values and sequences", RandomFunctions.ALL),
                new Family("Making dates and times", DateConstruction.ALL),
                new Family("Parts of dates and times", DateExtraction.ALL),
                new Family("Starts and ends of periods", DateTruncation.ALL),
                new Family("Date arithmetic", DateArithmetic.ALL),
                new Family("Semi-structured documents", DocumentFunctions.ALL),
                new Family("Paths", PathFunctions.ALL),
                new Family("Types in a VARIANT", VariantTypeFunctions.ALL),
                new Family("Objects and maps", ObjectFunctions.ALL),
                new Family("Building arrays", ArrayBuilding.ALL),
                new Family("Contents of arrays", ArrayContents.ALL),
                new Family("Lambdas", LambdaFunctions.ALL),
                new Family("Aggregates into arrays and objects", CollectionAggregates.ALL),
                new Family("Aggregates", BasicAggregates.ALL),
                new Family("Aggregates that pick or join", CombiningAggregates.ALL),
                new Family("Statistics", StatisticalAggregates.ALL),
                new Family("Windows", WindowFunctions.ALL),
                new Family("Session and clock", ContextFunctions.ALL));

        static final Map<String, SqlFunction> BY_NAME = FAMILIES.stream()
                .flatMap(family -> family.functions().stream())
                .flatMap(function -> function.names().stream().map(name -> Map.entry(name, function)))
                .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    private Functions() {}

    /** Returns the families, in the order of the reference page. */
    public static List<Family> families() {
        return Declared.FAMILIES;
    }

    /** Returns the builder of expressions for one place in a statement. */
    public static CallSite site(Environment environment, Position position) {
        return new CallSite(BUILTINS, environment, position);
    }

    public static Optional<SqlFunction> find(String name) {
        return Optional.ofNullable(Declared.BY_NAME.get(name));
    }

    public static Set<String> names() {
        return Declared.BY_NAME.keySet();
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
