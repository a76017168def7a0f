package dev.firn;

import dev.firn.api.FirnException;
import dev.firn.api.Rows;
import dev.firn.catalog.Catalogs;
import dev.firn.dml.ManagedTable;
import dev.firn.dml.Tables;
import dev.firn.dml.Upkeep;
import dev.firn.dynamic.ChangeStream;
import dev.firn.dynamic.DynamicTable;
import dev.firn.dynamic.DynamicTables;
import dev.firn.dynamic.Streams;
import dev.firn.dynamic.Tasks;
import dev.firn.external.ExternalTable;
import dev.firn.external.ExternalTables;
import dev.firn.external.FileFormats;
import dev.firn.external.LoadOptions;
import dev.firn.external.LoadedFile;
import dev.firn.external.Pipes;
import dev.firn.external.Stages;
import dev.firn.statement.Databases;
import dev.firn.statement.Schemas;
import dev.firn.statement.Views;
import dev.firn.volume.Volumes;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One user's line of work, with its own current schema, role, parameters and variables. Outside a transaction each
 * statement commits on its own, and is run again if a concurrent commit changed what it read. Every failure is a {@link
 * FirnException}.
 *
 * <p>A session runs one statement at a time, so give each thread its own; the results of earlier statements stay
 * readable. This interface is for calling, not for implementing: it will gain methods.
 */
public interface Session extends AutoCloseable {
    /**
     * Runs one statement to its end, and discards its rows.
     *
     * @param parameters as for {@link #query}
     * @return how many rows it inserted, updated and deleted; 0 for anything but DML
     */
    long execute(String sql, @Nullable Object... parameters);

    /**
     * Runs one statement of any kind, and returns its rows, which stream and must be closed. DML gives a row of counts,
     * and DDL a row with a message.
     *
     * @param parameters a value for each {@code ?}: null, or a Boolean, number, String, byte[], UUID, or a date or time
     *     of {@code java.time} or {@code java.sql}
     */
    Rows query(String sql, @Nullable Object... parameters);

    /** Runs statements that semicolons separate, and stops at the first that fails. Earlier ones stay committed. */
    default void executeScript(String script) {
        executeScript(script, rows -> {}, message -> {});
    }

    /**
     * As {@link #executeScript(String)}, and reports on each statement. An error's position is counted from the start
     * of the script.
     *
     * @param results takes the rows of each query and the counts of each DML statement, which close when it returns
     * @param messages takes what the other statements have to say, such as "Table T successfully created."
     */
    void executeScript(String script, Consumer<Rows> results, Consumer<String> messages);

    /**
     * Runs work in one transaction, which commits when the work returns and rolls back if it throws. The statements and
     * typed calls that it makes on this session see each other's writes.
     *
     * <pre>{@code
     * session.transaction(() -> {
     *   session.execute("UPDATE accounts SET balance = balance - ? WHERE id = ?", amount, id);
     *   session.table("payments").append(List.of(payment));
     * });
     * }</pre>
     *
     * <p>After a conflict with a concurrent commit the work runs again, so it should have no other effects. It may not
     * end the transaction itself, by COMMIT, ROLLBACK or DDL, and no transaction may be open before it.
     *
     * @return what the run that committed returned
     */
    <T> T transaction(Supplier<T> work);

    /** As {@link #transaction(Supplier)}, for work without a result. */
    default void transaction(Runnable work) {
        transaction(() -> {
            work.run();
            return true;
        });
    }

    /** Returns the external volumes. */
    Volumes volumes();

    /** Returns the catalog integrations. */
    Catalogs catalogs();

    /** Returns the databases, catalog-linked ones among them. */
    Databases databases();

    /** Returns the schemas. */
    Schemas schemas();

    /** Returns the tables, externally managed ones included. */
    Tables tables();

    /** Returns the views. */
    Views views();

    /** Returns the stages. */
    Stages stages();

    /** Returns the named file formats. */
    FileFormats fileFormats();

    /** Returns the external tables. */
    ExternalTables externalTables();

    /** Returns the pipes. */
    Pipes pipes();

    /** Returns the dynamic tables. */
    DynamicTables dynamicTables();

    /** Returns the streams. */
    Streams streams();

    /** Returns the tasks. */
    Tasks tasks();

    /** Returns the managed table with this name, which is read as SQL reads it: {@code "sales.public.orders"}. */
    ManagedTable table(String name);

    /** Returns the external table with this name, which is read as SQL reads it. */
    ExternalTable externalTable(String name);

    /** Returns the dynamic table with this name, which is read as SQL reads it. */
    DynamicTable dynamicTable(String name);

    /** Returns the stream with this name, which is read as SQL reads it. */
    ChangeStream stream(String name);

    /**
     * Loads local files into a table in one commit, and creates the table from them if it is missing. The format of each
     * is worked out as under {@code AUTO_DETECT = TRUE}, and one that has been loaded before is skipped.
     *
     * @param files files, and folders for all the files in them
     * @param options of a file format or of COPY, such as {@code DATE_FORMAT = 'DD/MM/YYYY' ON_ERROR = CONTINUE}; may be empty
     */
    List<LoadedFile> load(String table, List<Path> files, String options);

    /** As {@link #load(String, List, String)}, with typed options. */
    List<LoadedFile> load(String table, List<Path> files, LoadOptions options);

    /** Returns the upkeep of the lakehouse: compaction, snapshot expiry and the removal of unused files. */
    Upkeep upkeep();

    /** From any thread, stops the running statement and every open result. The session stays usable. */
    void cancel();

    /** Cancels what is running, closes every open result, and rolls back an open transaction. */
    @Override
    void close();
}
