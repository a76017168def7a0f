package dev.firn.api.spi.beans;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.lang.reflect.UndeclaredThrowableException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The properties of a record or bean, and the means to get them and to make an instance. A class is inspected once, and
 * is then reached through method handles. It need not be public.
 *
 * <p>A record's properties are its components. A bean's are its fields that are not private or have a getter or setter,
 * and then its other pairs of a getter and a setter. Static and transient fields are left out.
 */
public final class BeanClass {
    private static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();
    private static final ClassValue<Optional<BeanClass>> INSPECTED = new ClassValue<>() {
        @Override
        protected Optional<BeanClass> computeValue(Class<?> type) {
            return inspect(type);
        }
    };

    private final List<Property> properties;
    /** Takes an array of the values, which a bean's constructor ignores. */
    private final @Nullable MethodHandle constructor;

    private final Optional<ColumnConstructor> columnConstructor;

    /** One component of a record, or property of a bean. */
    public static final class Property {
        private final String name;
        private final Type type;
        private final Type assignedType;
        private final MethodHandle getter;
        private final @Nullable MethodHandle setter;

        private Property(
                String name, Type type, Type assignedType, MethodHandle getter, @Nullable MethodHandle setter) {
            this.name = name;
            this.type = type;
            this.assignedType = assignedType;
            this.getter = getter.asType(MethodType.genericMethodType(1));
            this.setter = setter == null
                    ? null
                    : setter.asType(MethodType.methodType(void.class, Object.class, Object.class));
        }

        public String name() {
            return name;
        }

        /** Returns the type that {@link #get} gives. */
        public Type type() {
            return type;
        }

        /** Returns the type that the constructor or setter takes, which may be plain where the getter's is optional. */
        public Type assignedType() {
            return assignedType;
        }

        /** Returns this property of an instance. What the getter throws is passed on, wrapped if it is checked. */
        public @Nullable Object get(Object instance) {
            try {
                return getter.invokeExact(instance);
            } catch (Throwable e) {
                throw unchecked(e);
            }
        }
    }

    private BeanClass(
            List<Property> properties,
            @Nullable MethodHandle constructor,
            Optional<ColumnConstructor> columnConstructor) {
        this.columnConstructor = columnConstructor;
        this.properties = List.copyOf(properties);
        this.constructor =
                constructor == null ? null : constructor.asType(MethodType.methodType(Object.class, Object[].class));
    }

    /** Returns nothing for the JDK's classes, for one without properties, and for one whose module does not open it. */
    public static Optional<BeanClass> of(Class<?> type) {
        return INSPECTED.get(type);
    }

    /** Returns the properties in the order of their declaration, those of a superclass first. */
    public List<Property> properties() {
        return properties;
    }

    /** Tells whether {@link #create} works: a bean needs a constructor without parameters, and a way to set each property. */
    public boolean isCreatable() {
        return constructor != null;
    }

    /** Returns a new instance, given a value for each property. What the class's code throws is passed on. */
    public Object create(@Nullable Object[] values) {
        if (constructor == null) {
            throw new IllegalStateException("The class is not creatable");
        }
        try {
            Object instance = constructor.invokeExact(values);
            for (int i = 0; i < values.length && !(instance instanceof Record); i++) {
                MethodHandle setter = properties.get(i).setter;
                if (setter != null) {
                    setter.invokeExact(instance, values[i]);
                }
            }
            return instance;
        } catch (Throwable e) {
            throw unchecked(e);
        }
    }

    /** Returns the faster way to make many instances, which a record has and a bean has not. */
    public Optional<ColumnConstructor> columnConstructor() {
        return columnConstructor;
    }

    static RuntimeException unchecked(Throwable thrown) {
        if (thrown instanceof Error error) {
            throw error;
        }
        return thrown instanceof RuntimeException failure ? failure : new UndeclaredThrowableException(thrown);
    }

    private static Optional<BeanClass> inspect(Class<?> type) {
        if (isPlatform(type)
                || type.isArray()
                || type.isInterface()
                || Stream.of(Enum.class, Collection.class, Map.class).anyMatch(other -> other.isAssignableFrom(type))) {
            return Optional.empty();
        }
        try {
            return Optional.of(type.isRecord() ? ofRecord(type) : ofBean(type))
                    .filter(found -> !found.properties.isEmpty());
        } catch (ReflectiveOperationException e) {
            return Optional.empty();
        }
    }

    private static boolean isPlatform(Class<?> type) {
        return type.getClassLoader() == null || type.getPackageName().startsWith("java.");
    }

    private static BeanClass ofRecord(Class<?> type) throws ReflectiveOperationException {
        List<Property> properties = new ArrayList<>();
        RecordComponent[] components = type.getRecordComponents();
        for (RecordComponent component : components) {
            Type declared = component.getGenericType();
            MethodHandle accessor = LOOKUP.unreflect(opened(component.getAccessor()));
            properties.add(new Property(component.getName(), declared, declared, accessor, null));
        }
        Constructor<?> canonical = type.getDeclaredConstructor(
                Stream.of(components).map(RecordComponent::getType).toArray(Class<?>[]::new));
        MethodHandle make = LOOKUP.unreflectConstructor(opened(canonical)).asFixedArity();
        return new BeanClass(
                properties,
                make.asSpreader(Object[].class, components.length),
                Optional.of(new ColumnConstructor(make)));
    }

    private static BeanClass ofBean(Class<?> type) throws ReflectiveOperationException {
        List<Field> fields = new ArrayList<>();
        List<Method> methods = new ArrayList<>();
        for (Class<?> each = type; !isPlatform(each); each = each.getSuperclass()) {
            fields.addAll(0, List.of(each.getDeclaredFields()));
            methods.addAll(List.of(each.getDeclaredMethods()));
        }
        fields.removeIf(field -> field.isSynthetic() || Modifier.isStatic(field.getModifiers()));
        methods.removeIf(
                method -> method.isSynthetic() || (method.getModifiers() & (Modifier.STATIC | Modifier.PRIVATE)) != 0);

        List<Property> properties = new ArrayList<>();
        for (Field field : fields) {
            Method getter = take(methods, getter(methods, field.getName()));
            Method setter = take(methods, setter(methods, field.getName(), getter, field.getType()));
            if (!Modifier.isTransient(field.getModifiers())
                    && (getter != null || setter != null || !Modifier.isPrivate(field.getModifiers()))) {
                properties.add(property(field, getter, setter));
            }
        }
        properties.addAll(pairs(methods));
        boolean settable = properties.stream().allMatch(property -> property.setter != null);
        return new BeanClass(properties, settable ? emptyConstructor(type) : null, Optional.empty());
    }

    private static Property property(Field field, @Nullable Method getter, @Nullable Method setter)
            throws IllegalAccessException {
        MethodHandle get = getter != null ? LOOKUP.unreflect(opened(getter)) : LOOKUP.unreflectGetter(opened(field));
        Type type = getter != null ? getter.getGenericReturnType() : field.getGenericType();
        if (setter != null) {
            return new Property(
                    field.getName(), type, setter.getGenericParameterTypes()[0], get, LOOKUP.unreflect(opened(setter)));
        }
        boolean settable = !Modifier.isFinal(field.getModifiers()) && field.trySetAccessible();
        return new Property(
                field.getName(), type, field.getGenericType(), get, settable ? LOOKUP.unreflectSetter(field) : null);
    }

    /** Returns the properties that have a getter and a setter, but no field of their name. */
    private static Collection<Property> pairs(List<Method> methods) throws IllegalAccessException {
        Map<String, Property> pairs = new TreeMap<>();
        for (Method setter : methods) {
            if (setter.getName().matches("set\\p{Lu}.*") && setter.getParameterCount() == 1) {
                String name = Character.toLowerCase(setter.getName().charAt(3))
                        + setter.getName().substring(4);
                Method getter = getter(methods, name);
                if (getter != null && getter.getReturnType() == setter.getParameterTypes()[0]) {
                    Type type = getter.getGenericReturnType();
                    MethodHandle get = LOOKUP.unreflect(opened(getter));
                    pairs.put(name, new Property(name, type, type, get, LOOKUP.unreflect(opened(setter))));
                }
            }
        }
        return pairs.values();
    }

    private static @Nullable Method getter(List<Method> methods, String property) {
        return Stream.of("get", "is", "")
                .flatMap(prefix -> named(methods, prefix + property, 0))
                .filter(method -> method.getReturnType() != void.class)
                .findFirst()
                .orElse(null);
    }

    private static @Nullable Method setter(
            List<Method> methods, String property, @Nullable Method getter, Class<?> stored) {
        return Stream.of(getter == null ? stored : getter.getReturnType(), stored)
                .flatMap(type ->
                        named(methods, "set" + property, 1).filter(method -> method.getParameterTypes()[0] == type))
                .findFirst()
                .orElse(null);
    }

    private static Stream<Method> named(List<Method> methods, String name, int parameters) {
        return methods.stream()
                .filter(method -> method.getName().equalsIgnoreCase(name) && method.getParameterCount() == parameters);
    }

    /** Removes an accessor, and those that it overrides, so that they do not make a second property. */
    private static @Nullable Method take(List<Method> methods, @Nullable Method accessor) {
        methods.removeIf(method -> accessor != null && method.getName().equals(accessor.getName()));
        return accessor;
    }

    private static @Nullable MethodHandle emptyConstructor(Class<?> type) {
        try {
            return Modifier.isAbstract(type.getModifiers())
                    ? null
                    : MethodHandles.dropArguments(
                            LOOKUP.unreflectConstructor(opened(type.getDeclaredConstructor())), 0, Object[].class);
        } catch (ReflectiveOperationException e) {
            return null;
        }
    }

    /** If the member's module refuses, making its handle fails. */
    private static <T extends AccessibleObject> T opened(T member) {
        member.trySetAccessible();
        return member;
    }
}
