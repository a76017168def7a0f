package dev.firn.engine.internal.table;

import dev.firn.api.ErrorCode;
import dev.firn.api.Field;
import dev.firn.api.FirnException;
import dev.firn.api.Row;
import dev.firn.api.SqlType;
import dev.firn.catalog.internal.table.IcebergTable;
import dev.firn.engine.internal.warehouse.ParquetFiles;
import dev.firn.engine.internal.warehouse.Workspace;
import dev.firn.sql.internal.plan.Column;
import dev.firn.sql.internal.plan.Exprs;
import dev.firn.sql.internal.plan.Plan;
import dev.firn.sql.internal.plan.Plans;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.deletes.PositionDeleteIndex;
import org.apache.iceberg.io.IOUtil;
import org.apache.iceberg.io.SeekableInputStream;
import org.apache.iceberg.util.ContentFileUtil;

/** Plans the reading of position delete files and deletion vectors, as rows of (file number, position). */
final class DeletedRows {
    private static final List<Field> ADDRESS = List.of(TableSource.FILE, TableSource.POSITION);
    private static final List<Field> DELETE_FILE = List.of(
            new Field(MetadataColumns.DELETE_FILE_PATH.name(), SqlType.VARCHAR),
            new Field(MetadataColumns.DELETE_FILE_POS.name(), SqlType.BIGINT));
    private static final List<Field> NUMBERED_FILE = List.of(TableSource.FILE, DELETE_FILE.get(0));

    private final IcebergTable table;
    private final Workspace workspace;
    private final Set<String> deleteFiles = new LinkedHashSet<>();
    private final List<Row> dataFiles = new ArrayList<>();
    private final List<Vector> vectors = new ArrayList<>();

    private record Vector(long fileNumber, DeleteFile blob) {}

    DeletedRows(IcebergTable table, Workspace workspace) {
        this.table = table;
        this.workspace = workspace;
    }

    /** Adds the deletes of one data file, which the result calls by this number. */
    void add(long fileNumber, String dataFile, List<DeleteFile> deletes) {
        boolean byPath = false;
        for (DeleteFile delete : deletes) {
            if (delete.content() == FileContent.EQUALITY_DELETES) {
                throw unsupported("equality deletes", delete);
            } else if (ContentFileUtil.isDV(delete)) {
                vectors.add(new Vector(fileNumber, delete));
            } else if (delete.format() == FileFormat.PARQUET) {
                deleteFiles.add(delete.location());
                byPath = true;
            } else {
                throw unsupported("deletes in " + delete.format() + " format", delete);
            }
        }
        if (byPath) {
            dataFiles.add(new Row(NUMBERED_FILE, List.of(fileNumber, dataFile)));
        }
    }

    /** Returns the addresses, of which some may repeat. */
    Plan plan() {
        List<Plan> parts = new ArrayList<>();
        if (!deleteFiles.isEmpty()) {
            parts.add(fromDeleteFiles());
        }
        if (!vectors.isEmpty()) {
            parts.add(workspace.load(ADDRESS, new VectorRows()).scan());
        }
        return Plans.unionAll(
                parts,
                ADDRESS.stream()
                        .map(field -> Column.of(field.name(), field.type()))
                        .toList());
    }

    private Plan fromDeleteFiles() {
        List<Path> paths =
                workspace.hold(table.volume().fetch(List.copyOf(deleteFiles))).paths();
        Plan deletes = Plan.Scan.of(new ParquetFiles(paths, DELETE_FILE, Set.of()));
        Plan numbers = workspace.load(NUMBERED_FILE, dataFiles.iterator()).scan();
        Plan joined = new Plan.Join(
                Plan.JoinKind.INNER,
                deletes,
                numbers,
                Exprs.equal(
                        deletes.output().get(0).reference(),
                        numbers.output().get(1).reference()));
        return Plans.select(
                joined, List.of(numbers.output().get(0), deletes.output().get(1)));
    }

    private Stream<Row> rows(Vector vector) {
        workspace.cancellation().check();
        DeleteFile blob = vector.blob();
        byte[] bytes = new byte[Math.toIntExact(blob.contentSizeInBytes())];
        LongStream.Builder positions = LongStream.builder();
        try (SeekableInputStream in = table.volume().io().newInputFile(blob).newStream()) {
            in.seek(blob.contentOffset());
            IOUtil.readFully(in, bytes, 0, bytes.length);
            PositionDeleteIndex.deserialize(bytes, blob).forEach(positions::add);
        } catch (IOException | IllegalArgumentException e) {
            throw ErrorCode.STORAGE_FAILURE
                    .error("A deletion vector in " + blob.location() + " cannot be read")
                    .on(blob.location())
                    .causedBy(e);
        }
        return positions.build().mapToObj(position -> new Row(ADDRESS, List.of(vector.fileNumber(), position)));
    }

    private FirnException unsupported(String what, DeleteFile file) {
        return ErrorCode.UNSUPPORTED
                .error(table.name() + " has " + what + " in " + file.location() + ", which are not supported")
                .on(table.name());
    }

    /** Holds the positions of one vector at a time, and makes their rows as they are asked for. */
    private final class VectorRows implements Iterator<Row> {
        private final Iterator<Vector> remaining = vectors.iterator();
        private Iterator<Row> current = List.<Row>of().iterator();

        @Override
        public boolean hasNext() {
            while (!current.hasNext() && remaining.hasNext()) {
                current = rows(remaining.next()).iterator();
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
