package dev.firn.api;

import dev.firn.api.spi.beans.JavaType;
import dev.firn.api.spi.beans.Optionals;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Turns the values of one column, or of one member of a nested value, into a Java type. */
interface ValueReader {
    @Nullable
    Object read(@Nullable Object value);

    /** Returns the reader of a column. It fails at once if no value of the column's type suits the Java type. */
    static ValueReader of(SqlType column, JavaType target) {
        return nullable(target, plain -> {
            if (column.isJson() && !CharSequence.class.isAssignableFrom(plain.raw())) {
                ValueReader document = DocumentReaders.of(column, plain);
                return text -> {
                    Object tree = DocumentReaders.parse((String) text);
                    // A String in a semi-structured column is JSON text, both when it is read and when it is written.
                    return tree instanceof String && plain.equals(JavaType.OBJECT) ? text : document.read(tree);
                };
            } else if (plain.equals(JavaType.OBJECT) || column.kind() == SqlType.Kind.NULL) {
                return value -> value;
            }
            return ScalarReader.to(plain)
                    .filter(reader -> reader.takes(column.valueClass()))
                    .orElseThrow(() -> mismatch(column, plain))::read;
        });
    }

    /** Adds the treatment of NULL to a reader of other values: it empties an optional, and a primitive refuses it. */
    static ValueReader nullable(JavaType target, Function<JavaType, Function<Object, @Nullable Object>> ofPlain) {
        Optional<JavaType> inside = target.optionalValue();
        if (inside.isPresent()) {
            ValueReader reader = nullable(inside.get(), ofPlain);
            return value -> Optionals.wrap(target.raw(), reader.read(value));
        }
        Function<Object, @Nullable Object> reader = ofPlain.apply(target);
        boolean primitive = target.raw().isPrimitive();
        return value -> {
            if (value == null && primitive) {
                throw ErrorCode.NULL_NOT_ALLOWED
                        .error("NULL cannot be read as " + target)
                        .withRemedy("Read it as " + target.boxed().getSimpleName() + ", or use COALESCE.");
            }
            return value == null ? null : reader.apply(value);
        };
    }

    static FirnException mismatch(SqlType type, JavaType target) {
        return ErrorCode.TYPE_MISMATCH
                .error(type + " cannot be read as " + target)
                .withRemedy("Change the Java type, or cast the value in SQL.");
    }
}
