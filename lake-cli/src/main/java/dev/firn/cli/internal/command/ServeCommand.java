package dev.firn.cli.internal.command;

import dev.firn.Lakehouse;
import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.runtime.internal.lake.OpenLakehouse;
import dev.firn.server.internal.Authenticator;
import dev.firn.server.internal.Routes;
import dev.firn.server.internal.WebServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

/** {@code firn serve}. */
@Command(
        name = "serve",
        description = "Runs the scheduler, and serves the tables to other engines as an Iceberg REST catalog.")
final class ServeCommand implements Callable<Integer> {
    private static final int LAST_PORT = 65535;

    @Option(names = "--port", paramLabel = "N", description = "Default: 8181. With 0, any free port.")
    private int port = 8181;

    @Option(
            names = "--host",
            paramLabel = "ADDRESS",
            description = "Where to listen. Default: 127.0.0.1. Any but loopback needs a token.")
    private String host = "127.0.0.1";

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
    private List<String> outside = new ArrayList<>();

    @Option(names = "--no-scheduler", description = "Only serves, and runs no refresh or other job.")
    private boolean noScheduler;

    private final FirnCommand firn;
    private final CommandContext console;

    ServeCommand(FirnCommand firn) {
        this.firn = firn;
        this.console = new CommandContext(firn);
    }

    @Override
    public Integer call() throws InterruptedException {
        Authenticator access;
        try {
            checkOptions();
            access = new Authenticator(address(), token());
        } catch (FirnException e) {
            console.report("", e);
            return ExitCode.USAGE;
        }
        try (OpenLakehouse lake = (OpenLakehouse) firn.open();
                WebServer server = WebServer.start(access, port, Routes.of(lake, allowWrites, outside, this::report))) {
            Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(server, lake), "firn-interrupt"));
            if (!noScheduler) {
                lake.startScheduler(console::report);
            }
            firn.terminal()
                    .err()
                    .println("Serving an Iceberg REST catalog at " + server.uri()
                            + (allowWrites ? " with writes allowed." : " for reading only."));
            server.join();
            return ExitCode.OK;
        } catch (FirnException e) {
            console.report("", e);
            return ExitCode.SOFTWARE;
        }
    }

    private void stop(WebServer server, Lakehouse lake) {
        try (lake) {
            server.close();
        } catch (FirnException e) {
            console.report("", e);
        }
        firn.terminal().err().println("Stopped.");
    }

    private void report(RuntimeException fault) {
        if (fault instanceof FirnException known) {
            console.report("", known);
        } else {
            fault.printStackTrace(firn.terminal().err());
        }
    }

    private void checkOptions() {
        if (port < 0 || port > LAST_PORT) {
            throw ErrorCode.INVALID_OPTION.error("--port must be from 0 to " + LAST_PORT);
        }
        if (!outside.isEmpty() && !allowWrites) {
            throw ErrorCode.INVALID_OPTION.error("--allow-files-in needs --allow-writes");
        }
        if (!outside.stream().allMatch(folder -> folder.matches("/.*|\\w+:/.*[^/].*"))) {
            throw ErrorCode.INVALID_OPTION.error("--allow-files-in takes an absolute path or a URL");
        }
    }

    private InetAddress address() {
        try {
            return InetAddress.getByName(host);
        } catch (UnknownHostException e) {
            throw ErrorCode.INVALID_OPTION
                    .error("--host " + host + " is not a known address")
                    .causedBy(e);
        }
    }

    private Optional<String> token() {
        if (tokenFile == null) {
            // An empty variable is more likely a secret that went missing than a wish for none, so it is refused.
            return Optional.ofNullable(firn.terminal().environment().get("FIRN_TOKEN"));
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
