package dev.firn.engine.internal.deletes;

import dev.firn.api.ErrorCode;
import dev.firn.api.Field;
import dev.firn.api.Row;
import dev.firn.api.SqlType;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.engine.internal.read.ContentFiles;
import dev.firn.engine.internal.read.FileGroup;
import dev.firn.engine.internal.read.FileNumbers;
import dev.firn.engine.internal.table.RowAddresses;
import dev.firn.engine.spi.warehouse.Materialized;
import dev.firn.engine.spi.warehouse.Workspace;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.deletes.PositionDeleteIndex;
import org.apache.iceberg.util.ContentFileUtil;

/** Plans the reading of position delete files and deletion vectors, as rows of (file number, position). */
public final class PositionDeletes {
    private static final List<Field> ADDRESS = List.of(RowAddresses.FILE, RowAddresses.POSITION);
    private static final List<FileGroup.Wanted> DELETE_FILE = List.of(
            FileGroup.Wanted.of(MetadataColumns.DELETE_FILE_PATH),
            FileGroup.Wanted.of(MetadataColumns.DELETE_FILE_POS));
    private static final List<Field> NUMBERED_FILE = List.of(RowAddresses.FILE, new Field("PATH", SqlType.VARCHAR));

    private final IcebergTable table;
    private final Workspace workspace;
    private final List<Scoped> scoped = new ArrayList<>();
    private final Map<String, DeleteFile> deleteFiles = new LinkedHashMap<>();
    private final List<Row> dataFiles = new ArrayList<>();
    private final List<Scoped> vectors = new ArrayList<>();

    /** A delete file or vector that points into only one data file, so that its column of paths need not be read. */
    private record Scoped(long fileNumber, DeleteFile deletes) {}

    public PositionDeletes(IcebergTable table, Workspace workspace) {
        this.table = table;
        this.workspace = workspace;
    }

    /**
     * Adds the position deletes of one data file, which has this number in the result. Equality deletes are ignored.
     */
    public void add(long fileNumber, String dataFile, List<DeleteFile> deletes) {
        boolean byPath = false;
        for (DeleteFile delete : deletes) {
            if (ContentFileUtil.isDV(delete)) {
                vectors.add(new Scoped(fileNumber, delete));
            } else if (dataFile.equals(ContentFileUtil.referencedDataFileLocation(delete))) {
                scoped.add(new Scoped(fileNumber, delete));
            } else if (!EqualityDeletes.is(delete)) {
                deleteFiles.put(delete.location(), delete);
                byPath = true;
            }
        }
        if (byPath) {
            dataFiles.add(new Row(NUMBERED_FILE, List.of(fileNumber, dataFile)));
        }
    }

    /** Returns a plan for the addresses of the deleted rows. An address may repeat. */
    public Plan plan() {
        List<Plan> parts = new ArrayList<>();
        FileGroup.of(table, workspace, scoped.stream().map(Scoped::deletes).toList())
                .forEach(group -> parts.add(numbered(group)));
        if (!deleteFiles.isEmpty()) {
            Materialized numbers = workspace.load(NUMBERED_FILE, dataFiles.iterator());
            FileGroup.of(table, workspace, List.copyOf(deleteFiles.values()))
                    .forEach(group -> parts.add(numbered(group.read(DELETE_FILE), numbers.scan())));
        }
        if (!vectors.isEmpty()) {
            parts.add(workspace.load(ADDRESS, new VectorRows()).scan());
        }
        return Plans.unionAll(parts, ADDRESS.stream().map(Column::of).toList());
    }

    private Plan numbered(FileGroup group) {
        FileGroup.Contents deletes = group.read(DELETE_FILE.subList(1, 2));
        long[] numbers = group.members().stream()
                .mapToLong(member -> scoped.get(member.ordinal()).fileNumber())
                .toArray();
        return new Plan.Project(
                deletes.rows(),
                List.of(
                        Assignment.of("FILE", FileNumbers.of(deletes.index(), numbers)),
                        Assignment.of("POSITION", deletes.values().get(0))));
    }

    private static Plan numbered(FileGroup.Contents deletes, Plan numbers) {
        Expr samePath =
                Exprs.equal(deletes.values().get(0), numbers.output().get(1).reference());
        return new Plan.Project(
                new Plan.Join(Plan.JoinKind.INNER, deletes.rows(), numbers, samePath),
                List.of(
                        Assignment.of("FILE", numbers.output().get(0).reference()),
                        Assignment.of("POSITION", deletes.values().get(1))));
    }

    private Stream<Row> rows(Scoped vector, Path copy) {
        workspace.cancellation().check();
        return vector(vector.deletes(), copy)
                .mapToObj(position -> new Row(ADDRESS, List.of(vector.fileNumber(), position)));
    }

    /** Returns the positions of a deletion vector, in ascending order. */
    static LongStream vector(DeleteFile blob, Path copy) {
        byte[] bytes = new byte[Math.toIntExact(blob.contentSizeInBytes())];
        LongStream.Builder positions = LongStream.builder();
        try (RandomAccessFile in = new RandomAccessFile(copy.toFile(), "r")) {
            in.seek(blob.contentOffset());
            in.readFully(bytes);
            PositionDeleteIndex.deserialize(bytes, blob).forEach(positions::add);
        } catch (IOException | IllegalArgumentException e) {
            throw ErrorCode.STORAGE_FAILURE
                    .error("A deletion vector in " + blob.location() + " cannot be read")
                    .on(blob.location())
                    .causedBy(e);
        }
        return positions.build();
    }

    /** Holds the positions of one vector at a time, and makes their rows as they are asked for. */
    private final class VectorRows implements Iterator<Row> {
        private final Iterator<Scoped> remaining = vectors.iterator();
        private final Map<String, Path> copies = new HashMap<>();
        private Iterator<Row> current = List.<Row>of().iterator();

        VectorRows() {
            Map<String, DeleteFile> files = new LinkedHashMap<>();
            vectors.forEach(vector -> files.putIfAbsent(vector.deletes().location(), vector.deletes()));
            Iterator<Path> paths = ContentFiles.fetch(table, workspace, List.copyOf(files.values()))
                    .paths()
                    .iterator();
            files.keySet().forEach(location -> copies.put(location, paths.next()));
        }

        @Override
        public boolean hasNext() {
            while (!current.hasNext() && remaining.hasNext()) {
                Scoped vector = remaining.next();
                current = rows(
                                vector,
                                Objects.requireNonNull(
                                        copies.get(vector.deletes().location())))
                        .iterator();
            }
            return current.hasNext();
        }

        @Override
        public Row next() {
            if (!hasNext()) {
                throw new NoSuchElementException();
            }
            return current.next();
        }
    }
}
