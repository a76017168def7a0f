package dev.firn.external.internal.format;

import dev.firn.api.Name;
import dev.firn.api.Position;
import dev.firn.catalog.spi.object.CatalogObjects;
import dev.firn.catalog.spi.object.ObjectLookup;
import dev.firn.external.FileFormatSpec;
import dev.firn.external.internal.ObjectLink;
import dev.firn.sql.spi.syntax.ObjectName;
import dev.firn.sql.spi.syntax.Option;
import dev.firn.sql.spi.syntax.Options;
import dev.firn.statement.spi.Cloner;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.ddl.DdlWriter;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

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

    /** Returns the choice that a spec makes, which is the old one if the two mean the same. */
    public static Optional<FormatChoice> of(
            Optional<FileFormatSpec> inline,
            Optional<Name> name,
            Optional<FormatChoice> old,
            StatementContext context) {
        Optional<FileFormat> format = inline.map(spec -> old.flatMap(FormatChoice::inline)
                .map(stored -> FormatOptions.format(spec, stored))
                .orElseGet(() -> FormatOptions.format(spec)));
        Optional<ObjectLink> link = name.map(given -> ObjectLink.to(
                FileFormatDefinition.KIND, given, old.flatMap(FormatChoice::named), Position.NONE, context));
        return format.isEmpty() && link.isEmpty() ? Optional.empty() : Optional.of(new FormatChoice(format, link));
    }

    /** Gives this choice to one of a spec's two setters. */
    public <S> S describe(Function<FileFormatSpec, S> inPlace, Function<String, S> byName, StatementContext context) {
        return inline.isPresent()
                ? inPlace.apply(FormatOptions.spec(inline.get()))
                : byName.apply(
                        named.orElseThrow().currentName(context.objects()).toString());
    }

    /** Writes the choice that a spec makes, if it makes one. */
    public static void write(Optional<FileFormatSpec> inline, Optional<Name> name, DdlWriter ddl) {
        inline.ifPresent(spec -> ddl.clause(OPTION + " = (" + spec.sql() + ")"));
        name.map(ddl::relative)
                .ifPresent(given -> ddl.option(OPTION, DdlWriter.group(inside -> inside.option("FORMAT_NAME", given))));
    }

    /** Returns the choice for a clone, which names the format's own clone if it has one. */
    public FormatChoice inClone(Cloner.Cloned all, ObjectLookup objects) {
        return new FormatChoice(inline, named.map(link -> link.inClone(FileFormatDefinition.KIND, all, objects)));
    }
}
