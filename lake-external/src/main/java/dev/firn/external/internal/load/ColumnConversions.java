package dev.firn.external.internal.load;

import dev.firn.api.ErrorCode;
import dev.firn.api.Field;
import dev.firn.api.FirnException;
import dev.firn.api.Position;
import dev.firn.api.SqlType;
import dev.firn.catalog.spi.schema.TableColumn;
import dev.firn.external.FileFormatSpec;
import dev.firn.external.internal.format.FileFormat;
import dev.firn.sql.spi.bind.Binder;
import dev.firn.sql.spi.builtin.Functions;
import dev.firn.sql.spi.function.CallSite;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import java.util.Optional;

/** How a value from a file becomes that of a column: as an INSERT converts it, but by the models of the file's format. */
public final class ColumnConversions {
    private final FileFormat.Values values;
    private final boolean truncates;
    private final Binder binder;
    private final Position position;
    private final CallSite site;

    public ColumnConversions(FileFormat format, boolean truncates, Binder binder, Position position) {
        this.values = format.values();
        this.truncates = truncates;
        this.binder = binder;
        this.position = position;
        this.site = binder.site(Position.NONE);
    }

    public Expr convert(Expr value, TableColumn column) {
        SqlType type = column.type();
        SqlType from = value.type();
        Expr parsed = value;
        if (truncates && type.kind() == SqlType.Kind.VARCHAR && !type.equals(SqlType.VARCHAR)) {
            parsed = site.call("LEFT", site.cast(value, SqlType.VARCHAR), Exprs.of(type.precision()));
        } else if (from.kind() == SqlType.Kind.VARCHAR && type.isJson()) {
            parsed = site.call("PARSE_JSON", value);
        } else if (from.kind() == SqlType.Kind.VARCHAR || from.kind() == SqlType.Kind.VARIANT) {
            parsed = model(type)
                    .map(model -> site.call("TO_" + type.kind(), site.cast(value, SqlType.VARCHAR), Exprs.of(model)))
                    .orElse(value);
        }
        try {
            return binder.assign(parsed, new Field(column.name(), type), Position.NONE);
        } catch (FirnException e) {
            throw e.at(position);
        }
    }

    private Optional<String> model(SqlType type) {
        return type.kind() == SqlType.Kind.BINARY && values.binaryFormat() != FileFormatSpec.BinaryFormat.HEX
                ? Optional.of(values.binaryFormat() == FileFormatSpec.BinaryFormat.UTF8 ? "UTF-8" : "BASE64")
                : values.model(type);
    }

    /** Returns a value that fails where it is NULL and its column takes none. */
    static Expr checked(Expr value, TableColumn column) {
        return column.nullable()
                ? value
                : Exprs.let(
                        value,
                        self -> Exprs.when(
                                Exprs.isNotNull(self),
                                self,
                                Functions.fail(
                                        ErrorCode.NULL_NOT_ALLOWED,
                                        Exprs.of("NULL result in a non-nullable column"),
                                        self.type())));
    }
}
