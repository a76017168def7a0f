package dev.firn.external.internal.table;

import dev.firn.api.Name;
import dev.firn.catalog.spi.object.Privilege;
import dev.firn.external.ExternalTable;
import dev.firn.external.ExternalTableSpec;
import dev.firn.external.FileRegistration;
import dev.firn.external.RegisteredFile;
import dev.firn.statement.spi.StatementHandler.Effect;
import dev.firn.statement.spi.StatementRunner;
import dev.firn.statement.spi.ddl.SessionObject;
import java.util.List;
import java.util.function.Function;

/** An external table, by its full name, whose methods run as statements of a session. */
final class SessionExternalTable extends SessionObject<ExternalTableDefinition, ExternalTableSpec>
        implements ExternalTable {

    SessionExternalTable(Name name, StatementRunner runner) {
        super(new ExternalTableService(), name, runner);
    }

    @Override
    public List<FileRegistration> refresh(String folder) {
        return change(registration -> registration.refresh(folder));
    }

    @Override
    public List<FileRegistration> addFiles(List<String> paths) {
        return change(registration -> registration.add(paths));
    }

    @Override
    public List<FileRegistration> removeFiles(List<String> paths) {
        return change(registration -> registration.remove(paths));
    }

    @Override
    public List<RegisteredFile> files() {
        return read((table, context) -> new FileRegistry(table, context).list());
    }

    private List<FileRegistration> change(Function<RegistryUpdate, List<FileRegistration>> work) {
        return run(
                Effect.WRITE, Privilege.OWNERSHIP, (table, context) -> work.apply(new RegistryUpdate(table, context)));
    }
}
