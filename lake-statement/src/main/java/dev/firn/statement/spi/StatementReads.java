package dev.firn.statement.spi;

import dev.firn.api.FirnException;
import dev.firn.api.Position;
import dev.firn.catalog.spi.access.ValueSource;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.sql.spi.parse.DeepStack;
import java.util.Collection;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/**
 * The tables and stages that a statement has read, also through views with their owners' rights. An error may quote a value
 * from them only to a user who may select from them all. Privileges are looked up only when there is an error. Safe for use by several threads.
 *
 * @see ErrorValues
 */
public final class StatementReads {
    private final Set<ValueSource> sources = new LinkedHashSet<>();
    private final IdentityHashMap<Throwable, List<ValueSource>> narrowed = new IdentityHashMap<>();
    private final Set<Position> views = new HashSet<>();
    private Supplier<Set<Position>> visible = Set::of;
    private boolean plain = true;

    public synchronized void add(Collection<ValueSource> read) {
        sources.addAll(read);
    }

    public void add(CatalogObject<?> object) {
        add(List.of(ValueSource.of(object)));
    }

    /** Notes where a view is named, which is the position of every error inside it. */
    synchronized void addView(Position use) {
        views.add(use);
    }

    /** Notes that rows may be computed while the statement is bound, or by expressions from another text. */
    synchronized void computing() {
        plain = false;
    }

    public synchronized List<ValueSource> all() {
        return List.copyOf(sources);
    }

    /** Records that an error's value can come only from these sources. The first call for an error wins. */
    public synchronized void narrow(FirnException error, List<ValueSource> only) {
        narrowed.putIfAbsent(error, only);
    }

    /** Records that an error arose in binding. It then quotes only SQL text, unless binding has computed rows. */
    public synchronized void whileBinding(FirnException error) {
        if (plain) {
            narrow(error, List.of());
        }
    }

    /** Records the positions of the expressions that see only rows which the query may return, so that their errors hide nothing. */
    public synchronized void onVisibleRows(Supplier<Set<Position>> positions) {
        visible = positions;
    }

    /** Returns the sources that a value in this error may have come from. */
    public synchronized List<ValueSource> behind(FirnException error) {
        if (plain
                && error.position()
                        .filter(at ->
                                !views.contains(at) && DeepStack.call(visible).contains(at))
                        .isPresent()) {
            return List.of();
        }
        return narrowed.getOrDefault(error, all());
    }
}
