package dev.firn.external.internal.table;

import dev.firn.catalog.spi.history.History;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.external.FileRegistration;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.resolve.TableArguments;
import dev.firn.statement.spi.Listing;
import dev.firn.statement.spi.StatementContext;
import dev.firn.volume.spi.file.StoredFile;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** What has happened to the files of each external table in the last 30 days. */
final class RegistrationHistory {
    static final String FUNCTION = "EXTERNAL_TABLE_FILE_REGISTRATION_HISTORY";

    private static final History.Topic<Batch> TOPIC =
            new History.Topic<>("file-registration", Batch.class, Duration.ofDays(30));
    private static final int FILES_PER_EVENT = 1000;

    /** Files that one job dealt with in one way. What they share is stored once, as a job may have very many. */
    record Batch(Instant at, FileRegistration.Status status, String message, List<Entry> files) {}

    /** The size and the time, in milliseconds, are absent for a file that was not found. */
    record Entry(String name, Optional<Long> size, Optional<Long> modified) {}

    private RegistrationHistory() {}

    static void append(
            CatalogObject<?> table,
            List<FileRegistration> outcomes,
            Function<String, Optional<StoredFile>> found,
            StatementContext context) {
        Map<Batch, List<Entry>> alike = new LinkedHashMap<>();
        for (FileRegistration outcome : outcomes) {
            Optional<StoredFile> file = found.apply(outcome.file());
            alike.computeIfAbsent(
                            new Batch(context.now(), outcome.status(), outcome.description(), List.of()),
                            absent -> new ArrayList<>())
                    .add(new Entry(
                            outcome.file(),
                            file.map(StoredFile::size),
                            file.map(each -> each.modified().toEpochMilli())));
        }
        alike.forEach((head, files) -> {
            for (int from = 0; from < files.size(); from += FILES_PER_EVENT) {
                List<Entry> some = files.subList(from, Math.min(files.size(), from + FILES_PER_EVENT));
                context.transaction()
                        .history()
                        .append(TOPIC, table.id(), new Batch(head.at(), head.status(), head.message(), some));
            }
        });
    }

    static Plan rows(TableArguments arguments, StatementContext context) {
        arguments.declare("TABLE_NAME", "START_TIME");
        Instant start = arguments.instant("START_TIME").orElse(Instant.MIN);
        List<Map.Entry<Batch, Entry>> rows =
                context
                        .transaction()
                        .history()
                        .read(
                                TOPIC,
                                ExternalTableListings.named(arguments, context).id())
                        .stream()
                        .filter(batch -> !batch.at().isBefore(start))
                        .flatMap(batch -> batch.files().stream().map(file -> Map.entry(batch, file)))
                        .toList();
        return new Listing<Map.Entry<Batch, Entry>>()
                .instant("JOB_CREATED_TIME", row -> row.getKey().at())
                .text("FILE_NAME", row -> row.getValue().name())
                .text("OPERATION_STATUS", row -> row.getKey().status())
                .text("MESSAGE", row -> row.getKey().message())
                .number("FILE_SIZE", row -> row.getValue().size())
                .instant("LAST_MODIFIED", row -> row.getValue().modified().map(Instant::ofEpochMilli))
                .plan(rows);
    }
}
