package dev.firn.statement.internal.ddl;

import dev.firn.api.ErrorCode;
import dev.firn.api.Name;
import dev.firn.api.SqlType;
import dev.firn.sql.spi.function.SqlFunction;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.statement.internal.function.SqlFunctions;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.ddl.DdlScript;
import dev.firn.statement.spi.ddl.ObjectType;
import dev.firn.statement.spi.ddl.ObjectTypes;
import java.util.List;
import java.util.Locale;

/** GET_DDL, which returns the statements that would create an object as it is now. */
public final class GetDdl {
    public static final String NAME = "GET_DDL";

    private GetDdl() {}

    public static SqlFunction function(StatementContext context) {
        return SqlFunction.scalar(
                NAME + "(kind, name [, qualified])",
                "Returns the statements that create an object, or a schema or database with all that it holds.",
                call -> Exprs.of(script(
                        call.constant(0, SqlType.VARCHAR, String.class),
                        call.constant(1, SqlType.VARCHAR, String.class),
                        call.count() > 2 && call.constant(2, SqlType.BOOLEAN, Boolean.class),
                        context)));
    }

    private static String script(String kind, String name, boolean qualified, StatementContext context) {
        ObjectTypes types = ObjectTypes.of(context);
        String words = kind.toUpperCase(Locale.ROOT).replace('_', ' ');
        // INTEGRATION stands for each of its kinds.
        List<ObjectType<?>> meant = types.spellings().stream()
                .filter(spelling -> spelling.equals(words) || (words.equals("INTEGRATION") && spelling.endsWith(words)))
                .<ObjectType<?>>flatMap(spelling -> types.named(spelling).stream())
                .toList();
        if (meant.isEmpty()) {
            throw ErrorCode.UNSUPPORTED
                    .error("GET_DDL of '" + kind + "' is not supported")
                    .withRemedy("It takes " + String.join(", ", types.spellings()) + ".");
        }
        ObjectType<?> type = meant.stream()
                .filter(each -> meant.size() > 1
                        && context.objects()
                                .findAny(each.kind(), Name.parse(name))
                                .isPresent())
                .findFirst()
                .orElse(meant.get(0));
        if (type.kind().equals(SqlFunctions.KIND)) {
            return SqlFunctions.ddl(name, qualified, context);
        }
        // As elsewhere, any kind of table or view names a relation of every kind.
        return DdlScript.of(
                context.objects().requireAny(type.kind(), context.session().qualify(type.kind(), Name.parse(name))),
                qualified,
                context);
    }
}
