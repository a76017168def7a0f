package dev.firn.volume.spi;

import dev.firn.volume.spi.location.Urls;
import java.util.Optional;
import java.util.function.Predicate;

/** What shows that files may be deleted. {@link DeletionGuard} asks it about each file. */
@FunctionalInterface
public interface DeletionProof {
    /** Returns why the file at a location must stay, as a clause such as "it is a table's"; nothing if it may go. */
    Optional<String> doubt(String location);

    /** Returns the proof for files that lie below a folder which is the caller's own. */
    static DeletionProof within(String folder) {
        String prefix = Urls.asFolder(folder);
        return that(
                location -> location.startsWith(prefix) && !(location + "/").contains("/../"),
                "it is outside " + prefix);
    }

    /** Returns the proof for files that pass a test, and the doubt about those that fail it. */
    static DeletionProof that(Predicate<String> test, String doubt) {
        return location -> test.test(location) ? Optional.empty() : Optional.of(doubt);
    }

    /** Returns the proof that needs both this and another. */
    default DeletionProof and(DeletionProof other) {
        return location -> doubt(location).or(() -> other.doubt(location));
    }
}
