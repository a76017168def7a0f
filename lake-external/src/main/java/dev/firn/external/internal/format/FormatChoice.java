package dev.firn.external.internal.format;

import dev.firn.catalog.spi.object.CatalogObjects;
import dev.firn.external.internal.ObjectLink;
import dev.firn.sql.spi.syntax.ObjectName;
import dev.firn.sql.spi.syntax.Option;
import dev.firn.sql.spi.syntax.Options;
import dev.firn.statement.spi.StatementContext;
import java.util.List;
import java.util.Optional;

/** The value of a FILE_FORMAT option: a format written in place, or else a named one. */
public record FormatChoice(Optional<FileFormat> inline, Optional<ObjectLink> named) {
    private static final String OPTION = "FILE_FORMAT";

    /** Reads {@code f}, {@code 'f'}, {@code (FORMAT_NAME = f)} or {@code (TYPE = ...)}. */
    public static Optional<FormatChoice> read(Options options, StatementContext context) {
        return options.value(OPTION).map(value -> {
            Options alone =
                    new Options(List.of(new Option(OPTION, value, options.position(OPTION))), options.position(OPTION));
            if (value instanceof Option.Text || value instanceof Option.Word) {
                return named(alone.name(OPTION).orElseThrow(), context);
            }
            Options group = alone.group(OPTION).orElseThrow();
            Optional<ObjectName> name = group.name("FORMAT_NAME");
            if (name.isEmpty()) {
                FileFormat format = FormatOptions.read(group);
                group.finish();
                return new FormatChoice(Optional.of(format), Optional.empty());
            }
            if (!group.remaining().isEmpty()) {
                throw group.invalid(group.remaining().get(0), "cannot stand beside FORMAT_NAME");
            }
            return named(name.get(), context);
        });
    }

    private static FormatChoice named(ObjectName name, StatementContext context) {
        return new FormatChoice(
                Optional.empty(), Optional.of(ObjectLink.to(context.require(FileFormatDefinition.KIND, name))));
    }

    /** Returns the format as it is now. */
    public FileFormat resolve(CatalogObjects objects) {
        return inline.orElseGet(() -> named.orElseThrow()
                .follow(FileFormatDefinition.KIND, objects)
                .definition()
                .format());
    }
}
