package dev.firn.statement;

import dev.firn.api.ColumnSpec;
import dev.firn.api.Name;
import dev.firn.api.ObjectSpec;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** A view. The names in its query are looked up in the view's own schema. */
public final class ViewSpec extends ObjectSpec<ViewSpec> {
    private static final Key<String> QUERY = new Key<>("query");
    private static final Key<List<ColumnSpec>> COLUMNS = new Key<>("columns");

    private ViewSpec(Values values) {
        super(values, ViewSpec::new);
    }

    /** Starts the spec of a view, which needs a query. */
    public static ViewSpec named(String name) {
        return new ViewSpec(Values.named(Name.parse(name)));
    }

    /** Returns the query. */
    public Optional<String> query() {
        return get(QUERY);
    }

    /** Sets the query. */
    public ViewSpec query(String sql) {
        return with(QUERY, Objects.requireNonNull(sql));
    }

    /** Returns the columns, or none if they are called as the query calls them. */
    public List<ColumnSpec> columns() {
        return get(COLUMNS).orElse(List.of());
    }

    /** Gives the query's columns other names, each a {@link ColumnSpec#named}. */
    public ViewSpec columns(List<ColumnSpec> columns) {
        return with(COLUMNS, columns.isEmpty() ? null : List.copyOf(columns));
    }
}
