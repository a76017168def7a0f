package dev.firn.cli;

import dev.firn.cli.internal.command.FirnCommand;
import dev.firn.cli.internal.command.Terminal;

/** The entry point of {@code firn.jar}. */
public final class Main {
    private Main() {}

    /** Runs one command. Exits with 1 if a statement failed, and with 2 on bad usage. */
    public static void main(String[] arguments) {
        System.exit(FirnCommand.execute(Terminal.ofProcess(), arguments));
    }
}
