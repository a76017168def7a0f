package dev.firn.sql.spi.resolve;

import dev.firn.api.ErrorCode;
import dev.firn.api.Name;
import dev.firn.api.spi.Lists;
import dev.firn.sql.spi.plan.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The columns that a FROM clause brings into view, and the names by which they can be reached. */
public record Scope(List<Entry> entries) {
    public static final Scope EMPTY = new Scope(List.of());

    /** How a column can be reached. */
    public enum Reach {
        /** By name, and by {@code *}. */
        VISIBLE,
        /** By name only, as METADATA$FILENAME is. */
        HIDDEN,
        /** Through its table only: a column that USING has merged with another. */
        QUALIFIED
    }

    /** One column; its table is an alias or a full name, any tail of which qualifies it. */
    public record Entry(Optional<Name> table, String name, Column column, Reach reach) {
        boolean isIn(Name qualifier) {
            int size = qualifier.parts().size();
            return table.map(Name::parts)
                    .filter(parts -> parts.size() >= size
                            && parts.subList(parts.size() - size, parts.size()).equals(qualifier.parts()))
                    .isPresent();
        }

        public Entry with(Reach other) {
            return new Entry(table, name, column, other);
        }
    }

    /** Returns the scope of one table. Its first {@code visible} columns are visible, and the rest are hidden. */
    public static Scope of(Optional<Name> table, List<Column> columns, int visible) {
        List<Entry> entries = new ArrayList<>();
        for (Column column : columns) {
            entries.add(
                    new Entry(table, column.name(), column, entries.size() < visible ? Reach.VISIBLE : Reach.HIDDEN));
        }
        return new Scope(entries);
    }

    public static Scope of(List<Column> columns) {
        return of(Optional.empty(), columns, columns.size());
    }

    /** Returns the columns of both. */
    public Scope and(Scope other) {
        return new Scope(Lists.concat(entries, other.entries));
    }

    /** Returns what {@code *} stands for. */
    public List<Entry> visible() {
        return entries.stream().filter(entry -> entry.reach() == Reach.VISIBLE).toList();
    }

    /** Returns what {@code *} or {@code table.*} stands for. */
    public List<Entry> star(Optional<Name> table) {
        return table.map(name -> entries.stream()
                        .filter(entry -> entry.reach() != Reach.HIDDEN && entry.isIn(name))
                        .toList())
                .orElseGet(this::visible);
    }

    /** Returns the one column with this name, which may be qualified. */
    public Optional<Entry> find(Name name) {
        List<String> parts = name.parts();
        Optional<Name> table =
                parts.size() == 1 ? Optional.empty() : Optional.of(new Name(parts.subList(0, parts.size() - 1)));
        return entries.stream()
                .filter(entry -> entry.name().equals(name.last()))
                .filter(entry -> table.map(entry::isIn).orElse(entry.reach() != Reach.QUALIFIED))
                .reduce((first, second) -> {
                    throw ErrorCode.AMBIGUOUS_NAME
                            .error("Ambiguous column name " + name)
                            .withRemedy("Qualify it with its table, or give one of them an alias.");
                });
    }
}
