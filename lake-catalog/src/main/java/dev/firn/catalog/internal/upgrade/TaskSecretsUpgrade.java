package dev.firn.catalog.internal.upgrade;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.firn.api.FirnException;
import dev.firn.catalog.internal.metastore.SqliteMetastore;
import dev.firn.catalog.spi.Transaction;
import dev.firn.catalog.spi.metastore.Change;
import dev.firn.catalog.spi.metastore.Metastore;
import dev.firn.catalog.spi.staging.Staging;
import dev.firn.catalog.spi.staging.StoredJson;
import dev.firn.sql.spi.text.SecretMask;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Encrypts the secrets that format 1 kept in clear in tasks and in their history. It works on the stored JSON, as that
 * format had it. Without a key a task stays as it is, so that it still runs.
 */
final class TaskSecretsUpgrade {
    private static final Logger LOG = LoggerFactory.getLogger(TaskSecretsUpgrade.class);
    private static final Map<String, UnaryOperator<String>> SETTINGS =
            Map.of("AS", SecretMask::sql, "WHEN", SecretMask::sql, "CONFIG", SecretMask::json);

    private final Staging staging;
    private final StoredJson json;

    private TaskSecretsUpgrade(Staging staging) {
        this.staging = staging;
        this.json = staging.json();
    }

    /** The file is the metastore's, if it is a local one. */
    static void run(Transaction transaction, Optional<Path> file) {
        TaskSecretsUpgrade upgrade = new TaskSecretsUpgrade(transaction.staging());
        upgrade.tasks("object/", "");
        upgrade.tasks("dropped/", "/object");
        upgrade.history();
        file.ifPresent(path -> transaction.afterCommit(() -> SqliteMetastore.purge(path)));
    }

    private void tasks(String prefix, String pointer) {
        for (Metastore.Entry entry : staging.view().scan(prefix)) {
            JsonNode stored = staging.get(entry.key(), JsonNode.class).orElse(MissingNode.getInstance());
            JsonNode object = stored.at(pointer);
            if (object.path("kind").asText().equals("TASK") && sealSettings((ObjectNode) object.get("definition"))) {
                staging.put(entry.key(), stored, "A task");
            }
        }
    }

    private boolean sealSettings(ObjectNode task) {
        ObjectNode settings = task.withObjectProperty("settings");
        SETTINGS.forEach((name, mask) -> {
            String text = settings.path(name).asText();
            if (settings.has(name) && !mask.apply(text).equals(text)) {
                seal(text).ifPresent(encrypted -> {
                    settings.put(name, mask.apply(text));
                    task.withObjectProperty("sealed").put(name, encrypted);
                });
            }
        });
        return task.has("sealed");
    }

    /** It commits by itself, and finds nothing to do a second time. A retry needs a run's configuration whole. */
    private void history() {
        Set<List<String>> seen = new HashSet<>();
        List<Change> changes = new ArrayList<>();
        for (Metastore.Entry entry : staging.view().history("task/", Instant.EPOCH)) {
            JsonNode event = json.read(entry.value(), JsonNode.class);
            for (JsonNode sql : List.of(event.path("body"), event.path("condition"))) {
                String text = sql.asText();
                if (seen.add(List.of(entry.key(), text))
                        && !SecretMask.sql(text).equals(text)) {
                    changes.add(new Change.Redact(entry.key(), json.write(text), json.write(SecretMask.sql(text))));
                }
            }
            String config = event.at("/attempt/config").asText("{}");
            if (seen.add(List.of(entry.key(), config))
                    && !SecretMask.json(config).equals(config)) {
                seal(config)
                        .ifPresent(encrypted -> changes.add(new Change.Redact(
                                entry.key(),
                                "\"config\":" + json.write(config),
                                "\"config\":" + json.write(SecretMask.json(config)) + ",\"sealedConfig\":"
                                        + json.write(encrypted))));
            }
        }
        if (!changes.isEmpty()) {
            staging.send(List.of(), changes);
        }
    }

    private Optional<String> seal(String text) {
        try {
            return Optional.of(json.seal(text));
        } catch (FirnException e) {
            LOG.warn("A task's literal secret stays in clear until the task is created again. {}", e.getMessage());
            return Optional.empty();
        }
    }
}
