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
 * What a statement has opened, with anyone's rights, and so what its errors may quote. Noting costs no lookup: privileges
 * are looked at only when there is an error. Safe for use by several threads.
 *
 * @see ErrorValues
 */
public final class Reads {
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

    /** Says that an error can quote only these. What is said first holds. */
    public synchronized void narrow(FirnException error, List<ValueSource> only) {
        narrowed.putIfAbsent(error, only);
    }

    /** Says that an error arose in binding, and so quotes only SQL text, unless that took rows. */
    public synchronized void whileBinding(FirnException error) {
        if (plain) {
            narrow(error, List.of());
        }
    }

    /** Says where the expressions of a query stand that get only rows which it may return. */
    public synchronized void onVisibleRows(Supplier<Set<Position>> positions) {
        visible = positions;
    }

    /** Returns what an error may quote. */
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
