package dev.firn.external.internal;

import dev.firn.api.Name;
import dev.firn.api.Position;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.ObjectKind;
import dev.firn.catalog.spi.object.ObjectLookup;
import dev.firn.sql.spi.syntax.ObjectName;
import dev.firn.statement.spi.Cloner;
import dev.firn.statement.spi.StatementContext;
import java.util.Optional;

/** How a definition refers to a stage, a file format or an integration. It follows a rename by id, and a replacement by name. */
public record ObjectLink(String id, Name name) {
    public static ObjectLink to(CatalogObject<?> object) {
        return new ObjectLink(object.id(), object.name());
    }

    /** Returns a link to the object with a name, which the session must be able to use unless the old link leads there. */
    public static ObjectLink to(
            ObjectKind<?> kind, Name name, Optional<ObjectLink> old, Position position, StatementContext context) {
        ObjectName written = new ObjectName(name, position);
        return old.filter(link -> link.currentName(context.objects()).equals(context.qualify(kind, written)))
                .orElseGet(() -> to(context.require(kind, written)));
    }

    public <T> CatalogObject<T> follow(ObjectKind<T> kind, ObjectLookup objects) {
        return objects.byId(kind, id).orElseGet(() -> objects.require(kind, name));
    }

    /** Returns the object if it exists, without checking any privilege. */
    public <T> Optional<CatalogObject<T>> find(ObjectKind<T> kind, ObjectLookup objects) {
        return objects.byId(kind, id).or(() -> objects.find(kind, name));
    }

    /** Returns the name that the object has now, or else the one that it had. */
    public Name currentName(ObjectLookup objects) {
        return objects.byId(id).map(CatalogObject::name).orElse(name);
    }

    /** Returns the link for a clone: to the object's own clone if it has one, and otherwise this link. */
    public ObjectLink inClone(ObjectKind<?> kind, Cloner.Cloned all, ObjectLookup objects) {
        return Optional.ofNullable(all.ids().get(id))
                .or(() -> find(kind, objects).map(target -> all.ids().get(target.id())))
                .flatMap(objects::byId)
                .map(ObjectLink::to)
                .orElse(this);
    }
}
