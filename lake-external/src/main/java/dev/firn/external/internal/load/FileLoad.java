package dev.firn.external.internal.load;

import dev.firn.api.ErrorCode;
import dev.firn.api.Row;
import dev.firn.api.spi.Lists;
import dev.firn.external.LoadedFile;
import dev.firn.external.LoadedFile.Status;
import dev.firn.external.internal.read.Rejection;
import dev.firn.external.internal.read.record.ListingColumns;
import dev.firn.external.internal.stage.StageFiles;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * What became of one file.
 *
 * @param file as LIST shows it
 * @param rejections the first of its bad records
 * @param warnings sentences about what AUTO_DETECT left out
 */
public record FileLoad(
        String file,
        Status status,
        long rowsParsed,
        long rowsLoaded,
        long errorLimit,
        long errorsSeen,
        List<Rejection> rejections,
        List<String> warnings) {

    /** Returns the outcome for a file that was not read. */
    public static FileLoad unread(String file, Status status, ErrorCode code, String reason) {
        return new FileLoad(
                file,
                status,
                0,
                0,
                1,
                1,
                List.of(new Rejection(file, 0, 0, 0, 0, "", code, reason, "", "")),
                List.of());
    }

    public FileLoad withWarning(String sentence) {
        List<String> all = Lists.append(warnings, sentence);
        return new FileLoad(file, status, rowsParsed, rowsLoaded, errorLimit, errorsSeen, rejections, all);
    }

    public Optional<Rejection> firstError() {
        return rejections.stream().findFirst();
    }

    /** Returns the outcome for a listed file that is passed over. */
    public static FileLoad skipped(StageFiles files, Row file, String reason) {
        return unread(files.url(ListingColumns.name(file)), Status.LOAD_SKIPPED, ErrorCode.INVALID_STATE, reason);
    }

    /**
     * Returns the outcome as the typed API gives it.
     *
     * @param ifSkipped what to add to the reason for which a file was skipped
     */
    public LoadedFile report(String ifSkipped) {
        List<String> messages = new ArrayList<>(warnings);
        boolean skipped = status == Status.LOAD_SKIPPED;
        firstError()
                .ifPresent(first -> messages.add(
                        skipped ? first.problem() + ifSkipped : first.error().problem() + ". " + first.remedy()));
        return new LoadedFile(file, status, rowsLoaded, skipped ? 0 : errorsSeen, messages);
    }
}
