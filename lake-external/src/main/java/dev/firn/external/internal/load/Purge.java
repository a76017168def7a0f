package dev.firn.external.internal.load;

import dev.firn.api.FirnException;
import dev.firn.api.Row;
import dev.firn.external.LoadedFile;
import dev.firn.external.internal.stage.StageFiles;
import dev.firn.statement.spi.StatementContext;
import dev.firn.volume.spi.DeletionGuard;
import dev.firn.volume.spi.DeletionProof;
import dev.firn.volume.spi.file.StoredFile;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** COPY's option PURGE. A file goes after the commit if it loaded whole, is no table's, and has not changed since. */
final class Purge {
    private static final Logger LOG = LoggerFactory.getLogger(Purge.class);

    private Purge() {}

    /** Takes the outcome of each file, and returns them with a warning for each file that loaded and will stay. */
    static List<FileLoad> afterCommit(
            TableCopy copy, List<Row> read, List<FileLoad> outcomes, StatementContext context) {
        StageFiles files = copy.source().files();
        Map<String, String> etags = new HashMap<>();
        for (int i = 0; i < read.size(); i++) {
            FileLoad outcome = outcomes.get(i);
            // What AUTO_DETECT warns of, such as a line that it left out, is only in the file.
            if (outcome.status() == LoadedFile.Status.LOADED
                    && outcome.warnings().isEmpty()
                    && !copy.isOpen(read.get(i))) {
                StoredFile file = files.file(read.get(i));
                etags.put(file.location(), file.etag());
            }
        }
        List<String> whole = List.copyOf(etags.keySet());
        DeletionProof disposable = files.disposable(whole, context);
        DeletionProof unchanged = DeletionProof.that(
                location -> files.volume()
                        .find(location)
                        .filter(now -> now.etag().equals(etags.get(location)))
                        .isPresent(),
                "it has changed since it was loaded");
        context.transaction().afterCommit(() -> delete(files, whole, disposable.and(unchanged)));
        List<FileLoad> told = new ArrayList<>();
        for (int i = 0; i < read.size(); i++) {
            FileLoad outcome = outcomes.get(i);
            String location = files.file(read.get(i)).location();
            Optional<String> warning = etags.containsKey(location)
                    ? disposable.doubt(location).map(files::kept)
                    : Optional.of("The file is kept, as the table may not hold all of it.")
                            .filter(any -> outcome.status() == LoadedFile.Status.LOADED);
            told.add(warning.map(outcome::withWarning).orElse(outcome));
        }
        return told;
    }

    private static void delete(StageFiles files, List<String> locations, DeletionProof proof) {
        try {
            DeletionGuard.delete(files.volume(), locations, proof)
                    .forEach((location, doubt) -> LOG.info("{} was not purged, as {}", location, doubt));
        } catch (FirnException e) {
            LOG.warn("Loaded files could not be purged", e);
        }
    }
}
