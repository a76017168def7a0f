package dev.firn.api.spi.beans;

import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A Java type whose type variables are resolved, such as {@code List<Item>}.
 *
 * @param arguments its type arguments, or the element type of an array; empty for a raw type
 */
public record JavaType(Class<?> raw, List<JavaType> arguments) {
    public static final JavaType OBJECT = of(Object.class);

    private static final Map<Class<?>, Class<?>> WRAPPERS = Map.of(
            boolean.class, Boolean.class,
            char.class, Character.class,
            byte.class, Byte.class,
            short.class, Short.class,
            int.class, Integer.class,
            long.class, Long.class,
            float.class, Float.class,
            double.class, Double.class);

    /** Returns the type of a class without type arguments. */
    public static JavaType of(Class<?> raw) {
        return new JavaType(raw, raw.isArray() ? List.of(of(raw.getComponentType())) : List.of());
    }

    /** Returns the type of a member that this type declares or inherits. A wildcard counts as its upper bound. */
    public JavaType resolve(Type member) {
        if (member instanceof ParameterizedType generic) {
            return new JavaType(
                    (Class<?>) generic.getRawType(),
                    Stream.of(generic.getActualTypeArguments())
                            .map(this::resolve)
                            .toList());
        } else if (member instanceof GenericArrayType array) {
            JavaType element = resolve(array.getGenericComponentType());
            return new JavaType(element.raw.arrayType(), List.of(element));
        } else if (member instanceof WildcardType wildcard) {
            return resolve(wildcard.getUpperBounds()[0]);
        }
        return member instanceof TypeVariable<?> variable ? valueOf(variable) : of((Class<?>) member);
    }

    private JavaType valueOf(TypeVariable<?> variable) {
        int index = List.<Type>of(raw.getTypeParameters()).indexOf(variable);
        if (index < 0 && raw.getGenericSuperclass() != null) {
            return resolve(raw.getGenericSuperclass()).valueOf(variable);
        } else if (index >= 0 && index < arguments.size()) {
            return arguments.get(index);
        }
        // The bound is taken raw, as it may name the variable itself.
        Type bound = variable.getBounds()[0];
        return resolve(bound instanceof ParameterizedType generic ? generic.getRawType() : bound);
    }

    /** Returns a type argument, which for a raw type is {@code Object}. */
    public JavaType argument(int index) {
        return index < arguments.size() ? arguments.get(index) : OBJECT;
    }

    /** Returns the class of this type's values: the wrapper class, if it is primitive. */
    public Class<?> boxed() {
        return raw.isPrimitive() ? WRAPPERS.getOrDefault(raw, raw) : raw;
    }

    /** Returns the type of the value inside, if this is {@code Optional} or one of its primitive forms. */
    public Optional<JavaType> optionalValue() {
        return raw == Optional.class
                ? Optional.of(argument(0))
                : Optional.ofNullable(Optionals.PRIMITIVES.get(raw)).map(JavaType::of);
    }

    /** Tells whether this is a collection or an array. A {@code byte[]} is neither: it is one binary value. */
    public boolean isSequence() {
        return Collection.class.isAssignableFrom(raw) || (raw.isArray() && raw != byte[].class);
    }

    public boolean isMap() {
        return Map.class.isAssignableFrom(raw);
    }

    /** Returns the class's simple name, for messages. */
    @Override
    public String toString() {
        return raw.getSimpleName();
    }
}
