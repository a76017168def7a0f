package dev.firn.cli.internal.command;

import dev.firn.Lakehouse;
import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.server.LakehouseServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

/** {@code firn serve}. */
@Command(
        name = "serve",
        description = "Runs the scheduler, and serves the tables to other engines as an Iceberg REST catalog.")
final class ServeCommand extends Subcommand {
    @Option(names = "--port", paramLabel = "N", description = "Default: 8181. With 0, any free port.")
    private Optional<Integer> port = Optional.empty();

    @Option(
            names = "--host",
            paramLabel = "ADDRESS",
            description = "Where to listen. Default: 127.0.0.1. Any but loopback needs a token.")
    private Optional<String> host = Optional.empty();

    @Option(
            names = "--token-file",
            paramLabel = "FILE",
            description = "Holds the bearer token that clients must show. Default: FIRN_TOKEN.")
    private @Nullable Path tokenFile;

    @Option(names = "--allow-writes", description = "Lets clients create, change and drop tables and schemas.")
    private boolean allowWrites;

    @Option(
            names = "--allow-files-in",
            paramLabel = "FOLDER",
            description = "Lets clients add data files that are in this folder to tables.")
    private List<String> importFolders = new ArrayList<>();

    @Option(names = "--no-scheduler", description = "Only serves, and runs no refresh or other job.")
    private boolean noScheduler;

    @Override
    public Integer call() throws InterruptedException {
        LakehouseServer.Builder options;
        try {
            options = options();
        } catch (FirnException e) {
            report("", e);
            return ExitCode.USAGE;
        }
        try (Lakehouse lake = firn.open();
                LakehouseServer server = options.start(lake)) {
            Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(server, lake), "firn-interrupt"));
            if (!noScheduler) {
                lake.startScheduler(this::report);
            }
            terminal()
                    .err()
                    .println("Serving an Iceberg REST catalog at " + server.uri()
                            + (allowWrites ? " with writes allowed." : " for reading only."));
            server.join();
            return ExitCode.OK;
        } catch (FirnException e) {
            report("", e);
            return ExitCode.SOFTWARE;
        }
    }

    private void stop(LakehouseServer server, Lakehouse lake) {
        try (lake) {
            server.close();
        } catch (FirnException e) {
            report("", e);
        }
        terminal().err().println("Stopped.");
    }

    private void reportFault(RuntimeException fault) {
        if (fault instanceof FirnException known) {
            report("", known);
        } else {
            fault.printStackTrace(terminal().err());
        }
    }

    private LakehouseServer.Builder options() {
        LakehouseServer.Builder options =
                LakehouseServer.builder().allowWrites(allowWrites).onFailure(this::reportFault);
        host.ifPresent(options::host);
        port.ifPresent(options::port);
        token().ifPresent(options::token);
        importFolders.forEach(options::allowFilesIn);
        return options.validate();
    }

    private Optional<String> token() {
        if (tokenFile == null) {
            // An empty variable is more likely a secret that went missing than a wish for none, so it is refused.
            return Optional.ofNullable(terminal().environment().get("FIRN_TOKEN"));
        }
        try {
            return Optional.of(Files.readString(tokenFile).strip());
        } catch (IOException e) {
            throw ErrorCode.INVALID_OPTION
                    .error("Cannot read the token in " + tokenFile)
                    .causedBy(e);
        }
    }
}
