package dev.firn.external.internal.table;

import dev.firn.api.Name;
import dev.firn.catalog.spi.object.Privilege;
import dev.firn.external.ExternalTable;
import dev.firn.external.ExternalTableSpec;
import dev.firn.external.FileRegistration;
import dev.firn.external.RegisteredFile;
import dev.firn.statement.spi.StatementHandler.Effect;
import dev.firn.statement.spi.StatementRunner;
import dev.firn.statement.spi.ddl.Ddl;
import java.util.List;
import java.util.function.Function;

/** An external table, by its full name, whose methods run as statements of a session. */
final class SessionExternalTable implements ExternalTable {
    private final Name name;
    private final StatementRunner runner;

    SessionExternalTable(Name name, StatementRunner runner) {
        this.name = name;
        this.runner = runner;
    }

    @Override
    public Name name() {
        return name;
    }

    @Override
    public ExternalTableSpec spec() {
        return runner.run(
                Effect.READ,
                context -> Ddl.describe(
                        new ExternalTableService(), context.require(ExternalTableDefinition.KIND, name), context));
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
        return runner.run(
                Effect.READ,
                context -> new FileRegistry(context.require(ExternalTableDefinition.KIND, name), context).list());
    }

    private List<FileRegistration> change(Function<RegistryUpdate, List<FileRegistration>> work) {
        return runner.run(
                Effect.WRITE,
                context -> work.apply(new RegistryUpdate(
                        context.require(ExternalTableDefinition.KIND, name, Privilege.OWNERSHIP), context)));
    }
}
