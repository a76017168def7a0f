package dev.firn.runtime.internal.session;

import dev.firn.Session;
import dev.firn.api.Name;
import dev.firn.catalog.Catalogs;
import dev.firn.catalog.spi.access.Actor;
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
import dev.firn.external.spi.ExternalFeature;
import dev.firn.statement.Databases;
import dev.firn.statement.Schemas;
import dev.firn.statement.Views;
import dev.firn.statement.spi.LakehouseParts;
import dev.firn.statement.spi.run.Interpreter;
import dev.firn.statement.spi.session.SessionState;
import dev.firn.volume.Volumes;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;

/** A session: the interpreter of its statements, and the way to each feature's typed API. */
public final class OpenSession extends Interpreter implements Session {
    private final Consumer<OpenSession> onClose;

    public OpenSession(LakehouseParts engine, Actor actor, Consumer<OpenSession> onClose) {
        super(engine, new SessionState(actor));
        this.onClose = onClose;
    }

    @Override
    public Volumes volumes() {
        return api(Volumes.class);
    }

    @Override
    public Catalogs catalogs() {
        return api(Catalogs.class);
    }

    @Override
    public Databases databases() {
        return api(Databases.class);
    }

    @Override
    public Schemas schemas() {
        return api(Schemas.class);
    }

    @Override
    public Views views() {
        return api(Views.class);
    }

    @Override
    public Tables tables() {
        return api(Tables.class);
    }

    @Override
    public ManagedTable table(String name) {
        return tables().get(name);
    }

    @Override
    public List<LoadedFile> load(String table, List<Path> files, String options) {
        return ExternalFeature.load(Name.parse(table), files, options, this);
    }

    @Override
    public List<LoadedFile> load(String table, List<Path> files, LoadOptions options) {
        return ExternalFeature.load(Name.parse(table), files, options, this);
    }

    @Override
    public Stages stages() {
        return api(Stages.class);
    }

    @Override
    public FileFormats fileFormats() {
        return api(FileFormats.class);
    }

    @Override
    public Pipes pipes() {
        return api(Pipes.class);
    }

    @Override
    public ExternalTables externalTables() {
        return api(ExternalTables.class);
    }

    @Override
    public ExternalTable externalTable(String name) {
        return externalTables().get(name);
    }

    @Override
    public DynamicTable dynamicTable(String name) {
        return dynamicTables().get(name);
    }

    @Override
    public DynamicTables dynamicTables() {
        return api(DynamicTables.class);
    }

    @Override
    public ChangeStream stream(String name) {
        return streams().get(name);
    }

    @Override
    public Streams streams() {
        return api(Streams.class);
    }

    @Override
    public Tasks tasks() {
        return api(Tasks.class);
    }

    @Override
    public Upkeep upkeep() {
        return api(Upkeep.class);
    }

    @Override
    public void close() {
        super.close();
        onClose.accept(this);
    }
}
