package dev.firn.api.spi.beans;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import org.jspecify.annotations.Nullable;

/** Makes records from an array for each component, without boxing a number or gathering the arguments. */
public final class ColumnConstructor {
    private final MethodHandle canonical;
    /** Takes the arrays and an index. It is put together at its first use, which takes some milliseconds. */
    private @Nullable MethodHandle composed;

    ColumnConstructor(MethodHandle canonical) {
        this.canonical = canonical;
    }

    /** Returns the class of a component's array: {@code long[]}, {@code int[]}, {@code double[]}, {@code boolean[]} or {@code Object[]}. */
    public Class<?> arrayType(int component) {
        Class<?> type = canonical.type().parameterType(component);
        return type == long.class || type == int.class || type == double.class || type == boolean.class
                ? type.arrayType()
                : Object[].class;
    }

    /** Returns the record of the values at one index of the arrays. What its constructor throws is passed on. */
    public Object create(Object[] arrays, int index) {
        MethodHandle handle = composed;
        if (handle == null) {
            handle = compose();
            composed = handle;
        }
        try {
            return handle.invokeExact(arrays, index);
        } catch (Throwable e) {
            throw BeanClass.unchecked(e);
        }
    }

    private MethodHandle compose() {
        int count = canonical.type().parameterCount();
        MethodHandle handle = MethodHandles.dropArguments(canonical, count, Object[].class, int.class);
        for (int i = count - 1; i >= 0; i--) {
            MethodHandle array = MethodHandles.insertArguments(MethodHandles.arrayElementGetter(Object[].class), 1, i);
            MethodHandle element = MethodHandles.arrayElementGetter(arrayType(i))
                    .asType(MethodType.methodType(canonical.type().parameterType(i), Object.class, int.class));
            handle = MethodHandles.foldArguments(handle, i, MethodHandles.filterArguments(element, 0, array));
        }
        return handle.asType(MethodType.methodType(Object.class, Object[].class, int.class));
    }
}
