package dev.firn.engine.spi.table;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.api.SqlType;
import dev.firn.catalog.spi.schema.TableColumn;
import dev.firn.catalog.spi.schema.TableLayout;
import dev.firn.engine.internal.scan.SliceReader;
import dev.firn.engine.internal.table.FileSlice;
import dev.firn.engine.internal.write.DataFileWriter;
import dev.firn.engine.spi.scan.ScanSource;
import dev.firn.engine.spi.scan.ScanSources;
import dev.firn.engine.spi.scan.VersionedSource;
import dev.firn.engine.spi.scan.VersionedSource.Changes;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import dev.firn.sql.spi.plan.Relation;
import dev.firn.volume.spi.Uploads;
import java.io.File;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.UUID;
import java.util.function.Function;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass
@ValueSource(ints = {2, 3})
class ChangeScanTest extends TableFixture {
    @Parameter
    int formatVersion;

    @BeforeEach
    void createTable() {
        create(TableLayout.DEFAULT.withFormatVersion(formatVersion), TableColumn.of("N", SqlType.BIGINT));
    }

    @Test
    void anAppendOpensNoOlderFileAndRemovesNothing() {
        insertValues(1L, 2L);
        delete(is(1));
        long from = source().version();
        insertValues(3L);
        insertValues(4L);
        opened.clear();

        Changes changes = since(from);
        assertThat(opened).isEmpty();
        assertThat(changes.removed()).isEmpty();
        assertThat(rows(where(Plan.Scan.of(changes.added().orElseThrow()), is(4))))
                .containsExactly("4");
        assertThat(opened).hasSize(1);
        assertThat(added(from)).containsExactly("3", "4");
        assertThat(opened).hasSize(2);
        assertThat(added(VersionedSource.EMPTY)).containsExactly("2", "3", "4");
    }

    @Test
    void deletesFromOneFileInTwoCommitsAreEachReportedOnce() {
        insertValues(1L, 2L, 3L);
        long first = source().version();
        delete(is(1));
        long second = source().version();
        assertThat(removed(first)).containsExactly("1");
        delete(is(2));
        assertThat(removed(second)).containsExactly("2");
        assertThat(since(second).added()).isEmpty();
        delete(is(3));
        assertThat(removed(second)).containsExactly("2", "3");
    }

    @Test
    void aCompactionChangesNothing() {
        insertValues(1L, 2L);
        insertValues(3L);
        delete(is(1));
        long from = source().version();
        compact();
        assertThat(since(from)).isEqualTo(Changes.NONE);
    }

    @Test
    void aRowThatCameBeforeACompactionAndWentAfterItLeavesNoTrace() {
        insertValues(1L, 2L);
        long from = source().version();
        insertValues(3L, 4L);
        compact();
        delete(is(3));
        delete(is(1));
        assertThat(added(from)).containsExactly("4");
        assertThat(removed(from)).containsExactly("1");
    }

    @Test
    void aCompactionOfNewerFilesAloneIsReadInTheirPlace() {
        insertValues(1L);
        long from = source().version();
        insertValues(2L);
        insertValues(3L, 4L);
        compact(1);
        delete(is(3));
        opened.clear();

        assertThat(since(from).removed()).isEmpty();
        assertThat(added(from)).containsExactly("2", "4");
        assertThat(opened).filteredOn(file -> !file.contains("deletes")).hasSize(1);
    }

    @Test
    void rowsOfAFileThatACompactionSparedNeedNoCancelling() {
        insertValues(1L, 2L, 3L);
        insertValues(4L, 5L);
        long from = source().version();
        delete(is(1));
        insertValues(6L);
        compact(1);
        delete(is(2));

        assertThat(removed(from)).containsExactly("1", "2");
        assertThat(added(from)).containsExactly("6");
        List<Plan> operators = new ArrayList<>();
        Plans.walk(ScanSources.resolve(Plan.Scan.of(since(from).removed().orElseThrow()), workspace), operators::add);
        assertThat(operators)
                .noneMatch(
                        each -> each instanceof Plan.SetOperation set && set.operator() == Plan.SetOperator.EXCEPT_ALL);
        assertThat(((ScanSource) since(from).removed().orElseThrow()).estimatedRows())
                .hasValue(2);
    }

    @Test
    void aDeleteFromANewFileReadsNoManifestThatTheSnapshotsShare() {
        appendUnwritten(6000);
        long from = source().version();
        insertValues(-1L, -2L);
        delete(is(-1));
        deleteManifests(from);

        assertThat(added(from)).containsExactly("-2");
    }

    @Test
    void theFileThatADeletePointsIntoIsFoundOnceAmongThousands() {
        insertValues(-1L, -2L);
        appendUnwritten(6000);
        long from = source().version();
        delete(is(-1));

        assertThat(removed(from)).containsExactly("-1");
        assertThat(since(from).added()).isEmpty();
        deleteManifests(from);
        assertThat(removed(from)).containsExactly("-1");
    }

    /** Makes whatever reads the manifests of a snapshot fail. */
    private void deleteManifests(long version) {
        for (ManifestFile manifest : table().metadata().snapshot(version).dataManifests(table().io())) {
            assertThat(new File(manifest.path().replace("file://", "")).delete())
                    .isTrue();
        }
    }

    /** Adds files that exist only in a manifest, and whose bounds say that they hold the number 0. */
    private void appendUnwritten(int count) {
        Map<Integer, ByteBuffer> zero = Map.of(1, Conversions.toByteBuffer(Types.LongType.get(), 0L));
        Metrics metrics = new Metrics(1L, null, Map.of(1, 1L), Map.of(1, 0L), null, zero, zero);
        alter(table -> {
            AppendFiles append = table.newFastAppend();
            String folder = table.location() + "/data/" + UUID.randomUUID();
            for (int i = 0; i < count; i++) {
                append.appendFile(DataFiles.builder(table.spec())
                        .withPath(folder + "-" + i + ".parquet")
                        .withFileSizeInBytes(100)
                        .withMetrics(metrics)
                        .build());
            }
            append.commit();
        });
    }

    @Test
    void aRollbackBringsDeletedRowsBack() {
        insertValues(1L, 2L);
        long first = source().version();
        delete(is(1));
        insertValues(3L);
        long from = source().version();
        alter(table -> table.manageSnapshots().rollbackTo(first).commit());
        assertThat(added(from)).containsExactly("1");
        assertThat(removed(from)).containsExactly("3");
    }

    @Test
    void aVersionThatIsGoneIsUnavailable() {
        insertValues(1L);
        assertThat(source().changesSince(12345, workspace)).isEmpty();
        assertThat(source().at(12345)).isEmpty();
    }

    @Test
    void anyEarlierVersionPlusItsChangesIsTheTable() {
        Random random = new Random(formatVersion);
        List<Long> versions = new ArrayList<>(List.of(VersionedSource.EMPTY));
        insertValues(0L);
        for (int step = 0; step < 24; step++) {
            switch (random.nextInt(5)) {
                case 0, 1 -> insertValues(random.longs(4, 0, 6).boxed().toArray());
                case 2, 3 -> delete(is(1 + random.nextInt(5)));
                default -> compact(random.nextInt(3));
            }
            versions.add(source().version());
        }
        List<String> now = rows(source());
        for (long version : versions) {
            List<String> replayed = new ArrayList<>(rows(source().at(version).orElseThrow()));
            removed(version).forEach(row -> assertThat(replayed.remove(row)).isTrue());
            replayed.addAll(added(version));
            assertThat(replayed).containsExactlyInAnyOrderElementsOf(now);
        }
    }

    private void compact() {
        compact(0);
    }

    /** Merges all files but some of the oldest. */
    private void compact(int spared) {
        TableSource source = source();
        List<FileSlice> old =
                source.files(Expressions.alwaysTrue()).stream().skip(spared).toList();
        if (old.isEmpty()) {
            return;
        }
        Plan rows = new SliceReader(source.shape(), source.addresses(), workspace).read(old, Plan.Scan.of(source));
        Uploads uploads = workspace.hold(source.table().volume().uploads());
        List<DataFile> merged = new DataFileWriter(source.shape(), workspace, uploads).write(rows, List.of());
        uploads.finish();
        alter(table -> {
            RewriteFiles rewrite = table.newRewrite().validateFromSnapshot(source.version());
            old.forEach(slice -> rewrite.deleteFile(slice.file()));
            merged.forEach(rewrite::addFile);
            rewrite.commit();
        });
    }

    private static Function<Expr, Expr> is(long value) {
        return column -> Exprs.equal(column, Exprs.of(value));
    }

    private Changes since(long version) {
        return source().changesSince(version, workspace).orElseThrow();
    }

    private List<String> added(long version) {
        return rows(since(version).added());
    }

    private List<String> removed(long version) {
        return rows(since(version).removed());
    }

    private List<String> rows(Optional<Relation> relation) {
        return relation.map(this::rows).orElse(List.of());
    }
}
