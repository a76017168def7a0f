package dev.firn.catalog.spi.object;

/**
 * The value that a parameter has for an object.
 *
 * @param level ACCOUNT or the kind of the object that sets it; empty if none does
 */
public record InheritedParameter(String value, String level) {
    /** Returns the value for an object: its own, or else that of the nearest container. */
    public static InheritedParameter of(ObjectParameter parameter, CatalogObject<?> object, ObjectLookup objects) {
        return object.traits()
                .parameter(parameter)
                .map(value -> new InheritedParameter(value, object.kind()))
                .orElseGet(() -> objects.containerOf(object.name())
                        .map(container -> of(parameter, container, objects))
                        .orElseGet(() -> ofAccount(parameter, objects)));
    }

    public static InheritedParameter ofAccount(ObjectParameter parameter, ObjectLookup objects) {
        return objects.account()
                .parameter(parameter)
                .map(value -> new InheritedParameter(value, "ACCOUNT"))
                .orElse(new InheritedParameter(parameter.initial(), ""));
    }
}
