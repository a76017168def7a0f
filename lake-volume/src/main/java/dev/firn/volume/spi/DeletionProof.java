package dev.firn.volume.spi;

import dev.firn.volume.spi.location.Urls;
import java.util.Optional;
import java.util.function.Predicate;

/** A check that a file is safe to delete. {@link DeletionGuard} runs it on each file. */
@FunctionalInterface
public interface DeletionProof {
    /** Returns why the file at a location must stay, as a clause such as "it is a table's"; nothing if it may go. */
    Optional<String> doubt(String location);

    /** Returns a proof that allows only the files below a folder, which the caller must own. */
    static DeletionProof within(String folder) {
        String prefix = Urls.asFolder(folder);
        return that(
                location -> location.startsWith(prefix) && !(location + "/").contains("/../"),
                "it is outside " + prefix);
    }

    /** Returns a proof that allows the files which pass a test, and gives this reason for keeping the others. */
    static DeletionProof that(Predicate<String> test, String doubt) {
        return location -> test.test(location) ? Optional.empty() : Optional.of(doubt);
    }

    /** Returns a proof that allows a file only if both this proof and the other do. */
    default DeletionProof and(DeletionProof other) {
        return location -> doubt(location).or(() -> other.doubt(location));
    }
}
