package dev.firn.external.internal.stage;

import dev.firn.api.FirnException;
import dev.firn.api.Lifetime;
import dev.firn.api.spi.CreateMode;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.ObjectKind;
import dev.firn.external.StageSpec;
import dev.firn.external.internal.format.FormatChoice;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.ddl.Declaration;
import dev.firn.statement.spi.ddl.ObjectService;
import dev.firn.statement.spi.ddl.SourceMap;
import java.util.Optional;
import java.util.Set;

/** Creates and changes stages. */
final class StageService implements ObjectService<StageDefinition, StageSpec> {
    @Override
    public ObjectKind<StageDefinition> kind() {
        return StageDefinition.KIND;
    }

    @Override
    public Set<Lifetime> lifetimes() {
        return Set.of(Lifetime.PERMANENT, Lifetime.TEMPORARY);
    }

    @Override
    public void create(Declaration<StageDefinition, StageSpec> declaration) {
        StageDefinition stage = define(declaration, Optional.empty());
        if (declaration.mode() == CreateMode.REPLACE) {
            declaration.existing().ifPresent(old -> beforeDrop(old, declaration.context()));
        }
        if (stage.external().isEmpty()) {
            InternalStages.sweep(declaration.context());
        }
        declaration.create(stage);
    }

    @Override
    public void alter(CatalogObject<StageDefinition> existing, Declaration<StageDefinition, StageSpec> declaration) {
        StageDefinition stage = define(declaration, Optional.of(existing.definition()));
        if (existing.definition().external().isPresent() != stage.external().isPresent()) {
            throw declaration
                    .source()
                    .invalid("URL", "can be neither added to a stage nor taken from it")
                    .withRemedy("Use CREATE OR REPLACE.");
        }
        declaration.update(existing, stage);
    }

    private static StageDefinition define(
            Declaration<StageDefinition, StageSpec> declaration, Optional<StageDefinition> old) {
        StageSpec spec = declaration.spec();
        SourceMap source = declaration.source();
        if (spec.storage().isEmpty() && spec.storageIntegration().isPresent()) {
            throw source.invalid(StageAccess.INTEGRATION, "needs a URL");
        }
        Optional<StageDefinition> placed;
        try {
            placed = access(spec).map(access -> access.define(old, source::option, declaration.context()));
        } catch (FirnException e) {
            throw e.at(source.option("URL"));
        }
        return new StageDefinition(
                placed.flatMap(StageDefinition::external),
                placed.flatMap(StageDefinition::integration),
                FormatChoice.of(
                        spec.format(), spec.formatName(), old.flatMap(StageDefinition::format), declaration.context()),
                spec.directory());
    }

    @Override
    public StageSpec describe(CatalogObject<StageDefinition> object, StatementContext context) {
        StageDefinition stage = object.definition();
        StageSpec bare = StageSpec.named(object.name().toString()).directory(stage.directory());
        StageSpec spec = stage.external().isPresent() ? at(bare, StageAccess.of(stage, object, context)) : bare;
        return stage.format()
                .map(choice -> choice.describe(spec::format, spec::format, context))
                .orElse(spec);
    }

    @Override
    public void beforeDrop(CatalogObject<StageDefinition> stage, StatementContext context) {
        InternalStages.discard(stage, context);
    }

    static Optional<StageAccess> access(StageSpec spec) {
        return spec.storage().map(storage -> new StageAccess(storage, spec.storageIntegration()));
    }

    static StageSpec at(StageSpec spec, StageAccess access) {
        StageSpec placed = spec.at(access.storage());
        return access.integration()
                .map(name -> placed.storageIntegration(name.toString()))
                .orElse(placed);
    }
}
