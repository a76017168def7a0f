package dev.firn.statement.internal.view;

import dev.firn.api.ColumnSpec;
import dev.firn.api.ErrorCode;
import dev.firn.api.Field;
import dev.firn.api.FirnException;
import dev.firn.api.Lifetime;
import dev.firn.api.Name;
import dev.firn.api.spi.CreateMode;
import dev.firn.catalog.spi.access.ValueSource;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.object.ObjectKind;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.statement.ViewSpec;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.ddl.Declaration;
import dev.firn.statement.spi.ddl.ObjectService;
import dev.firn.statement.spi.ddl.SourceMap;
import dev.firn.statement.spi.session.SessionState;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Creates and changes views. */
final class ViewService implements ObjectService<Kinds.View, ViewSpec> {
    @Override
    public ObjectKind<Kinds.View> kind() {
        return Kinds.VIEW;
    }

    @Override
    public Set<Lifetime> lifetimes() {
        return Set.of(Lifetime.PERMANENT, Lifetime.TEMPORARY);
    }

    @Override
    public void create(Declaration<Kinds.View, ViewSpec> declaration) {
        if (declaration.mode() == CreateMode.REPLACE) {
            // With the old view gone first, the new one cannot come to read itself.
            declaration.existing().ifPresent(declaration.context().objects()::drop);
        }
        declaration.create(define(declaration, declaration.context()));
    }

    @Override
    public void alter(CatalogObject<Kinds.View> existing, Declaration<Kinds.View, ViewSpec> declaration) {
        // The view keeps its grants, and goes on reading with its owner's rights.
        StatementContext owner = declaration.context().asOwnerOf(existing).withOwnReads();
        Kinds.View before = existing.definition();
        Kinds.View after;
        try {
            after = define(declaration, owner);
        } finally {
            declaration.context().reads().add(owner.reads().all());
        }
        if (owner.reads().all().contains(ValueSource.of(existing))) {
            throw existing.error(ErrorCode.INVALID_STATEMENT, "cannot read itself");
        }
        boolean same = SourceMap.isSameSql(after.query(), before.query())
                && after.columns().equals(before.columns())
                && existing.comment().equals(declaration.spec().comment());
        declaration.update(existing, same ? before : after);
    }

    private static Kinds.View define(Declaration<Kinds.View, ViewSpec> declaration, StatementContext context) {
        ViewSpec spec = declaration.spec();
        SourceMap source = declaration.source();
        String query = spec.query().map(source::stored).orElseThrow(() -> invalid("A view needs AS and a query"));
        SessionState.Temporaries temporaries = spec.lifetime() == Lifetime.TEMPORARY
                ? SessionState.Temporaries.SEEN
                : SessionState.Temporaries.REFUSED;
        Plan plan = source.bind(
                query, context.with(context.session().beside(declaration.name()).with(temporaries)));
        source.requireStorable(query, "A view cannot hold bind parameters or session variables");
        String text = declaration.text(new ViewSql());
        return new Kinds.View(query, columns(spec.columns(), plan.output(), source), text, false);
    }

    private static List<Field> columns(List<ColumnSpec> declared, List<Column> output, SourceMap source) {
        if (!declared.isEmpty() && declared.size() != output.size()) {
            throw invalid("The view names " + declared.size() + " columns, but its query has " + output.size());
        }
        List<Field> columns = new ArrayList<>();
        Set<String> names = new HashSet<>();
        for (int i = 0; i < output.size(); i++) {
            String name = declared.isEmpty() ? output.get(i).name() : bareName(declared.get(i), source);
            if (!names.add(name)) {
                throw invalid("Duplicate column name " + Name.quote(name))
                        .withRemedy("Give each column a name of its own, with AS or in a list after the view's name.");
            }
            columns.add(new Field(name, output.get(i).type()));
        }
        return columns;
    }

    private static String bareName(ColumnSpec column, SourceMap source) {
        if (!column.comment().isEmpty()) {
            throw ErrorCode.UNSUPPORTED
                    .error("A comment on a view's column is not supported")
                    .at(source.column(column.name()));
        } else if (!column.equals(ColumnSpec.exactly(column.name()))) {
            throw ErrorCode.SYNTAX_ERROR
                    .error("A view's column has only a name")
                    .at(source.column(column.name()));
        }
        return column.name();
    }

    private static FirnException invalid(String problem) {
        return ErrorCode.INVALID_STATEMENT.error(problem);
    }

    @Override
    public ViewSpec describe(CatalogObject<Kinds.View> view, StatementContext context) {
        return ViewSpec.named(view.name().toString())
                .query(view.definition().query())
                .columns(view.definition().columns().stream()
                        .map(column -> ColumnSpec.exactly(column.name()))
                        .toList());
    }
}
