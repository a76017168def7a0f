package dev.firn.external.internal.load;

import dev.firn.catalog.spi.access.Rights;
import dev.firn.catalog.spi.access.ValueSource;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Privilege;
import dev.firn.external.internal.load.LoadHistory.Event;
import dev.firn.external.internal.read.Rejection;
import dev.firn.statement.spi.ErrorValues;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * Decides how much of a load's rejected records a role may see. The table's owner and readers of the file see the whole
 * record. A role with SELECT on the table sees only the value that the error quotes.
 */
public final class RejectionVisibility {
    private final Rights reader;
    private final CatalogObject<?> table;
    private final Map<Optional<List<ValueSource>>, Sight> known = new HashMap<>();

    private enum Sight {
        RECORDS,
        VALUES,
        NOTHING
    }

    public RejectionVisibility(CatalogObject<?> table, Rights reader) {
        this.table = table;
        this.reader = reader;
    }

    public boolean shows(Optional<List<ValueSource>> sources) {
        return sight(sources) != Sight.NOTHING;
    }

    private Sight sight(Optional<List<ValueSource>> sources) {
        return known.computeIfAbsent(sources, each -> {
            if (reader.mayRead(each) || reader.has(table, Privilege.OWNERSHIP)) {
                return Sight.RECORDS;
            }
            return reader.has(table, Privilege.SELECT) ? Sight.VALUES : Sight.NOTHING;
        });
    }

    Rejection shown(Rejection bad, Optional<List<ValueSource>> sources) {
        return sight(sources) == Sight.RECORDS ? bad : reduced(bad, shows(sources), "");
    }

    /** Returns an outcome whose errors quote no value. */
    static FileLoad withoutValues(FileLoad load) {
        return mapped(load, bad -> reduced(bad, false, bad.record()));
    }

    private static Rejection reduced(Rejection bad, boolean withValue, String record) {
        boolean whole = withValue || !ErrorValues.mayQuote(bad.code());
        return new Rejection(
                bad.file(),
                bad.rowNumber(),
                bad.startLine(),
                bad.line(),
                bad.character(),
                bad.column(),
                bad.code(),
                whole ? bad.problem() : ErrorValues.withheld(bad.code()),
                whole ? bad.remedy() : "",
                record);
    }

    public FileLoad shown(FileLoad load, Optional<List<ValueSource>> sources) {
        return mapped(load, bad -> shown(bad, sources));
    }

    private static FileLoad mapped(FileLoad load, UnaryOperator<Rejection> change) {
        return new FileLoad(
                load.file(),
                load.status(),
                load.rowsParsed(),
                load.rowsLoaded(),
                load.errorLimit(),
                load.errorsSeen(),
                load.rejections().stream().map(change).toList(),
                load.warnings());
    }

    Event shown(Event event) {
        return new Event(
                event.file(),
                event.name(),
                event.generation(),
                event.checksum(),
                event.at(),
                event.queryId(),
                event.table(),
                event.pipe(),
                shown(event.outcome(), event.sources()),
                event.sources());
    }
}
