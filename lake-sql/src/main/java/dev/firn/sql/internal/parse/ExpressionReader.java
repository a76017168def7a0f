package dev.firn.sql.internal.parse;

import static dev.firn.sql.internal.parse.Tokens.position;

import dev.firn.api.ErrorCode;
import dev.firn.api.Name;
import dev.firn.api.Position;
import dev.firn.api.SqlType;
import dev.firn.api.spi.Suggestions;
import dev.firn.sql.internal.grammar.SqlBaseVisitor;
import dev.firn.sql.internal.grammar.SqlParser;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.syntax.Bindings;
import dev.firn.sql.spi.syntax.Identifier;
import dev.firn.sql.spi.syntax.Node;
import dev.firn.sql.spi.syntax.ObjectName;
import dev.firn.sql.spi.syntax.SqlText;
import dev.firn.sql.spi.value.Numbers;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/** Turns the parse tree of an expression into syntax. */
public final class ExpressionReader extends SqlBaseVisitor<Node> {
    private final Tokens tokens;
    private final Bindings bindings;
    private final QueryReader queries = new QueryReader(this);
    private final PredicateReader predicates = new PredicateReader(this);
    private final CallReader calls = new CallReader(this);
    private int chained;

    public ExpressionReader(Tokens tokens, Bindings bindings) {
        this.tokens = tokens;
        this.bindings = bindings;
    }

    public QueryReader queries() {
        return queries;
    }

    CallReader calls() {
        return calls;
    }

    RuntimeException unexpected(Token token) {
        return tokens.unexpected(token);
    }

    Optional<Node> optional(@Nullable ParserRuleContext rule) {
        return Optional.ofNullable(rule).map(this::visit);
    }

    List<Node> list(SqlParser.@Nullable ExprsContext exprs) {
        return exprs == null ? List.of() : all(exprs.expr());
    }

    private List<Node> all(List<? extends ParserRuleContext> rules) {
        List<Node> nodes = new ArrayList<>(rules.size());
        for (ParserRuleContext rule : rules) {
            nodes.add(visit(rule));
        }
        return nodes;
    }

    ObjectName objectName(SqlParser.ObjectNameContext name) {
        return name.name() != null
                ? new ObjectName(TokenValues.name(name.name()), position(name))
                : TokenValues.name(visitConstant(name.constant()));
    }

    static Node.Call call(String name, List<Node> arguments, Position position) {
        return new Node.Call(Name.of(name), arguments, Node.Modifiers.NONE, position);
    }

    private static Node.Literal text(String value, Position position) {
        return new Node.Literal(value, SqlType.VARCHAR, position);
    }

    @Override
    public Node visitExpr(SqlParser.ExprContext or) {
        return or.getChildCount() == 1 ? visit(or.getChild(0)) : call("OR", all(or.conjunction()), position(or));
    }

    @Override
    public Node visitConjunction(SqlParser.ConjunctionContext and) {
        return and.getChildCount() == 1 ? visit(and.getChild(0)) : call("AND", all(and.negation()), position(and));
    }

    @Override
    public Node visitNegation(SqlParser.NegationContext negation) {
        Node node = visit(negation.value());
        for (SqlParser.PredicateContext predicate : chain(negation.predicate())) {
            node = predicates.apply(node, predicate);
        }
        for (Token not : negation.nots) {
            node = Node.Call.of("NOT", position(not), node);
        }
        return node;
    }

    /**
     * Checks the length of a chain of operators against the depth limit, since each adds a level to the syntax tree.
     */
    private <T extends ParserRuleContext> List<T> chain(List<T> links) {
        if (chained + links.size() > Tokens.MAX_DEPTH) {
            throw Tokens.tooDeep(position(links.get(links.size() - 1)));
        }
        return links;
    }

    @Override
    public Node visitUnary(SqlParser.UnaryContext unary) {
        return Node.Call.of("UNARY " + unary.operator.getText(), position(unary), visit(unary.value()));
    }

    @Override
    public Node visitBinary(SqlParser.BinaryContext binary) {
        Position position = position(binary.operator);
        if (++chained > Tokens.MAX_DEPTH) {
            throw Tokens.tooDeep(position);
        }
        Node left = visit(binary.value(0));
        Node right = visit(binary.value(1));
        chained--;
        return Node.Call.of(binary.operator.getText(), position, left, right);
    }

    @Override
    public Node visitOperand(SqlParser.OperandContext operand) {
        Node node = visit(operand.primary());
        for (SqlParser.PostfixContext postfix : chain(operand.postfix())) {
            Position position = position(postfix);
            if (postfix.type() != null) {
                node = new Node.Cast(node, TypeReader.type(postfix.type(), false), false, position(operand));
            } else {
                Node key = postfix.expr() != null
                        ? visit(postfix.expr())
                        : text(TokenValues.key(postfix.identifier().getText()), position);
                node = Node.Call.of("GET", position, node, key);
            }
        }
        return node;
    }

    @Override
    public Node visitLiteral(SqlParser.LiteralContext literal) {
        SqlParser.ConstantContext constant = literal.constant();
        if (constant.BINARY() != null) {
            Node hex = text(TokenValues.string(constant.getText().substring(1)), position(literal));
            return new Node.Cast(hex, SqlType.BINARY, false, position(literal));
        }
        return visitConstant(constant);
    }

    @Override
    public Node.Literal visitConstant(SqlParser.ConstantContext constant) {
        Position position = position(constant);
        if (constant.number() != null) {
            return TokenValues.number(constant.getText(), position);
        } else if (constant.string() != null) {
            return text(TokenValues.string(constant.string()), position);
        } else if (constant.word != null) {
            return Tokens.is(constant.word, "NULL")
                    ? new Node.Literal(null, SqlType.NULL, position)
                    : new Node.Literal(Tokens.is(constant.word, "TRUE"), SqlType.BOOLEAN, position);
        } else if (constant.BINARY() != null) {
            throw tokens.unexpected(constant.getStart());
        }
        Expr.Constant value = constant.VARIABLE() != null
                ? variable(TokenValues.fold(constant.getText().substring(1), position), position)
                : parameter(constant);
        return new Node.Literal(value.value(), value.type(), position);
    }

    private Expr.Constant variable(String name, Position position) {
        Expr.Constant value = bindings.variables().get(name);
        if (value == null) {
            throw ErrorCode.OBJECT_NOT_FOUND
                    .error("Session variable $" + name + " does not exist")
                    .at(position)
                    .withRemedy(
                            Suggestions.didYouMean(name, bindings.variables().keySet()));
        }
        return value;
    }

    private Expr.Constant parameter(SqlParser.ConstantContext constant) {
        int index = constant.placeholder != null
                ? tokens.indexOf(constant.placeholder)
                : TypeReader.size(constant.getStop()) - 1;
        if (index < 0 || index >= bindings.parameters().size()) {
            throw ErrorCode.INVALID_STATEMENT
                    .error("Bind parameter " + (index + 1) + " has no value")
                    .at(position(constant));
        }
        return bindings.parameters().get(index);
    }

    @Override
    public Node visitInterval(SqlParser.IntervalContext interval) {
        String unit = interval.unit == null ? "" : " " + interval.unit.getText();
        return new Node.Interval(TokenValues.string(interval.string()) + unit, position(interval));
    }

    @Override
    public Node visitTypedLiteral(SqlParser.TypedLiteralContext literal) {
        String type = TokenValues.identifier(literal.identifier()).name();
        if (type.equals("DECIMAL")
                && Numbers.parse(TokenValues.string(literal.string())).isPresent()) {
            return TokenValues.number(TokenValues.string(literal.string()), position(literal));
        } else if (!type.matches("DATE|TIME|TIMESTAMP(_NTZ|_LTZ|_TZ)?|UUID")) {
            throw tokens.unexpected(literal.getStop());
        }
        Node value = text(TokenValues.string(literal.string()), position(literal));
        return new Node.Cast(value, TypeReader.parse(type), false, position(literal));
    }

    @Override
    public Node visitDefault(SqlParser.DefaultContext word) {
        return new Node.Default(position(word));
    }

    @Override
    public Node visitCase(SqlParser.CaseContext choice) {
        List<Node> arguments = all(choice.branches);
        optional(choice.subject).ifPresent(subject -> arguments.add(0, subject));
        return call(choice.subject == null ? "CASE WHEN" : "CASE OF", arguments, position(choice));
    }

    @Override
    public Node visitCast(SqlParser.CastContext cast) {
        SqlType type = TypeReader.type(cast.type(), false);
        return new Node.Cast(visit(cast.expr()), type, Tokens.is(cast.function, "TRY_CAST"), position(cast));
    }

    @Override
    public Node visitExtract(SqlParser.ExtractContext extract) {
        String part = extract.string() != null
                ? TokenValues.string(extract.string())
                : extract.identifier().getText();
        return Node.Call.of("DATE_PART", position(extract), text(part, position(extract)), visit(extract.expr()));
    }

    @Override
    public Node visitPosition(SqlParser.PositionContext search) {
        return call("POSITION", all(search.value()), position(search));
    }

    @Override
    public Node visitIndirect(SqlParser.IndirectContext indirect) {
        return reference(
                TokenValues.name(visitConstant(indirect.constant())).name(), indirect.call(), position(indirect));
    }

    @Override
    public Node visitKeywordCall(SqlParser.KeywordCallContext call) {
        return calls.call(Name.of(TokenValues.upper(call.word)), call.call(), position(call));
    }

    @Override
    public Node visitReference(SqlParser.ReferenceContext reference) {
        return reference(TokenValues.name(reference.name()), reference.call(), position(reference));
    }

    private Node reference(Name name, SqlParser.@Nullable CallContext call, Position position) {
        return call == null ? new Node.ColumnName(name, position) : calls.call(name, call, position);
    }

    @Override
    public Node visitPositional(SqlParser.PositionalContext column) {
        String digits = column.POSITIONAL().getText().substring(1);
        int ordinal = digits.length() > 9 ? Integer.MAX_VALUE : Integer.parseInt(digits);
        return new Node.Positional(
                Optional.ofNullable(column.name()).map(TokenValues::name), ordinal, position(column));
    }

    @Override
    public Node visitExists(SqlParser.ExistsContext exists) {
        return new Node.Exists(queries.query(exists.query()), position(exists));
    }

    @Override
    public Node visitScalar(SqlParser.ScalarContext scalar) {
        return new Node.Scalar(queries.query(scalar.query()), position(scalar));
    }

    @Override
    public Node visitParenthesized(SqlParser.ParenthesizedContext group) {
        List<Node> items = list(group.exprs());
        return items.size() == 1 ? items.get(0) : new Node.Tuple(items, position(group));
    }

    @Override
    public Node visitArray(SqlParser.ArrayContext array) {
        return call("ARRAY_CONSTRUCT", list(array.exprs()), position(array));
    }

    @Override
    public Node visitObject(SqlParser.ObjectContext object) {
        List<Node> arguments = new ArrayList<>();
        optional(object.star()).ifPresent(arguments::add);
        List<SqlParser.ExprContext> values = object.expr();
        for (int i = 0; i < values.size(); i++) {
            arguments.add(text(TokenValues.string(object.STRING(i).getText()), position(object)));
            arguments.add(visit(values.get(i)));
        }
        return call("OBJECT_CONSTRUCT", arguments, position(object));
    }

    @Override
    public Node visitStar(SqlParser.StarContext star) {
        Map<Identifier, Node> replace = new LinkedHashMap<>();
        star.replacement().forEach(each -> replace.put(TokenValues.identifier(each.identifier()), visit(each.expr())));
        Map<Identifier, String> rename = new LinkedHashMap<>();
        star.renaming()
                .forEach(each -> rename.put(
                        TokenValues.identifier(each.identifier(0)),
                        TokenValues.identifier(each.identifier(1)).name()));
        return new Node.Star(
                Optional.ofNullable(star.name()).map(TokenValues::name),
                Optional.ofNullable(star.string()).map(TokenValues::string),
                star.excluded != null
                        ? List.of(TokenValues.identifier(star.excluded))
                        : TokenValues.identifiers(star.identifierList()),
                replace,
                rename,
                position(star));
    }

    /** Parses an expression that has no bind parameters. */
    public static Node parse(String text) {
        Tokens tokens = new Tokens(SqlText.of(text));
        return new ExpressionReader(tokens, Bindings.NONE)
                .visit(tokens.parse(SqlParser::singleExpression).expr());
    }
}
