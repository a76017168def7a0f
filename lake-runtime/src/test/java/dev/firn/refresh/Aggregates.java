package dev.firn.refresh;

import static dev.firn.refresh.Column.D;
import static dev.firn.refresh.Column.F;
import static dev.firn.refresh.Column.J;
import static dev.firn.refresh.Column.K;
import static dev.firn.refresh.Column.R;
import static dev.firn.refresh.Column.V;
import static dev.firn.refresh.Column.X;
import static dev.firn.refresh.Dialect.either;

import java.util.List;

/** Random calls of aggregate functions. Each kind gives a value for a column of the result, from the input of an alias. */
enum Aggregates {
    COUNTS_AND_SUMS {
        @Override
        String call(QueryDraft draft, Column result, String alias) {
            String value = result.of(alias);
            return switch (result) {
                case K, V ->
                    draft.pick(
                            "COUNT(*)",
                            "SUM(" + draft.integer(alias) + ")",
                            "SUM(" + draft.integer(alias) + ")",
                            "COUNT(" + counted(draft, alias) + ")",
                            "SUM(CASE WHEN " + draft.condition(alias) + " THEN 1 END)");
                case D -> draft.oneIn(2) ? "SUM(" + value + ")" : "ROUND(AVG(" + value + ")" + either(", 2)", ")");
                default -> "";
            };
        }
    },
    EXTREMES {
        @Override
        String call(QueryDraft draft, Column result, String alias) {
            return result == J || result == R || result == X
                    ? ""
                    : draft.pick("MIN(", "MAX(") + (result == V ? draft.integer(alias) : result.of(alias)) + ")";
        }
    },
    DISTINCT {
        @Override
        String call(QueryDraft draft, Column result, String alias) {
            return switch (result) {
                case K ->
                    "COUNT(DISTINCT "
                            + (draft.oneIn(5)
                                    ? K.of(alias) + either(", ", " || '|' || ") + draft.integer(alias)
                                    : counted(draft, alias))
                            + ")";
                case V -> draft.pick("SUM(DISTINCT " + draft.integer(alias) + ")", call(draft, K, alias), "COUNT(*)");
                case D -> draft.pick("SUM(DISTINCT ", "SUM(", "MAX(") + D.of(alias) + ")";
                default -> "";
            };
        }
    },
    FLOATS {
        @Override
        String call(QueryDraft draft, Column result, String alias) {
            return switch (result) {
                case F -> "SUM(" + F.of(alias) + ")";
                case R ->
                    draft.pick(
                            "AVG(" + (draft.columns(alias).contains(F) ? F.of(alias) : real(draft, alias)) + ")",
                            "SUM(" + real(draft, alias) + " / 10)",
                            // A sum that has held this value must give back the small ones when it goes.
                            "SUM(CASE WHEN " + K.of(alias) + " = 3 THEN 1e17 ELSE " + real(draft, alias)
                                    + " / 10 END)");
                default -> "";
            };
        }
    },
    VARIANCES {
        @Override
        String call(QueryDraft draft, Column result, String alias) {
            String value = draft.pick(
                    real(draft, alias),
                    draft.integer(alias),
                    "(CASE WHEN " + K.of(alias) + " = 3 THEN 1073741824 ELSE " + real(draft, alias) + " END)");
            String spread =
                    "(1.0 * COUNT(%1$s) * SUM(%1$s * %1$s) - SUM(%1$s) * SUM(%1$s)) / COUNT(%1$s) / (COUNT(%1$s) - %2$s)";
            return result != R
                    ? ""
                    : draft.pick(
                            either("VAR_POP(" + value + ")", spread.formatted(value, 0)),
                            either("COVAR_POP(" + value + ", " + value + ")", spread.formatted(value, 0)),
                            either("VAR_SAMP(" + value + ")", spread.formatted(value, 1)),
                            either("STDDEV(" + value + ")", "SQRT(" + spread.formatted(value, 1) + ")"));
        }
    },
    ORDERED {
        @Override
        String call(QueryDraft draft, Column result, String alias) {
            String value = result == V ? draft.integer(alias) : result.of(alias);
            String extreme = draft.pick("MIN", "MAX");
            // The key holds the value: ties agree, and SQLite can take the value out of the key.
            String key = "ABS(%s) * 1000000000 + COALESCE(%s, 400000000) + 500000000".formatted(K.of(alias), value);
            return switch (result) {
                case V ->
                    either(
                            extreme + "_BY(" + value + ", " + key + ")",
                            "NULLIF(" + extreme + "(" + key + ") % 1000000000 - 500000000, 400000000)");
                case K ->
                    either("BITOR_AGG(ABS(%s) % 4)", "MAX(ABS(%s) & 1) + MAX(ABS(%s) & 2)")
                            .replace("%s", value);
                case X ->
                    either(
                            draft.oneIn(2)
                                    ? "ANY_VALUE(" + draft.key(alias).of(alias) + ")"
                                    : extreme + "_BY(" + draft.key(alias).of(alias) + ", "
                                            + draft.orderedKey(alias).of(alias) + ")",
                            "NULL");
                case S ->
                    either(
                            "LEFT(LISTAGG(%1$s, '-') WITHIN GROUP (ORDER BY %1$s), 9)".formatted(value),
                            "COALESCE(SUBSTR(GROUP_CONCAT('-' || %1$s, '' ORDER BY %1$s), 2, 9), '')".formatted(value));
                default -> "";
            };
        }
    },
    MIXED {
        @Override
        String call(QueryDraft draft, Column result, String alias) {
            return draft.pick(List.of(COUNTS_AND_SUMS, EXTREMES, DISTINCT, FLOATS, VARIANCES, ORDERED))
                    .call(draft, result, alias);
        }
    };

    /** Returns no text if this kind has no function of the column's type. */
    abstract String call(QueryDraft draft, Column result, String alias);

    /** Fills the free columns of the select list, as far as this kind and the first input allow. */
    void fill(QueryDraft draft) {
        for (Column result : Column.values()) {
            if (!draft.select.containsKey(result)
                    && (List.of(V, R, X).contains(result) || draft.columns("x").contains(result))) {
                String call = call(draft, result, "x");
                if (!call.isEmpty() && (result == K || !draft.oneIn(4))) {
                    draft.with(result, call);
                }
            }
        }
        draft.select.putIfAbsent(K, "COUNT(*)");
    }

    /** Returns an exact aggregate of a column's type, which is not VARIANT. */
    static String exact(QueryDraft draft, Column result, String alias) {
        String call = draft.pick(List.of(COUNTS_AND_SUMS, COUNTS_AND_SUMS, EXTREMES, DISTINCT))
                .call(draft, result, alias);
        return call.isEmpty() ? EXTREMES.call(draft, result, alias) : call;
    }

    /** COUNT passes over JSON's null. */
    private static String counted(QueryDraft draft, String alias) {
        Column column = draft.key(alias);
        return column == J ? either(J.of(alias), "NULLIF(" + J.of(alias) + ", 'null')") : column.of(alias);
    }

    private static String real(QueryDraft draft, String alias) {
        return "CAST(" + draft.integer(alias) + " AS FLOAT)";
    }
}
