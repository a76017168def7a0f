package dev.firn.engine.spi.warehouse;

import dev.firn.api.Field;
import dev.firn.api.SqlType;
import dev.firn.sql.spi.plan.Relation;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Local text files that every CSV reader reads alike, as a relation that a warehouse reads itself: valid UTF-8, a record
 * a line, one kind of line end, the same number of fields throughout, and quotes only round whole fields. After the
 * fields, as text, comes {@link ParquetFiles#FILE_INDEX}.
 *
 * @param quote empty if there is none
 * @param nulls the unquoted fields that are NULL
 */
public record DelimitedFiles(
        List<Path> files, int width, String delimiter, String quote, int skippedLines, List<String> nulls)
        implements Relation {
    @Override
    public String name() {
        return files.size() + " delimited files";
    }

    @Override
    public List<Field> fields() {
        return Stream.concat(
                        IntStream.rangeClosed(1, width)
                                .mapToObj(position -> new Field("$" + position, SqlType.VARCHAR)),
                        Stream.of(ParquetFiles.FILE_INDEX))
                .toList();
    }
}
