package dev.firn.catalog.spi.object;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Lifetime;
import dev.firn.api.Name;
import java.time.Instant;

/**
 * A named object, as it was when it was read.
 *
 * @param id its identity, which a rename keeps and a replacement does not
 * @param version of the stored object; 0 if the reading transaction has changed it
 * @param kind the {@linkplain ObjectKind#label label} of its kind
 * @param name in full
 * @param owner a role
 * @param comment empty if it has none
 * @param definition what the kind stores; opaque in a {@code CatalogObject<?>}, until {@link ObjectLookup#as} types it
 */
public record CatalogObject<T>(
        String id,
        long version,
        String kind,
        Name name,
        Instant createdOn,
        String owner,
        String comment,
        Traits traits,
        T definition) {

    public boolean is(ObjectKind<?> other) {
        return kind.equals(other.label());
    }

    public CatalogObject<T> withDefinition(T changed) {
        return new CatalogObject<>(id, version, kind, name, createdOn, owner, comment, traits, changed);
    }

    public CatalogObject<T> withComment(String changed) {
        return new CatalogObject<>(id, version, kind, name, createdOn, owner, changed, traits, definition);
    }

    public CatalogObject<T> withTraits(Traits changed) {
        return new CatalogObject<>(id, version, kind, name, createdOn, owner, comment, changed, definition);
    }

    /** Tells whether it is a {@linkplain UncheckedObjects#createPart part} of another object. */
    public boolean isPart() {
        return name.parts().size() > ObjectKind.Level.SCHEMA.nameParts();
    }

    public boolean isTemporary() {
        return traits.lifetime() == Lifetime.TEMPORARY;
    }

    /** Returns the kind and name as they start a sentence: "Table MAIN.PUBLIC.ORDERS". */
    public String title() {
        return ObjectKind.title(kind) + " " + name;
    }

    /** Returns an error about this object, whose problem is its title and then the complaint: "is disabled". */
    public FirnException error(ErrorCode code, String complaint) {
        return code.error(title() + " " + complaint).on(name);
    }

    @Override
    public String toString() {
        return title();
    }
}
