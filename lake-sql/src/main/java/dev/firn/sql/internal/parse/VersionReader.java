package dev.firn.sql.internal.parse;

import dev.firn.api.ErrorCode;
import dev.firn.sql.internal.grammar.SqlParser;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.sql.spi.syntax.Travel;
import dev.firn.sql.spi.syntax.VersionAction;
import java.util.Optional;

/** Turns the parse tree of ALTER TABLE's tags and rollbacks into syntax. */
final class VersionReader {
    private VersionReader() {}

    static Statement read(SqlParser.AlterVersionsContext alter, ExpressionReader expressions) {
        return new Statement.AlterVersions(
                DdlReader.kind(alter.objectKind()),
                expressions.objectName(alter.objectName()),
                alter.ifExists() != null,
                action(alter.versionAction(), expressions),
                Tokens.position(alter));
    }

    private static VersionAction action(SqlParser.VersionActionContext action, ExpressionReader expressions) {
        Optional<Travel> travel = expressions.queries().tables().travel(action.travel());
        if (action.constant() == null) {
            return new VersionAction.RollBack(travel.orElseThrow());
        }
        if (!(expressions.visitConstant(action.constant()).value() instanceof String name)) {
            throw ErrorCode.SYNTAX_ERROR
                    .error("Syntax error: the name of a tag is a string")
                    .at(Tokens.position(action.constant()));
        }
        if (Tokens.is(action.getStart(), "DROP")) {
            return new VersionAction.DropTag(name, action.ifExists() != null);
        }
        return new VersionAction.CreateTag(
                name, DdlReader.existing(action.existing, action.ifNotExists() != null), travel);
    }
}
