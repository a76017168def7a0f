package dev.firn.sql.internal.bind.expression;

import dev.firn.api.ErrorCode;
import dev.firn.sql.internal.function.datetime.DatePart;
import dev.firn.sql.spi.function.CallSite;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.syntax.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Binds interval literals. They have no type of their own, and can only be added to a time or used in a window frame.
 */
final class Intervals {
    private static final Pattern TERM = Pattern.compile("\\s*([-+]?\\d{1,18})\\s*([A-Za-z]*)\\s*");

    /** A count of one date part, such as 2 hours. */
    record Term(long count, DatePart part) {}

    private Intervals() {}

    static List<Term> terms(Node.Interval interval) {
        List<Term> terms = new ArrayList<>();
        for (String text : interval.text().split(",", -1)) {
            Matcher term = TERM.matcher(text);
            if (!term.matches()) {
                throw ErrorCode.INVALID_ARGUMENT
                        .error("'" + interval.text() + "' is not an interval")
                        .withRemedy("Write it as in INTERVAL '1 day, 2 hours'.");
            }
            DatePart part = term.group(2).isEmpty() ? DatePart.SECOND : DatePart.of(term.group(2));
            terms.add(new Term(Long.parseLong(term.group(1)), part));
        }
        return terms;
    }

    /** Adds the terms one after another, in the order written. */
    static Expr add(CallSite site, Expr time, Node.Interval interval, int sign) {
        Expr sum = time;
        for (Term term : terms(interval)) {
            sum = site.call("DATEADD", Exprs.of(term.part().name()), Exprs.of(sign * term.count()), sum);
        }
        return sum;
    }
}
