package dev.firn.catalog.spi.object;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Name;

/** Decides what {@link CatalogObjects} may show and do. Each check throws to refuse. */
public interface Guard {
    /** Returns the role that owns what is created. */
    String role();

    /** Tells whether nothing is hidden, so that an object which is not found does not exist. */
    boolean seesAll();

    /** Tells whether listings show an object. */
    boolean sees(CatalogObject<?> object);

    /** Checks that the actor may use an object that a statement has named. */
    void checkUse(CatalogObject<?> object);

    void checkDrop(CatalogObject<?> object);

    void checkMove(CatalogObject<?> object, Name to);

    /** Checks that the actor may create an object that has just been staged, and applies future grants to it. */
    void admit(CatalogObject<?> created);

    /** Returns the error for an object that is missing or hidden. The two cases must look the same to the actor. */
    default FirnException notFound(String title, Name name) {
        return ErrorCode.OBJECT_NOT_FOUND
                .error(title + " does not exist" + (seesAll() ? "" : " or not authorized"))
                .on(name);
    }

    /** The guard of Firn's own bookkeeping, which must see everything. */
    record None(String role) implements Guard {
        @Override
        public boolean seesAll() {
            return true;
        }

        @Override
        public boolean sees(CatalogObject<?> object) {
            return true;
        }

        @Override
        public void checkUse(CatalogObject<?> object) {}

        @Override
        public void checkDrop(CatalogObject<?> object) {}

        @Override
        public void checkMove(CatalogObject<?> object, Name to) {}

        @Override
        public void admit(CatalogObject<?> created) {}
    }
}
