package dev.firn.external.internal.table;

import dev.firn.api.Name;
import dev.firn.api.Position;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Privilege;
import dev.firn.external.ExternalTable;
import dev.firn.external.FileRegistration;
import dev.firn.external.RegisteredFile;
import dev.firn.sql.spi.syntax.ObjectName;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.StatementHandler.Effect;
import dev.firn.statement.spi.StatementRunner;
import java.util.List;
import java.util.function.Function;

/** An external table, by its full name, whose methods run as statements of a session. */
public final class SessionExternalTable implements ExternalTable {
    private final Name name;
    private final StatementRunner runner;

    /** Completes the name from the session's current schema, and fails unless it is an external table's. */
    public SessionExternalTable(Name name, StatementRunner runner) {
        this.name = runner.run(Effect.READ, context -> find(name, context).name());
        this.runner = runner;
    }

    @Override
    public Name name() {
        return name;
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
        return runner.run(Effect.READ, context -> new FileRegistry(find(name, context), context).list());
    }

    private List<FileRegistration> change(Function<Registration, List<FileRegistration>> work) {
        return runner.run(
                Effect.WRITE,
                context -> work.apply(new Registration(
                        context.require(
                                ExternalTableDefinition.KIND, new ObjectName(name, Position.NONE), Privilege.OWNERSHIP),
                        context)));
    }

    private static CatalogObject<ExternalTableDefinition> find(Name name, StatementContext context) {
        return context.require(ExternalTableDefinition.KIND, new ObjectName(name, Position.NONE));
    }
}
