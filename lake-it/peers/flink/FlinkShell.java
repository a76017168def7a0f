package dev.firn.peers;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.ObjectMapper;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.TableEnvironment;

/** The side of {@code dev.firn.it.peer.Flink}. A request is a statement, or empty. The process ends when a job does. */
public final class FlinkShell {
    private FlinkShell() {}

    public static void main(String[] arguments) throws IOException {
        PrintStream answers = new PrintStream(System.out, true, StandardCharsets.UTF_8);
        System.setOut(System.err);
        ObjectMapper json = new ObjectMapper();
        TableEnvironment flink = TableEnvironment.create(EnvironmentSettings.newInstance()
                .inStreamingMode()
                .withConfiguration(Configuration.fromMap(settings()))
                .build());
        try (BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8))) {
            for (String line = in.readLine(); line != null; line = in.readLine()) {
                String sql = json.readValue(line, String.class);
                if (!sql.isEmpty()) {
                    flink.executeSql(sql).getJobClient().ifPresent(job -> job.getJobExecutionResult()
                            .whenComplete((result, failure) -> {
                                new IllegalStateException("The job has ended", failure).printStackTrace();
                                System.exit(1);
                            }));
                }
                answers.println(json.writeValueAsString(Map.of("rows", List.of())));
            }
        }
        System.exit(0);
    }

    /** What Flink's manual advises for large state and for aggregates, on loopback. */
    private static Map<String, String> settings() {
        Map<String, String> settings = new HashMap<>();
        for (String key : List.of(
                "rest.address",
                "rest.bind-address",
                "jobmanager.rpc.address",
                "jobmanager.bind-host",
                "taskmanager.host",
                "taskmanager.bind-host")) {
            settings.put(key, "127.0.0.1");
        }
        settings.put("rest.bind-port", "0");
        settings.put("parallelism.default", "1");
        settings.put("table.exec.iceberg.infer-source-parallelism", "false");
        settings.put("restart-strategy.type", "none");
        settings.put("state.backend.type", "rocksdb");
        settings.put("taskmanager.memory.managed.size", "256m");
        settings.put("execution.checkpointing.interval", "6s");
        settings.put("execution.checkpointing.incremental", "true");
        settings.put("execution.checkpointing.dir", Path.of("checkpoints").toUri().toString());
        settings.put("table.exec.mini-batch.enabled", "true");
        settings.put("table.exec.mini-batch.allow-latency", "1s");
        settings.put("table.exec.mini-batch.size", "20000");
        return settings;
    }
}
