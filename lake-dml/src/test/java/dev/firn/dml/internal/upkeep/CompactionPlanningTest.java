package dev.firn.dml.internal.upkeep;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.inmemory.InMemoryCatalog;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Which files upkeep chooses to rewrite, on a table that has only metadata. */
class CompactionPlanningTest {
    private static final long MB = 1 << 20;
    private static final Schema SCHEMA = new Schema(
            Types.NestedField.required(1, "k", Types.LongType.get()),
            Types.NestedField.required(2, "p", Types.IntegerType.get()));

    private final InMemoryCatalog catalog = new InMemoryCatalog();
    private Table table;

    @BeforeEach
    void create() {
        catalog.initialize("test", Map.of());
        catalog.createNamespace(Namespace.of("n"));
        table = catalog.createTable(
                TableIdentifier.of("n", "t"),
                SCHEMA,
                PartitionSpec.builderFor(SCHEMA).identity("p").build());
    }

    @AfterEach
    void close() throws IOException {
        catalog.close();
    }

    private void add(int partition, long... megabytes) {
        for (long size : megabytes) {
            add(UUID.randomUUID(), partition, size, 0, 0);
        }
    }

    /** Files of one batch were sorted together. */
    private void add(UUID batch, int partition, long megabytes, long lower, long upper) {
        Types.LongType type = Types.LongType.get();
        table.newFastAppend()
                .appendFile(DataFiles.builder(table.spec())
                        .withPath("/data/" + batch + "-" + (lower * 1000 + upper) + ".parquet")
                        .withFormat(FileFormat.PARQUET)
                        .withPartitionPath("p=" + partition)
                        .withFileSizeInBytes(megabytes * MB)
                        .withSortOrder(table.sortOrder())
                        .withMetrics(new Metrics(
                                10L,
                                null,
                                null,
                                null,
                                null,
                                Map.of(1, Conversions.toByteBuffer(type, lower)),
                                Map.of(1, Conversions.toByteBuffer(type, upper))))
                        .build())
                .commit();
    }

    private void addRange(long megabytes, long lower, long upper) {
        add(UUID.randomUUID(), 0, megabytes, lower, upper);
    }

    private static List<List<Long>> sizes(List<List<FileScanTask>> groups) {
        return groups.stream()
                .map(group ->
                        group.stream().map(task -> task.length() / MB).sorted().toList())
                .toList();
    }

    @Test
    void anEmptyTableHasNothingToRewrite() {
        table.replaceSortOrder().asc("k").commit();

        assertThat(SmallFiles.groups(table, true)).isEmpty();
        assertThat(SizeTiers.groups(table)).isEmpty();
        assertThat(OverlappingFiles.groups(table, true)).isEmpty();
    }

    @Test
    void routineCompactionWaitsForFiveSmallFilesOfOnePartition() {
        add(0, 1, 2, 3, 4);
        add(1, 5);
        assertThat(SmallFiles.groups(table, false)).isEmpty();
        assertThat(sizes(SmallFiles.groups(table, true))).containsExactly(List.of(1L, 2L, 3L, 4L));

        add(0, 6);
        assertThat(sizes(SmallFiles.groups(table, false))).containsExactly(List.of(1L, 2L, 3L, 4L, 6L));
    }

    @Test
    void filesNearOrAboveTheTargetSizeStay() {
        table.updateProperties()
                .set(TableProperties.WRITE_TARGET_FILE_SIZE_BYTES, String.valueOf(16 * MB))
                .commit();
        add(0, 1, 2, 15, 500);

        assertThat(sizes(SmallFiles.groups(table, true))).containsExactly(List.of(1L, 2L));
    }

    @Test
    void aTierEndsAtAFileMoreThanTwiceAsLargeAsThoseBeforeIt() {
        add(0, 1, 1, 1, 6, 19);

        assertThat(sizes(SizeTiers.groups(table))).containsExactly(List.of(1L, 1L, 1L, 6L));
    }

    @Test
    void aTierNeedsFourFilesOfOnePartitionAndNoneOverHalfTheTarget() {
        add(0, 1, 1, 1);
        add(1, 1, 2, 6, 18, 54, 65);

        assertThat(sizes(SizeTiers.groups(table))).containsExactly(List.of(1L, 2L, 6L, 18L, 54L));
    }

    @Test
    void filesThatOverlapThroughAThirdAreSortedTogether() {
        table.replaceSortOrder().asc("k").commit();
        addRange(1, 0, 10);
        addRange(2, 5, 25);
        addRange(3, 20, 30);
        addRange(4, 40, 50);
        add(UUID.randomUUID(), 1, 5, 0, 50);

        assertThat(sizes(OverlappingFiles.groups(table, false))).containsExactly(List.of(1L, 2L, 3L));
    }

    @Test
    void filesThatOnlyTouchOverlapOnlyUnderASecondKey() {
        table.replaceSortOrder().asc("k").commit();
        addRange(1, 0, 10);
        addRange(2, 10, 20);
        assertThat(OverlappingFiles.groups(table, true)).isEmpty();

        table.replaceSortOrder().asc("k").asc("p").commit();
        assertThat(sizes(OverlappingFiles.groups(table, true))).containsExactly(List.of(1L, 2L));
    }

    @Test
    void aSortedRunIsRewrittenRoutinelyOnlyOnceAQuarterIsNew() {
        table.replaceSortOrder().asc("k").commit();
        UUID run = UUID.randomUUID();
        add(run, 0, 4, 0, 60);
        add(run, 0, 5, 50, 100);
        assertThat(OverlappingFiles.groups(table, true)).isEmpty();

        addRange(2, 10, 20);
        assertThat(OverlappingFiles.groups(table, false)).isEmpty();
        assertThat(OverlappingFiles.groups(table, true)).hasSize(1);

        addRange(1, 70, 80);
        assertThat(sizes(OverlappingFiles.groups(table, false))).containsExactly(List.of(1L, 2L, 4L, 5L));
    }
}
