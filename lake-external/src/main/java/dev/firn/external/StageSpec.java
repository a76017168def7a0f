package dev.firn.external;

import dev.firn.api.Name;
import dev.firn.api.ObjectSpec;
import dev.firn.volume.StorageSpec;
import java.util.Objects;
import java.util.Optional;

/**
 * A stage: a named place for files. Without a location it is internal, and keeps its files in the default volume.
 *
 * <pre>{@code
 * session.stages().createOrAlter(StageSpec.named("landing").at("s3://bucket/landing/").format(FileFormatSpec.json()));
 * }</pre>
 */
public final class StageSpec extends ObjectSpec<StageSpec> {
    private static final Key<StorageSpec> STORAGE = new Key<>("storage");
    private static final Key<Name> INTEGRATION = new Key<>("storageIntegration");
    private static final Key<FileFormatSpec> FORMAT = new Key<>("format");
    private static final Key<Name> FORMAT_NAME = new Key<>("formatName");
    private static final Key<Boolean> DIRECTORY = new Key<>("directory");

    private StageSpec(Values values) {
        super(values, StageSpec::new);
    }

    /** Starts the spec of a stage. */
    public static StageSpec named(String name) {
        return new StageSpec(Values.named(Name.parse(name)));
    }

    /** Makes the stage external, at a URL that is reached with the lakehouse's endpoint and the AWS default chain. */
    public StageSpec at(String url) {
        return at(StorageSpec.at(url));
    }

    /** Makes the stage external. */
    public StageSpec at(StorageSpec storage) {
        return with(STORAGE, Objects.requireNonNull(storage));
    }

    /** Returns where the files are, unless the stage is internal. */
    public Optional<StorageSpec> storage() {
        return get(STORAGE);
    }

    /** Returns the storage integration. */
    public Optional<Name> storageIntegration() {
        return get(INTEGRATION);
    }

    /** Reaches the location through a storage integration, in place of keys. */
    public StageSpec storageIntegration(String name) {
        return with(INTEGRATION, Name.parse(name));
    }

    /** Returns the format, if the stage has one of its own. */
    public Optional<FileFormatSpec> format() {
        return get(FORMAT);
    }

    /** Sets the format for statements that give none. The stage keeps a copy of its options. */
    public StageSpec format(FileFormatSpec format) {
        return with(FORMAT, Objects.requireNonNull(format)).with(FORMAT_NAME, null);
    }

    /** Sets the format to a named one, whose later changes the stage follows. */
    public StageSpec format(String name) {
        return with(FORMAT_NAME, Name.parse(name)).with(FORMAT, null);
    }

    /** Returns the name of the format, if it is a named one. */
    public Optional<Name> formatName() {
        return get(FORMAT_NAME);
    }

    /** Tells whether {@code DIRECTORY(@stage)} may list the files. */
    public boolean directory() {
        return get(DIRECTORY).orElse(false);
    }

    /** Says whether {@code DIRECTORY(@stage)} may list the files, which by default it may not. */
    public StageSpec directory(boolean enable) {
        return with(DIRECTORY, enable ? true : null);
    }
}
