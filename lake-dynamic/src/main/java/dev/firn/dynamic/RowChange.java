package dev.firn.dynamic;

/**
 * One change in a stream. An update is two of them with the same row id: a DELETE of the old row and an INSERT of the new.
 *
 * @param action whether the row was added or removed
 * @param isUpdate whether this is half of an update
 * @param rowId the same in every change to one row of the source
 * @param row the row that was added or removed
 * @param <T> the type of the rows
 */
public record RowChange<T>(Action action, boolean isUpdate, String rowId, T row) {
    /** The values of METADATA$ACTION. */
    public enum Action {
        INSERT,
        DELETE
    }
}
