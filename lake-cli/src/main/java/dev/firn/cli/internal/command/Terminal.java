package dev.firn.cli.internal.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.Writer;
import java.util.Map;

/**
 * What a command sees of its process.
 *
 * @param out for results alone. Unlike System.out it reports a failed write, so that a full disk fails the command.
 * @param err for everything else
 */
public record Terminal(InputStream in, Writer out, PrintWriter err, Map<String, String> environment) {
    public static Terminal ofProcess() {
        return new Terminal(
                System.in,
                new BufferedWriter(new OutputStreamWriter(new FileOutputStream(FileDescriptor.out), UTF_8)),
                new PrintWriter(new OutputStreamWriter(System.err, UTF_8), true),
                System.getenv());
    }
}
