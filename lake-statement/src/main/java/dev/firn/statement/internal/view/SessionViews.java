package dev.firn.statement.internal.view;

import dev.firn.catalog.spi.object.Kinds;
import dev.firn.statement.ViewSpec;
import dev.firn.statement.Views;
import dev.firn.statement.spi.StatementRunner;
import dev.firn.statement.spi.ddl.SessionObjects;

/** The views as one session reaches them. */
final class SessionViews extends SessionObjects.OfSpecs<Kinds.View, ViewSpec> implements Views {
    SessionViews(StatementRunner runner) {
        super(new ViewService(), runner);
    }
}
