package dev.firn.engine.internal.parquet;

import dev.firn.api.Row;
import dev.firn.api.Rows;
import dev.firn.api.SqlType;
import dev.firn.engine.spi.warehouse.Materialized;
import dev.firn.engine.spi.warehouse.Workspace;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Operation;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import dev.firn.sql.spi.plan.SortKey;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.LongConsumer;
import java.util.function.ObjLongConsumer;
import java.util.stream.LongStream;

/**
 * Row positions in one data file, in ascending order. Many come from DuckDB as a bitmap, with 64 positions in each
 * result row.
 */
public final class Positions {
    private static final Operation WORD = Operation.embedded("WORD", "(#1 >> 6)");

    /** Up to this many addresses are fetched faster than DuckDB sets up a GROUP BY and a sort. */
    private static final int FEW = 8192;

    /** A shift into the sign bit would be an overflow. */
    private static final Operation BIT = Operation.embedded(
            "BIT", "(CASE WHEN #1 & 63 = 63 THEN -9223372036854775807 - 1 ELSE CAST(1 AS BIGINT) << (#1 & 63) END)");

    private static final Operation ANY_BITS = Operation.embedded("ANY_BITS", "bit_or");

    /** Pairs of the index of a 64-bit word in the bitmap, and that word. */
    private final long[] words;

    private Positions(long[] words) {
        this.words = words;
    }

    /** Passes each data file's positions, with the file's number, to the reader. The addresses may repeat. */
    public static void byFile(Plan addresses, Workspace workspace, ObjLongConsumer<Positions> reader) {
        if (areFew(addresses)) {
            Map<Long, LongStream.Builder> files = new TreeMap<>();
            for (Row row : workspace.query(addresses).toList()) {
                files.computeIfAbsent(integer(row, 0), unused -> LongStream.builder())
                        .add(integer(row, 1));
            }
            files.forEach(
                    (file, positions) -> reader.accept(of(positions.build().toArray()), file));
            return;
        }
        try (Rows rows = workspace.query(words(addresses))) {
            LongStream.Builder words = LongStream.builder();
            long file = -1;
            for (Row row : rows) {
                if (file >= 0 && integer(row, 0) != file) {
                    reader.accept(new Positions(words.build().toArray()), file);
                    words = LongStream.builder();
                }
                file = integer(row, 0);
                words.add(integer(row, 1)).add(integer(row, 2));
            }
            if (file >= 0) {
                reader.accept(new Positions(words.build().toArray()), file);
            }
        }
    }

    private static boolean areFew(Plan addresses) {
        if (addresses instanceof Plan.Scan scan) {
            return scan.relation() instanceof Materialized rows && rows.rowCount() <= FEW;
        }
        return (addresses instanceof Plan.Project || addresses instanceof Plan.Filter)
                && areFew(addresses.inputs().get(0));
    }

    private static Positions of(long[] positions) {
        Arrays.sort(positions);
        long[] words = new long[2 * positions.length];
        int size = 0;
        for (long position : positions) {
            if (size == 0 || words[size - 2] != position / Long.SIZE) {
                words[size] = position / Long.SIZE;
                size += 2;
            }
            words[size - 1] |= 1L << (position % Long.SIZE);
        }
        return new Positions(Arrays.copyOf(words, size));
    }

    private static long integer(Row row, int index) {
        return (Long) Objects.requireNonNull(row.get(index));
    }

    private static Plan words(Plan addresses) {
        Expr position = addresses.output().get(1).reference();
        Assignment word = Assignment.of("WORD", Exprs.call(WORD, SqlType.BIGINT, position));
        Expr bit = Exprs.call(BIT, SqlType.BIGINT, position);
        Expr bits = new Expr.Aggregate(ANY_BITS, List.of(bit), SqlType.BIGINT);
        List<Column> keys = List.of(addresses.output().get(0), word.column());
        return new Plan.Sort(
                new Plan.Aggregate(Plans.extend(addresses, List.of(word)), keys, List.of(Assignment.of("BITS", bits))),
                keys.stream().map(key -> SortKey.ascending(key.reference())).toList(),
                OptionalLong.empty(),
                0);
    }

    /** Returns the positions that are in either set. */
    public Positions or(Positions other) {
        long[] both = new long[words.length + other.words.length];
        int size = 0;
        for (int i = 0, j = 0; i < words.length || j < other.words.length; size += 2) {
            long mine = i < words.length ? words[i] : Long.MAX_VALUE;
            long theirs = j < other.words.length ? other.words[j] : Long.MAX_VALUE;
            both[size] = Math.min(mine, theirs);
            if (mine <= theirs) {
                both[size + 1] = words[i + 1];
                i += 2;
            }
            if (theirs <= mine) {
                both[size + 1] |= other.words[j + 1];
                j += 2;
            }
        }
        return new Positions(Arrays.copyOf(both, size));
    }

    /** Returns the memory that the positions take. */
    public int bytes() {
        return words.length * Long.BYTES;
    }

    public long count() {
        long count = 0;
        for (int i = 1; i < words.length; i += 2) {
            count += Long.bitCount(words[i]);
        }
        return count;
    }

    public void forEach(LongConsumer reader) {
        for (int i = 0; i < words.length; i += 2) {
            for (long bits = words[i + 1]; bits != 0; bits &= bits - 1) {
                reader.accept(words[i] * Long.SIZE + Long.numberOfTrailingZeros(bits));
            }
        }
    }
}
