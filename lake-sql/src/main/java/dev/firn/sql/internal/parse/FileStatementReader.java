package dev.firn.sql.internal.parse;

import dev.firn.api.Name;
import dev.firn.sql.internal.grammar.SqlLexer;
import dev.firn.sql.internal.grammar.SqlParser;
import dev.firn.sql.spi.syntax.Option;
import dev.firn.sql.spi.syntax.Place;
import dev.firn.sql.spi.syntax.Query;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.sql.spi.syntax.TableReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.antlr.v4.runtime.Token;

/** Turns the parse trees of COPY, PUT and GET into syntax. */
final class FileStatementReader {
    private final ExpressionReader expressions;
    private final OptionReader options;

    FileStatementReader(ExpressionReader expressions) {
        this.expressions = expressions;
        this.options = new OptionReader(expressions);
    }

    Statement copy(SqlParser.CopyContext copy) {
        List<Option> written = new ArrayList<>(options.list(copy.option()));
        for (SqlParser.IdentifierContext flag : copy.flags) {
            if (!TokenValues.identifier(flag).name().equals("HEADER")) {
                throw expressions.unexpected(flag.getStart());
            }
            written.add(new Option("HEADER", new Option.Word(Name.of("TRUE")), Tokens.position(flag)));
        }
        Optional<Query> query = Optional.ofNullable(copy.query()).map(expressions.queries()::query);
        if (copy.table != null) {
            return new Statement.CopyIntoTable(
                    expressions.objectName(copy.table),
                    TokenValues.identifiers(copy.identifierList()),
                    Optional.ofNullable(copy.place()).map(FileStatementReader::place),
                    query,
                    written,
                    Tokens.position(copy));
        }
        TableReference source = query.isPresent()
                ? new TableReference.Derived(query.get(), false)
                : new TableReference.Named(expressions.objectName(copy.source), Optional.empty());
        return new Statement.CopyIntoLocation(
                place(copy.place()),
                source,
                Optional.ofNullable(copy.expr()).map(expressions::visit),
                written,
                Tokens.position(copy));
    }

    Statement transfer(
            SqlParser.StatementContext statement,
            SqlParser.LocalPathContext local,
            SqlParser.StageContext stage,
            List<SqlParser.OptionContext> written) {
        return new Statement.Transfer(
                TokenValues.upper(statement.getStart()),
                text(local.getStart()),
                TokenValues.stage(stage.getStart()),
                options.list(written),
                Tokens.position(statement));
    }

    private static Place place(SqlParser.PlaceContext place) {
        String text = text(place.getStart());
        return text.startsWith("@") ? TokenValues.stage(place.getStart()) : new Place.Url(text, Tokens.position(place));
    }

    private static String text(Token token) {
        return token.getType() == SqlLexer.STRING ? TokenValues.string(token.getText()) : token.getText();
    }
}
