package dev.firn.sql.spi.plan;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.SqlType;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The arguments of one call of a {@link Kernel}, counted from 0. One thread reuses the object from row to row. */
public final class Arguments {
    private final Expr.Call call;
    private final @Nullable Object[] values;
    private @Nullable String preparedFrom;
    private @Nullable Object prepared;

    /** Starts with the call's constant arguments set. */
    public Arguments(Expr.Call call) {
        this.call = call;
        this.values = new Object[call.arguments().size()];
        for (int i = 0; i < values.length; i++) {
            if (call.arguments().get(i) instanceof Expr.Constant constant) {
                values[i] = constant.value();
            }
        }
    }

    public void set(int index, @Nullable Object value) {
        values[index] = value;
    }

    /** Calls the kernel with the values set. */
    public @Nullable Object invoke() {
        if (!call.operation().takesNull()) {
            for (Object value : values) {
                if (value == null) {
                    return null;
                }
            }
        }
        try {
            return call.operation().kernel().orElseThrow().apply(this);
        } catch (FirnException e) {
            throw e.at(call.position());
        } catch (ArithmeticException | DateTimeException e) {
            throw ErrorCode.OUT_OF_RANGE
                    .error("The result of " + call.operation() + " is out of range")
                    .at(call.position())
                    .causedBy(e);
        }
    }

    public int count() {
        return values.length;
    }

    public SqlType type(int index) {
        return call.arguments().get(index).type();
    }

    public SqlType resultType() {
        return call.type();
    }

    public @Nullable Object nullable(int index) {
        return values[index];
    }

    public Object value(int index) {
        return Objects.requireNonNull(values[index]);
    }

    public String text(int index) {
        return (String) value(index);
    }

    public long integer(int index) {
        return (Long) value(index);
    }

    public BigDecimal decimal(int index) {
        return value(index) instanceof Long whole ? BigDecimal.valueOf(whole) : (BigDecimal) value(index);
    }

    public double floating(int index) {
        return (Double) value(index);
    }

    public boolean flag(int index) {
        return (Boolean) value(index);
    }

    public LocalDateTime wall(int index) {
        return (LocalDateTime) value(index);
    }

    /** Compiles a pattern or format, and keeps the result for as long as the following rows have the same key. */
    public <T> T prepared(String key, Class<T> type, Function<String, T> compiler) {
        if (prepared == null || !key.equals(preparedFrom)) {
            prepared = compiler.apply(key);
            preparedFrom = key;
        }
        return type.cast(prepared);
    }
}
