package dev.firn.sql.spi.syntax;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What an ALTER statement does. */
public sealed interface Alteration {
    /** {@code REFRESH FULL}. */
    Alteration REFRESH_FULL = new Other("REFRESH FULL");

    /** {@code SET options}, and clauses such as CLUSTER BY that stand without SET. */
    record Set(List<Option> options) implements Alteration {}

    /** {@code UNSET names}. */
    record Unset(List<Identifier> names) implements Alteration {}

    /** {@code RENAME TO name}. */
    record Rename(ObjectName name) implements Alteration {}

    /** {@code SWAP WITH name}. */
    record Swap(ObjectName name) implements Alteration {}

    /** {@code REFRESH ['path']}. */
    record Refresh(Optional<String> path) implements Alteration {}

    /** {@code REFRESH options}, of a pipe. */
    record RefreshWith(List<Option> options) implements Alteration {}

    /** {@code ADD PARTITION (column = 'text', ...) LOCATION 'folder'}. */
    record AddPartition(List<Map.Entry<Identifier, String>> values, String folder) implements Alteration {}

    /** {@code DROP PARTITION LOCATION 'folder'}. */
    record DropPartition(String folder) implements Alteration {}

    /** {@code ADD FILES (paths)} or {@code REMOVE FILES (paths)}. */
    record Files(boolean add, List<String> paths) implements Alteration {}

    /** {@code CONVERT TO MANAGED options}. */
    record Convert(List<Option> options) implements Alteration {}

    /** {@code UPDATE LINKED_CATALOG SET options}, as the option LINKED_CATALOG of CREATE. */
    record Relink(Option link) implements Alteration {}

    /** An action that only tables take. */
    record OfTable(TableAlteration action) implements Alteration {}

    /** {@code REMOVE STORAGE_LOCATION 'name'}. */
    record RemoveLocation(String name) implements Alteration {}

    /** {@code ADD STORAGE_LOCATION = (options)}. */
    record AddLocation(Option location) implements Alteration {}

    /** {@code UPDATE STORAGE_LOCATION = 'name' options}. */
    record UpdateLocation(String name, List<Option> options) implements Alteration {}

    /** Any other action, such as SUSPEND or DROP CLUSTERING KEY: its leading words, in upper case. */
    record Other(String words) implements Alteration {}
}
