package dev.firn.catalog.spi.object;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Name;
import java.util.Locale;

/** The errors for a name that is missing, taken, incomplete or of the wrong kind. */
public final class ObjectErrors {
    private ObjectErrors() {}

    /** An object that is missing and one that is hidden must give the same error. */
    public static FirnException notFound(String title, Name name, Guard guard) {
        return ErrorCode.OBJECT_NOT_FOUND
                .error(title + " does not exist" + (guard.seesAll() ? "" : " or not authorized"))
                .on(name);
    }

    static FirnException taken(CatalogObject<?> holder) {
        return ErrorCode.OBJECT_EXISTS.error(holder.title() + " already exists").on(holder.name());
    }

    static FirnException wrongKind(ObjectKind<?> wanted, CatalogObject<?> object) {
        return ErrorCode.WRONG_OBJECT_KIND
                .error(object.name() + " is " + withArticle(object.kind()) + ", not " + withArticle(wanted.label()))
                .on(object.name());
    }

    static void checkParts(ObjectKind<?> kind, Name name) {
        if (name.parts().size() != kind.level().nameParts()) {
            throw ErrorCode.INVALID_STATEMENT
                    .error(name + " is not the full name of " + withArticle(kind.label()))
                    .on(name);
        }
    }

    private static String withArticle(String label) {
        return ("AEIO".indexOf(label.charAt(0)) >= 0 ? "an " : "a ") + label.toLowerCase(Locale.ROOT);
    }
}
