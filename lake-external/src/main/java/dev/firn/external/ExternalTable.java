package dev.firn.external;

import dev.firn.api.Name;
import java.util.List;

/**
 * A read-only table over staged files. Queries see the files in its registry, and only these methods, or the
 * statements that call them, change it. Each runs as a statement of the session that it came from, inside the open
 * transaction if there is one. Paths given here are relative to the table's LOCATION.
 */
public interface ExternalTable {
    /** Returns the table's full name. */
    Name name();

    /** Returns the spec that would create the table as it is now. */
    ExternalTableSpec spec();

    /** Registers new files, updates changed ones and drops those that are gone. Unchanged files are not reported. */
    default List<FileRegistration> refresh() {
        return refresh("");
    }

    /** Refreshes one folder, with all that is below it. */
    List<FileRegistration> refresh(String folder);

    /** Registers these files, without listing the stage. */
    List<FileRegistration> addFiles(List<String> paths);

    /** Drops these files from the registry. They stay in the stage, where the next refresh finds them. */
    List<FileRegistration> removeFiles(List<String> paths);

    /** Returns the registry, in order of name. */
    List<RegisteredFile> files();
}
