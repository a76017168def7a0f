package dev.firn.engine.internal.read;

import dev.firn.api.SqlType;
import dev.firn.sql.spi.function.DuckDbTemplates;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Builds the expression that maps a file's index within one scan to the number that the caller has given the file. */
public final class FileNumbers {
    private FileNumbers() {}

    public static Expr of(Column index, long[] numbers) {
        if (IntStream.range(0, numbers.length).allMatch(i -> numbers[i] == numbers[0] + i)) {
            return numbers[0] == 0
                    ? index.reference()
                    : DuckDbTemplates.sql(SqlType.BIGINT, "#1 + #2", index.reference(), Exprs.of(numbers[0]));
        }
        return DuckDbTemplates.sql(
                SqlType.BIGINT, "CAST(" + Arrays.toString(numbers) + "[#1 + 1] AS BIGINT)", index.reference());
    }
}
