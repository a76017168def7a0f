package dev.firn.sql.internal.parse;

import dev.firn.api.ErrorCode;
import dev.firn.api.Field;
import dev.firn.api.FirnException;
import dev.firn.api.SqlType;
import dev.firn.api.spi.Suggestions;
import dev.firn.sql.internal.grammar.SqlParser;
import dev.firn.sql.spi.syntax.SqlText;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.antlr.v4.runtime.Token;

/** Reads the names of types. */
public final class TypeReader {
    private static final Map<String, SqlType> TYPES = new LinkedHashMap<>();
    private static final Set<String> UNBUILT = Set.of("GEOGRAPHY", "GEOMETRY", "VECTOR", "FILE", "DECFLOAT", "TABLE");

    static {
        declare(SqlType.BIGINT, "INT INTEGER BIGINT SMALLINT TINYINT BYTEINT LONG");
        declare(SqlType.NUMBER, "NUMBER DECIMAL NUMERIC DEC");
        declare(SqlType.DOUBLE, "FLOAT DOUBLE REAL FLOAT4 FLOAT8");
        declare(SqlType.VARCHAR, "VARCHAR STRING TEXT NVARCHAR NVARCHAR2 VARCHAR2");
        declare(SqlType.varchar(1), "CHAR CHARACTER NCHAR");
        declare(SqlType.BINARY, "BINARY VARBINARY");
        declare(SqlType.BOOLEAN, "BOOLEAN");
        declare(SqlType.UUID, "UUID");
        declare(SqlType.DATE, "DATE");
        declare(SqlType.TIME, "TIME");
        declare(SqlType.TIMESTAMP_NTZ, "TIMESTAMP TIMESTAMP_NTZ TIMESTAMPNTZ DATETIME");
        declare(SqlType.TIMESTAMP_LTZ, "TIMESTAMP_LTZ TIMESTAMPLTZ");
        declare(SqlType.TIMESTAMP_TZ, "TIMESTAMP_TZ TIMESTAMPTZ");
        declare(SqlType.VARIANT, "VARIANT");
        declare(SqlType.OBJECT, "OBJECT MAP");
        declare(SqlType.ARRAY, "ARRAY");
    }

    private TypeReader() {}

    private static void declare(SqlType type, String names) {
        List.of(names.split(" ")).forEach(name -> TYPES.put(name, type));
    }

    /** Reads a type; in the columns of an ICEBERG table, INT and FLOAT are Iceberg's own. */
    static SqlType type(SqlParser.TypeContext type, boolean iceberg) {
        String name = TokenValues.identifier(type.identifier()).name();
        try {
            SqlType base = base(name, type, iceberg);
            return type.typeArgument().isEmpty() ? base : withArguments(name, base, type.typeArgument(), iceberg);
        } catch (FirnException e) {
            throw e.at(Tokens.position(type));
        }
    }

    static int size(Token digits) {
        return new BigInteger(digits.getText())
                .min(BigInteger.valueOf(Integer.MAX_VALUE))
                .intValue();
    }

    private static SqlType base(String name, SqlParser.TypeContext type, boolean iceberg) {
        SqlType base = TYPES.get(name);
        if (base == null) {
            throw UNBUILT.contains(name)
                    ? ErrorCode.UNSUPPORTED.error("Type " + name + " is not supported")
                    : ErrorCode.SYNTAX_ERROR
                            .error("Unknown type " + name)
                            .withRemedy(Suggestions.didYouMean(name, TYPES.keySet()));
        }
        if (type.zone != null && Tokens.is(type.zone, "WITH")) {
            if (!name.equals("TIMESTAMP")) {
                throw ErrorCode.SYNTAX_ERROR.error("Type " + name + " has no time zone");
            }
            return type.local == null ? SqlType.TIMESTAMP_TZ : SqlType.TIMESTAMP_LTZ;
        } else if (iceberg && (name.equals("INT") || name.equals("INTEGER"))) {
            return SqlType.INT32;
        } else if (iceberg && name.equals("FLOAT")) {
            return SqlType.FLOAT32;
        }
        boolean varying = type.getChildCount() > 1 && type.getChild(1).getText().equalsIgnoreCase("VARYING");
        return varying && base.kind() == SqlType.Kind.VARCHAR ? SqlType.VARCHAR : base;
    }

    private static SqlType withArguments(
            String name, SqlType base, List<SqlParser.TypeArgumentContext> arguments, boolean iceberg) {
        if (arguments.stream().allMatch(argument -> argument.type() != null)) {
            return structured(name, arguments, iceberg);
        }
        int most = base.kind() == SqlType.Kind.DECIMAL ? 2 : 1;
        if (arguments.size() > most || arguments.stream().anyMatch(argument -> argument.INTEGER() == null)) {
            throw badArguments(name);
        }
        int first = size(arguments.get(0).getStart());
        return switch (base.kind()) {
            case DECIMAL ->
                SqlType.decimal(
                        first, arguments.size() == 2 ? size(arguments.get(1).getStart()) : 0);
            case VARCHAR -> SqlType.varchar(first);
            case BINARY -> SqlType.binary(first);
            case TIME, TIMESTAMP_NTZ, TIMESTAMP_LTZ, TIMESTAMP_TZ -> base.withFractionDigits(first);
            default -> throw badArguments(name);
        };
    }

    private static SqlType structured(String name, List<SqlParser.TypeArgumentContext> arguments, boolean iceberg) {
        List<Field> fields = new ArrayList<>();
        for (SqlParser.TypeArgumentContext argument : arguments) {
            if ((argument.identifier() != null) != name.equals("OBJECT")) {
                throw badArguments(name);
            }
            String member = argument.identifier() == null
                    ? ""
                    : TokenValues.key(argument.identifier().getText());
            fields.add(new Field(member, type(argument.type(), iceberg)));
        }
        if (name.equals("ARRAY") && fields.size() == 1) {
            return SqlType.list(fields.get(0).type());
        } else if (name.equals("MAP") && fields.size() == 2) {
            return SqlType.map(fields.get(0).type(), fields.get(1).type());
        } else if (name.equals("OBJECT")
                && fields.stream().map(Field::name).distinct().count() == fields.size()) {
            return SqlType.struct(fields);
        }
        throw badArguments(name);
    }

    private static FirnException badArguments(String name) {
        return ErrorCode.SYNTAX_ERROR.error("Type " + name + " does not take these arguments");
    }

    /** Parses the name of a type. */
    public static SqlType parse(String text) {
        return type(new Tokens(SqlText.of(text)).parse(SqlParser::singleType).type(), false);
    }
}
