package dev.firn.engine.internal.table;

import dev.firn.api.Field;
import dev.firn.api.SqlType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A row's address is the number of its data file and its position in that file. This class numbers the files that a
 * table source has read, so that a row has the same address in every scan of that source.
 */
public final class RowAddresses {
    public static final Field FILE = new Field("METADATA$FILE_NUMBER", SqlType.BIGINT);
    public static final Field POSITION = new Field("METADATA$ROW_POSITION", SqlType.BIGINT);

    private final List<FileSlice> files = new ArrayList<>();
    private final Map<String, Integer> numbers = new HashMap<>();

    public long number(FileSlice file) {
        return numbers.computeIfAbsent(file.location(), unused -> {
            files.add(file);
            return files.size() - 1;
        });
    }

    public FileSlice file(long number) {
        return files.get(Math.toIntExact(number));
    }
}
