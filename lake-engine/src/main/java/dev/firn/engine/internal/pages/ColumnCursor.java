package dev.firn.engine.internal.pages;

import dev.firn.engine.internal.pages.Chunk.Content;
import dev.firn.engine.internal.pages.Chunk.Page;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.util.List;
import org.apache.parquet.format.FieldRepetitionType;
import org.jspecify.annotations.Nullable;

/** Moves forwards through the rows of column chunks, and reads only the pages that it stops in. For one thread. */
final class ColumnCursor {
    private final FileChannel file;
    private final PageBytes pageBytes = new PageBytes();
    private final PageBytes dictionaryBytes = new PageBytes();

    private @Nullable Chunk chunk;
    private List<Page> pages = List.of();
    private @Nullable PlainValues dictionary;
    private int nextPage;
    private int pageStart;
    private int pageEnd;

    /** Which rows of the page are not NULL, unless all are. */
    private @Nullable PackedRuns present;

    private int rowsCounted;
    private int valuesCounted;
    private @Nullable PackedRuns indexes;
    private @Nullable PlainValues values;

    ColumnCursor(FileChannel file) {
        this.file = file;
    }

    /**
     * Returns the value of a row, counted from the start of its chunk, or null for NULL. It lasts until the next call.
     * Within a chunk, rows must be asked for in ascending order.
     */
    @Nullable
    PlainValues at(Chunk wanted, int row) throws IOException {
        if (wanted != chunk || row >= pageEnd) {
            open(wanted, row);
        }
        int index = row - pageStart;
        if (present != null) {
            for (; rowsCounted < index; rowsCounted++) {
                valuesCounted += present.get(rowsCounted);
            }
            if (present.get(index) == 0) {
                return null;
            }
            index = valuesCounted;
        }
        PlainValues found = values;
        if (found == null) {
            throw new IOException("A column chunk lacks its dictionary");
        }
        found.locate(indexes == null ? index : indexes.get(index));
        return found;
    }

    private void open(Chunk wanted, int row) throws IOException {
        if (wanted != chunk) {
            chunk = wanted;
            pages = wanted.pages(file);
            nextPage = 0;
            dictionary = null;
        }
        Page page;
        do {
            page = pages.get(nextPage++);
        } while (page.content() == Content.DICTIONARY || row >= page.firstRow() + page.count());
        pageStart = page.firstRow();
        pageEnd = pageStart + page.count();
        pageBytes.load(file, page, wanted.compressed);
        int start = 0;
        present = null;
        if (wanted.column.getRepetition_type() == FieldRepetitionType.OPTIONAL) {
            PackedRuns levels = new PackedRuns(pageBytes, Integer.BYTES, 1);
            present = levels.startsWith(1, page.count()) ? null : levels;
            rowsCounted = 0;
            valuesCounted = 0;
            start = Integer.BYTES + pageBytes.intAt(0);
        }
        boolean plain = page.content() == Content.VALUES;
        indexes = plain ? null : new PackedRuns(pageBytes, start + 1, pageBytes.byteAt(start));
        values = plain ? new PlainValues(wanted.column, pageBytes, start) : dictionary(wanted);
    }

    private @Nullable PlainValues dictionary(Chunk wanted) throws IOException {
        Page first = pages.get(0);
        if (dictionary == null && first.content() == Content.DICTIONARY) {
            dictionaryBytes.load(file, first, wanted.compressed);
            dictionary = new PlainValues(wanted.column, dictionaryBytes, 0);
        }
        return dictionary;
    }
}
