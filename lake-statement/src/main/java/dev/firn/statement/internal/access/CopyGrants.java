package dev.firn.statement.internal.access;

import dev.firn.api.spi.CreateMode;
import dev.firn.catalog.spi.access.Grant;
import dev.firn.catalog.spi.access.Grants;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.ObjectKind;
import dev.firn.catalog.spi.object.ObjectKinds;
import dev.firn.sql.spi.syntax.ObjectName;
import dev.firn.sql.spi.syntax.Option;
import dev.firn.sql.spi.syntax.Options;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.spi.Result;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.StatementHandler;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** COPY GRANTS, for every kind of object: the new one gets those of what it replaces, or else of what it is a copy of. */
final class CopyGrants {
    private static final String OPTION = "COPY GRANTS";

    private CopyGrants() {}

    /** Runs a CREATE, whose handler never sees the option. */
    static Result run(Statement.Create create, StatementHandler<Statement> handler, StatementContext context) {
        List<Option> others = create.options().stream()
                .filter(option -> !option.name().equals(OPTION))
                .toList();
        ObjectKinds kinds = context.objects().kinds();
        Optional<ObjectKind<?>> type = kinds.named(create.kind());
        if (others.size() == create.options().size() || type.isEmpty()) {
            return handler.execute(create, context);
        }
        ObjectKind<?> kind = type.get();
        Function<ObjectName, Optional<CatalogObject<?>>> find = name -> context.findAny(kind, name);
        Options options = new Options(others, create.position());
        Optional<CatalogObject<?>> old = find.apply(create.name());
        Optional<List<Grant>> grants = old.filter(unused -> create.existing() == CreateMode.REPLACE)
                .or(() -> options.source("CLONE")
                        .or(() -> options.source("LIKE"))
                        .flatMap(source -> find.apply(source.name())))
                .map(Grants.of(context.transaction())::on);
        Result result = handler.execute(create.withOptions(others), context);
        find.apply(create.name())
                .filter(created -> !old.map(CatalogObject::id).equals(Optional.of(created.id())))
                .ifPresent(created -> grants.ifPresent(copied -> Grants.of(context.transaction())
                        .set(
                                created.id(),
                                copied.stream()
                                        .filter(grant -> grant.future().isPresent()
                                                || kinds.privilegesOn(kinds.of(created)
                                                                .orElseThrow())
                                                        .contains(grant.privilege()))
                                        .toList())));
        return result;
    }
}
