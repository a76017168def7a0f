package dev.firn.sql.internal.parse;

import static dev.firn.sql.internal.parse.Tokens.position;

import dev.firn.api.Name;
import dev.firn.api.spi.text.ValueText;
import dev.firn.sql.internal.grammar.SqlParser;
import dev.firn.sql.spi.syntax.Fragment;
import dev.firn.sql.spi.syntax.Node;
import dev.firn.sql.spi.syntax.Option;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;

/** Turns the parse tree of options into syntax. */
public final class OptionReader {
    private final ExpressionReader expressions;

    public OptionReader(ExpressionReader expressions) {
        this.expressions = expressions;
    }

    public List<Option> list(List<SqlParser.OptionContext> options) {
        return options.stream().map(this::option).toList();
    }

    Fragment<Node> fragment(SqlParser.ExprContext expr) {
        return new Fragment<>(expressions.visit(expr), Tokens.text(expr));
    }

    private Option option(SqlParser.OptionContext option) {
        if (option instanceof SqlParser.NamedOptionContext named) {
            return new Option(
                    TokenValues.identifier(named.identifier()).name(),
                    value(named.optionValue()),
                    position(named.identifier()));
        } else if (option instanceof SqlParser.ByOptionContext by) {
            return clause(TokenValues.upper(by.clause) + " BY", by.exprs().expr(), by);
        } else if (option instanceof SqlParser.ImmutableOptionContext immutable) {
            return clause("IMMUTABLE WHERE", List.of(immutable.expr()), immutable);
        } else if (option instanceof SqlParser.TemplateOptionContext template) {
            return clause("USING TEMPLATE", List.of(template.expr()), template);
        } else if (option instanceof SqlParser.SourceOptionContext source) {
            return new Option(
                    TokenValues.upper(source.clause).replace("BACKFILL", "BACKFILL FROM"),
                    new Option.Source(
                            expressions.objectName(source.objectName()),
                            expressions.queries().tables().travel(source.travel())),
                    position(source));
        } else if (option instanceof SqlParser.OnOptionContext on) {
            return new Option(
                    "ON " + DdlReader.kind(on.objectKind()),
                    new Option.Source(
                            expressions.objectName(on.objectName()),
                            expressions.queries().tables().travel(on.travel())),
                    position(on));
        } else if (option instanceof SqlParser.IgnoreOptionContext) {
            return new Option(
                    DdlReader.words(option, option.getChildCount()),
                    new Option.Word(Name.of("TRUE")),
                    position(option));
        }
        return new Option("COPY GRANTS", new Option.Word(Name.of("TRUE")), position(option));
    }

    private Option clause(String name, List<SqlParser.ExprContext> exprs, SqlParser.OptionContext option) {
        return new Option(
                name, new Option.Expressions(exprs.stream().map(this::fragment).toList()), position(option));
    }

    Option.Value value(SqlParser.OptionValueContext value) {
        if (value instanceof SqlParser.ConstantValueContext constant) {
            return literal(expressions.visitConstant(constant.constant()));
        } else if (value instanceof SqlParser.NegativeValueContext negative) {
            return literal(TokenValues.number(negative.getText(), position(negative)));
        } else if (value instanceof SqlParser.WordValueContext word) {
            return new Option.Word(
                    word.name() != null ? TokenValues.name(word.name()) : Name.of(TokenValues.upper(word.start)));
        } else if (value instanceof SqlParser.GroupValueContext group) {
            return new Option.Group(list(group.option()));
        } else if (value instanceof SqlParser.PropertiesValueContext properties) {
            return new Option.Group(properties.property().stream()
                    .map(each -> new Option(
                            TokenValues.string(each.string()),
                            literal(expressions.visitConstant(each.constant())),
                            position(each)))
                    .toList());
        } else if (value instanceof SqlParser.SequenceValueContext sequence) {
            return new Option.Sequence(
                    sequence.optionValue().stream().map(this::value).toList());
        }
        return new Option.Stage(TokenValues.stage(value.getStart()));
    }

    private static Option.Value literal(Node.Literal literal) {
        Object value = literal.value();
        if (value instanceof Number number) {
            return new Option.Numeric(new BigDecimal(number.toString()));
        } else if (value == null || value instanceof Boolean) {
            return new Option.Word(Name.of(String.valueOf(value).toUpperCase(Locale.ROOT)));
        }
        return new Option.Text(ValueText.of(value));
    }
}
