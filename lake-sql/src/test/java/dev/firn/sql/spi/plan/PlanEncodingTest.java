package dev.firn.sql.spi.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.api.Position;
import dev.firn.api.SqlType;
import dev.firn.sql.spi.builtin.Functions;
import dev.firn.sql.spi.function.CallSite;
import dev.firn.sql.spi.function.Environment;
import dev.firn.sql.spi.function.Invocation;
import dev.firn.sql.spi.function.SqlFunction;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PlanEncodingTest {
    private static final Column TEXT = Column.of("TEXT", SqlType.VARCHAR);

    private static Stream<String> shapes(Class<?> type) {
        return type.isSealed()
                ? Stream.of(type.getPermittedSubclasses()).flatMap(PlanEncodingTest::shapes)
                : Stream.of(type.getSimpleName() + " " + (type.isRecord() ? type.getRecordComponents().length : 0));
    }

    /** A node or a component that is new goes into {@link PlanEncoding} first, and then here. */
    @Test
    void everyNodeAndComponentIsOneThatTheEncodingKnows() {
        assertThat(shapes(Plan.class))
                .containsExactlyInAnyOrder(
                        "Scan 4, Values 2, Range 2, Filter 2, Project 2, Join 5, Aggregate 4, Window 2, Unnest 3, SetOperation 3, Sort 4, Recursion 3, LastRows 1, Shared 0"
                                .split(", "));
        assertThat(shapes(Expr.class))
                .containsExactlyInAnyOrder(
                        "Reference 1, Constant 2, Call 4, Comparison 3, And 1, Or 1, Not 1, IsNull 1, In 2, Case 4, Let 3, Lambda 2, Subquery 4, Aggregate 6, Window 5"
                                .split(", "));
        assertThat(Stream.of(Expr.Frame.class, Expr.Bound.class, SortKey.class, Operation.class, SqlType.class)
                        .flatMap(PlanEncodingTest::shapes))
                .containsExactly("Frame 3", "Bound 3", "SortKey 3", "Operation 8", "SqlType 4");
    }

    private static String call(SqlFunction function) {
        CallSite site = Functions.site(Environment.NEUTRAL, Position.NONE);
        Expr bound = new Invocation(function, function.name(), site, List.of(TEXT::reference), Invocation.Clauses.NONE)
                .bind();
        return PlanEncoding.of(bound, List.of(TEXT));
    }

    @Test
    void aRevisionCountsHoweverTheFunctionIsBuilt() {
        for (String name : List.of("UPPER", "MD5", "TO_VARIANT", "MAX", "LISTAGG")) {
            SqlFunction function = Functions.find(name).orElseThrow();

            assertThat(call(function.revised(function.revision() + 1))).as(name).isNotEqualTo(call(function));
        }
    }

    @Test
    void theWarehousesSqlDoesNotCount() {
        assertThat(Stream.of("lower(#1)", "lcase(#1)")
                        .map(sql ->
                                call(SqlFunction.scalar("F(text)", "", c -> c.sql(SqlType.VARCHAR, sql, c.text(0)))))
                        .distinct())
                .hasSize(1);
    }
}
